#include "materialize/incremental/types.h"
#include "base/buf.h"
#include <limits.h>

enum { UNBOUNDED = INT_MAX, MOST_DIGITS = 38, DEEPEST = 64 };

typedef struct Type {
    TypeKind kind;
    Str head;   /* "decimal", "STRUCT" */
    Strs parts; /* what its brackets hold */
    Str open, close;
    int size;  /* an integer's or float's bits, a decimal's whole digits, text's length, a time's fraction digits */
    int scale; /* a decimal's */
    bool is_unsigned, is_zoned;
} Type;

static const struct {
    const char *names; /* each between spaces */
    TypeKind kind;
    int size;
} known_types[] = {
    {" \"null\" null void unknown nothing ", KIND_NULL},
    {" tinyint int8 utinyint uint8 byte ", KIND_INTEGER, 8},
    {" smallint int16 int2 usmallint uint16 short ", KIND_INTEGER, 16},
    {" integer int int32 int4 uinteger uint32 ", KIND_INTEGER, 32},
    {" bigint int64 ubigint uint64 long ", KIND_INTEGER, 64},
    {" hugeint int128 uhugeint uint128 ", KIND_INTEGER, 128},
    {" int256 uint256 ", KIND_INTEGER, 256},
    {" decimal numeric number ", KIND_DECIMAL, UNBOUNDED - 1},
    {" bignumeric ", KIND_DECIMAL, UNBOUNDED},
    {" real float float4 float32 ", KIND_FLOAT, 32},
    {" double float8 float64 double_precision ", KIND_FLOAT, 64},
    {" varchar text string character_varying ", KIND_TEXT, UNBOUNDED},
    {" date ", KIND_DATE, 0},
    {" date32 ", KIND_DATE, 1},
    {" timestamp_s ", KIND_TIMESTAMP, 0},
    {" timestamp_ms datetime64 ", KIND_TIMESTAMP, 3},
    {" timestamp timestamptz datetime timestamp_ntz timestamp_ltz timestamp_tz timestamp_without_time_zone "
     "timestamp_with_time_zone ",
     KIND_TIMESTAMP, 6},
    {" timestamp_ns ", KIND_TIMESTAMP, 9},
    {" enum enum8 enum16 ", KIND_ENUM},
    {" struct row tuple record ", KIND_STRUCT},
    {" array map ", KIND_COLLECTION},
};

/* The offset of the first of `wanted` that is outside quotes and brackets. */
static size_t find_outside(Str text, const char *wanted) {
    int depth = 0;
    char quote = 0;
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if (quote)
            quote = byte == quote ? '\0' : quote;
        else if (byte == '"' || byte == '\'' || byte == '`')
            quote = byte;
        else if (!depth && strchr(wanted, byte))
            return i;
        else
            depth += (byte == '(' || byte == '<') - (byte == ')' || byte == '>');
    }
    return NOT_FOUND;
}

static void read_brackets(Arena *arena, Str text, Type *type) {
    size_t open = find_outside(text, "(<");
    type->head = str_trim(str_take(text, open));
    if (open == NOT_FOUND)
        return;
    Str rest = str_skip(text, open + 1);
    size_t close = find_outside(rest, ")>");
    type->open = str_slice(text, open, open + 1);
    type->close = str_skip(rest, close);
    for (rest = str_take(rest, close); rest.len;) {
        size_t comma = find_outside(rest, ",");
        VEC_PUSH(arena, &type->parts, str_trim(str_take(rest, comma)));
        rest = str_skip(str_skip(rest, comma), 1);
    }
}

static int number_at(const Type *type, size_t index, int fallback) {
    int64_t number;
    return index < type->parts.len && str_to_int(type->parts.items[index], &number) ? (int)number : fallback;
}

static Type type_read(Arena *arena, Str text) {
    Type type = {0};
    text = str_trim(text);
    if (str_ends_with(text, S("]"))) {
        size_t open = str_find_last(text, S("["));
        type = (Type){KIND_COLLECTION, S(""), .close = str_skip(text, open)};
        VEC_PUSH(arena, &type.parts, str_take(text, open));
        return type;
    }
    read_brackets(arena, text, &type);
    Str name = str_format(arena, " %s ", str_replace(arena, str_lower(arena, type.head), S(" "), S("_")).ptr);
    for (size_t i = 0; i < COUNT_OF(known_types) && !type.kind; i++) {
        if (strstr(known_types[i].names, name.ptr)) {
            type.kind = known_types[i].kind;
            type.size = known_types[i].size;
        }
    }
    if (type.kind == KIND_DECIMAL) {
        type.scale = type.parts.len ? number_at(&type, 1, 0) : type.size;
        type.size = type.parts.len ? number_at(&type, 0, MOST_DIGITS) - type.scale : type.size;
    } else if (type.kind == KIND_TEXT || type.kind == KIND_TIMESTAMP) {
        type.size = number_at(&type, 0, type.size);
    }
    if (str_is(type.head, "DateTime")) /* ClickHouse's, unlike BigQuery's DATETIME, has whole seconds */
        type.size = 0;
    type.is_unsigned = type.kind == KIND_INTEGER && name.ptr[1] == 'u';
    type.is_zoned = str_find_nocase(text, S("with time")) != NOT_FOUND || str_ends_with(name, S("ltz ")) ||
                    str_ends_with(name, S("_tz ")) || str_is(name, " timestamptz ");
    return type;
}

/* ClickHouse's Nullable(T) and LowCardinality(T) hold T's values. */
static Str unwrapped(Arena *arena, Str text, bool *is_nullable) {
    for (;;) {
        Type type = {0};
        read_brackets(arena, text, &type);
        bool nullable = str_is(type.head, "Nullable");
        if (type.parts.len != 1 || (!nullable && !str_is(type.head, "LowCardinality")))
            return text;
        *is_nullable |= nullable;
        text = type.parts.items[0];
    }
}

static Type type_read_bare(Arena *arena, Str text) {
    bool is_nullable = false;
    return type_read(arena, unwrapped(arena, text, &is_nullable));
}

TypeKind type_kind(Arena *arena, Str type) { return type_read_bare(arena, type).kind; }

int type_size(Arena *arena, Str type) { return type_read_bare(arena, type).size; }

static int greater(int a, int b) { return a > b ? a : b; }

/* The digits that an integer's largest value has. */
static int whole_digits(const Type *type) {
    return type->kind == KIND_INTEGER ? (type->size - !type->is_unsigned) * 30103 / 100000 + 1 : type->size;
}

static bool number_holds(const Type *wide, const Type *narrow) {
    if (wide->kind == KIND_FLOAT) {
        int exact_bits = wide->size == 64 ? 32 : 16;
        return narrow->kind != KIND_DECIMAL && narrow->size <= (narrow->kind == KIND_FLOAT ? wide->size : exact_bits);
    }
    if (narrow->kind == KIND_FLOAT)
        return false;
    if (wide->kind == KIND_DECIMAL)
        return wide->size >= whole_digits(narrow) && wide->scale >= narrow->scale;
    if (narrow->kind == KIND_DECIMAL)
        return !wide->is_unsigned && !narrow->scale && narrow->size < whole_digits(wide);
    if (wide->is_unsigned == narrow->is_unsigned)
        return wide->size >= narrow->size;
    return narrow->is_unsigned && wide->size > narrow->size;
}

static bool holds(const Type *wide, const Type *narrow) {
    if (narrow->kind == KIND_NULL || (wide->kind == KIND_TIMESTAMP && narrow->kind == KIND_DATE))
        return true;
    if (kind_is_number(wide->kind) && kind_is_number(narrow->kind))
        return number_holds(wide, narrow);
    bool is_sized = wide->kind == KIND_TEXT || kind_is_time(wide->kind);
    return is_sized && wide->kind == narrow->kind && wide->is_zoned == narrow->is_zoned && wide->size >= narrow->size;
}

static Str type_text(Arena *arena, const Type *type) {
    return str_format(arena, "%.*s%.*s%s%.*s", STR_ARG(type->head), STR_ARG(type->open),
                      strs_join(arena, type->parts, S(", ")).ptr, STR_ARG(type->close));
}

static Str common_decimal(Arena *arena, const Type *a, const Type *b) {
    int64_t scale = greater(a->scale, b->scale), precision = greater(whole_digits(a), whole_digits(b)) + scale;
    if (a->kind == KIND_FLOAT || b->kind == KIND_FLOAT || precision > MOST_DIGITS)
        return NO_STR;
    return str_format(arena, "DECIMAL(%d,%d)", (int)precision, (int)scale);
}

Str type_longest_decimal(Arena *arena, Str a, Str b) {
    int scale = greater(type_read_bare(arena, a).scale, type_read_bare(arena, b).scale);
    return str_format(arena, "DECIMAL(%d,%d)", MOST_DIGITS, scale < MOST_DIGITS ? scale : MOST_DIGITS);
}

Str type_of_both_enums(Arena *arena, Str stored, Str incoming) {
    Type old = type_read(arena, stored), new = type_read(arena, incoming);
    size_t old_count = old.parts.len;
    EACH (label, new.parts)
        if (!strs_contain((Strs){old.parts.items, old_count}, *label))
            VEC_PUSH(arena, &old.parts, *label);
    /* Enum8 and Enum16 number their labels, and the numbers of two could collide. */
    bool can_join = old.parts.len > new.parts.len &&str_eq_nocase(old.head, S("enum"));
    return can_join ? type_text(arena, &old) : incoming;
}

typedef struct Widening {
    Arena *arena;
    Clashes *clashes; /* NULL when a clash means that there is no answer */
    size_t clashes_met;
} Widening;

static Str settle_clash(Widening *widening, Str stored, Str incoming) {
    if (!widening->clashes)
        return NO_STR;
    if (widening->clashes_met == widening->clashes->len)
        VEC_PUSH(widening->arena, widening->clashes, (Clash){stored, incoming, .chosen = stored});
    return widening->clashes->items[widening->clashes_met++].chosen;
}

static Str widen(Widening *widening, Str stored, Str incoming, int depth);

/* A struct's part is "name type" or "name:type". */
static Str field_name(Str part) { return str_take(part, find_outside(part, " :")); }
static Str field_type(Str part) { return str_trim(str_skip(part, field_name(part).len + 1)); }

static Str *find_field(Strs fields, Str name) {
    EACH (field, fields)
        if (str_eq_nocase(field_name(*field), name))
            return field;
    return NULL;
}

/* Widens `stored->parts` in place; a struct gains the fields that it lacks. */
static bool widen_parts(Widening *widening, Type *stored, const Type *incoming, int depth, bool *changed) {
    Arena *arena = widening->arena;
    bool has_names = stored->kind == KIND_STRUCT;
    EACH (part, incoming->parts) {
        Str *own = has_names ? find_field(stored->parts, field_name(*part))
                             : &stored->parts.items[part - incoming->parts.items];
        if (!own) {
            VEC_PUSH(arena, &stored->parts, *part);
            *changed = true;
            continue;
        }
        Str old = has_names ? field_type(*own) : *own;
        Str wide = widen(widening, old, has_names ? field_type(*part) : *part, depth + 1);
        TRY(wide.ptr);
        *changed |= !str_eq(wide, old);
        *own = str_concat(arena, str_take(*own, own->len - old.len), wide);
    }
    return true;
}

static bool have_like_parts(const Type *a, const Type *b) {
    return a->kind == b->kind &&
           (a->kind == KIND_STRUCT ||
            (a->kind == KIND_COLLECTION && a->parts.len == b->parts.len && str_eq(a->close, b->close)));
}

static Str widen_bare(Widening *widening, Str stored, Str incoming, int depth) {
    Arena *arena = widening->arena;
    Type old = type_read(arena, stored), new = type_read(arena, incoming);
    if (str_eq(stored, incoming) || holds(&old, &new))
        return stored;
    if (holds(&new, &old))
        return incoming;
    Str decimal = kind_is_number(old.kind) && kind_is_number(new.kind) ? common_decimal(arena, &old, &new) : NO_STR;
    if (decimal.ptr)
        return decimal;
    if (!have_like_parts(&old, &new) || depth > DEEPEST)
        return settle_clash(widening, stored, incoming);
    bool changed = false;
    if (!widen_parts(widening, &old, &new, depth, &changed))
        return NO_STR;
    return changed ? type_text(arena, &old) : stored;
}

static Str widen(Widening *widening, Str stored, Str incoming, int depth) {
    Arena *arena = widening->arena;
    bool takes_nulls = false, brings_nulls = false;
    Str old = unwrapped(arena, stored, &takes_nulls);
    Str wide = widen_bare(widening, old, unwrapped(arena, incoming, &brings_nulls), depth);
    if (wide.ptr && str_eq(wide, old) && takes_nulls >= brings_nulls)
        return stored;
    return wide.ptr && (takes_nulls || brings_nulls) ? str_format(arena, "Nullable(%.*s)", STR_ARG(wide)) : wide;
}

Str type_widen(Arena *arena, Str stored, Str incoming) { return type_settle(arena, stored, incoming, NULL); }

Str type_settle(Arena *arena, Str stored, Str incoming, Clashes *clashes) {
    return widen(&(Widening){arena, clashes}, stored, incoming, 0);
}
