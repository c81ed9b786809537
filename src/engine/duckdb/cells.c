#include "engine/duckdb/cells.h"
#include "engine/duckdb/duckdb.h"
#include "value/datetime.h"
#include "value/number.h"

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;

/* Text of up to 12 bytes is held in place. */
typedef struct DuckText {
    uint32_t length;
    char start[4];
    const char *pointer;
} DuckText;

typedef struct DuckInterval {
    int32_t months, days;
    int64_t micros;
} DuckInterval;

typedef struct DuckSpan {
    uint64_t offset, length;
} DuckSpan;

typedef struct Reader {
    Arena *arena;
    DuckType *type;
    DuckTypeId id;
    const void *data;
    /* A list's items; or a struct's members, row by row, and their names. */
    Value *children;
    Strs names;
} Reader;

/* The years 1 to 9999, which is all that a template's dates can hold. */
enum { FIRST_DAY = -719162, LAST_DAY = 2932896, DAYS_PER_MONTH = 30 };

#define AT(Type) (((const Type *)reader->data)[row])

static Str text_at(const Reader *reader, size_t row) {
    const DuckText *text = &AT(DuckText);
    return (Str){text->length <= 12 ? (const char *)text + offsetof(DuckText, start) : text->pointer, text->length};
}

static UnsignedWide bits_at(const Reader *reader, size_t row) {
    return (UnsignedWide)AT(DuckHuge).upper << 64 | AT(DuckHuge).lower;
}

static Wide integer_at(const Reader *reader, DuckTypeId id, size_t row) {
    switch (id) {
    case DUCK_TINYINT:
        return AT(int8_t);
    case DUCK_SMALLINT:
        return AT(int16_t);
    case DUCK_INTEGER:
        return AT(int32_t);
    case DUCK_BIGINT:
        return AT(int64_t);
    case DUCK_UTINYINT:
        return AT(uint8_t);
    case DUCK_USMALLINT:
        return AT(uint16_t);
    case DUCK_UINTEGER:
        return AT(uint32_t);
    case DUCK_UBIGINT:
        return AT(uint64_t);
    default:
        return (Wide)bits_at(reader, row);
    }
}

static Str digits_of(Arena *arena, bool negative, UnsignedWide magnitude, int scale) {
    char digits[48], *end = digits + sizeof digits, *start = end;
    for (int place = 0; magnitude || place <= scale || !place; place++, magnitude /= 10) {
        if (place && place == scale)
            *--start = '.';
        *--start = (char)('0' + (int)(magnitude % 10));
    }
    if (negative)
        *--start = '-';
    return str_copy(arena, (Str){start, (size_t)(end - start)});
}

Str duckdb_decimal_text(Arena *arena, int64_t upper, uint64_t lower, int scale) {
    UnsignedWide bits = (UnsignedWide)upper << 64 | lower;
    return digits_of(arena, upper < 0, upper < 0 ? -bits : bits, scale);
}

/* An integer when `scale` is negative, else a decimal. */
static Value number_of(Arena *arena, bool negative, UnsignedWide magnitude, int scale) {
    Str text = digits_of(arena, negative, magnitude, scale);
    Value number;
    return (scale < 0 ? integer_parse(arena, text, 10, &number) : decimal_parse(arena, text, &number)) ? number : NONE;
}

static Value signed_number(Arena *arena, Wide number, int scale) {
    if (scale < 0 && number == (int64_t)number)
        return value_int((int64_t)number);
    return number_of(arena, number < 0, number < 0 ? -(UnsignedWide)number : (UnsignedWide)number, scale);
}

/* Three bytes of header, whose top bit is the sign, then the magnitude, inverted when negative. */
static Value big_number(Arena *arena, Str bytes) {
    bool negative = !(bytes.ptr[0] & 0x80);
    Buf digits = {arena};
    buf_cstr(&digits, negative ? "-" : "");
    for (size_t i = 3; i < bytes.len; i++)
        buf_format(&digits, "%02x", (uint8_t)(negative ? ~bytes.ptr[i] : bytes.ptr[i]));
    Value number;
    return integer_parse(arena, buf_str(&digits), 16, &number) ? number : NONE;
}

/* What templates have no type for becomes DuckDB's own text for it. */
static Value printed(Arena *arena, DuckValue *value) {
    Str text = duck_take(arena, duck.get_varchar(value));
    duck.destroy_value(&value);
    return value_str(text);
}

static Value timestamp(const Reader *reader, int64_t count, int64_t micros_each, int64_t per_micro) {
    bool infinite = count == INT64_MAX || count == -INT64_MAX;
    int64_t micros = infinite ? count : count / per_micro * micros_each;
    if (micros < FIRST_DAY * MICROS_PER_DAY || micros >= (LAST_DAY + 1) * MICROS_PER_DAY)
        return printed(reader->arena, duck.create_timestamp(micros));
    return (reader->id == DUCK_TIMESTAMP_TZ ? value_datetime_utc : value_datetime)(reader->arena, micros);
}

static Value time_of_day(Arena *arena, int64_t micros) {
    return micros < MICROS_PER_DAY ? value_time(arena, micros) : printed(arena, duck.create_time(micros));
}

static Value interval(Arena *arena, DuckInterval span) {
    Wide micros = ((Wide)span.months * DAYS_PER_MONTH + span.days) * MICROS_PER_DAY + span.micros;
    if (micros != (int64_t)micros)
        return value_str(str_format(arena, "%d months %d days", span.months, span.days));
    return value_timedelta(arena, (int64_t)micros);
}

static Value map_at(const Reader *reader, size_t row) {
    Dict *map = dict_new(reader->arena);
    for (size_t i = 0; i < AT(DuckSpan).length; i++) {
        const Dict *pair = reader->children[AT(DuckSpan).offset + i].dict;
        Value key = pair->items[0].value;
        dict_put(map, value_is_hashable(key) ? key : value_str(value_text(reader->arena, key)), pair->items[1].value);
    }
    return value_dict(map);
}

static Value struct_at(const Reader *reader, size_t row) {
    const Value *members = reader->children + row * reader->names.len;
    if (reader->id == DUCK_UNION)
        return members[1 + members[0].integer];
    if (reader->names.len && !reader->names.items[0].len)
        return value_tuple(list_of(reader->arena, members, reader->names.len));
    Dict *dict = dict_new(reader->arena);
    for (size_t i = 0; i < reader->names.len; i++)
        dict_put(dict, value_str(reader->names.items[i]), members[i]);
    return value_dict(dict);
}

/* UNDEFINED for an unknown type. */
static Value cell_at(const Reader *reader, size_t row) {
    Arena *arena = reader->arena;
    switch (reader->id) {
    case DUCK_NULL:
        return NONE;
    case DUCK_BOOLEAN:
        return value_bool(AT(uint8_t));
    case DUCK_TINYINT ... DUCK_UBIGINT:
    case DUCK_HUGEINT:
        return signed_number(arena, integer_at(reader, reader->id, row), -1);
    case DUCK_UHUGEINT:
        return number_of(arena, false, bits_at(reader, row), -1);
    case DUCK_BIGNUM:
        return big_number(arena, text_at(reader, row));
    case DUCK_DECIMAL:
        return signed_number(arena, integer_at(reader, duck.decimal_internal_type(reader->type), row),
                             duck.decimal_scale(reader->type));
    case DUCK_FLOAT:
        return value_float(AT(float));
    case DUCK_DOUBLE:
        return value_float(AT(double));
    case DUCK_VARCHAR:
        return value_str(str_copy(arena, text_at(reader, row)));
    case DUCK_ENUM: {
        uint64_t index = (uint64_t)integer_at(reader, duck.enum_internal_type(reader->type), row);
        return value_str(duck_take(arena, duck.enum_dictionary_value(reader->type, index)));
    }
    case DUCK_BLOB:
        return printed(arena, duck.create_blob(text_at(reader, row).ptr, text_at(reader, row).len));
    case DUCK_BIT:
        return printed(arena, duck.create_bit((DuckBytes){text_at(reader, row).ptr, text_at(reader, row).len}));
    case DUCK_UUID: /* stored with its top bit flipped, so that it sorts */
        return printed(arena, duck.create_uuid((DuckHuge){AT(DuckHuge).lower, AT(DuckHuge).upper ^ UINT64_C(1) << 63}));
    case DUCK_DATE:
        return AT(int32_t) < FIRST_DAY || AT(int32_t) > LAST_DAY ? printed(arena, duck.create_date(AT(int32_t)))
                                                                 : value_date(arena, AT(int32_t));
    case DUCK_TIME:
        return time_of_day(arena, AT(int64_t));
    case DUCK_TIME_NS:
        return time_of_day(arena, AT(int64_t) / 1000);
    case DUCK_TIME_TZ:
        return printed(arena, duck.create_time_tz_value(AT(uint64_t)));
    case DUCK_TIMESTAMP:
    case DUCK_TIMESTAMP_TZ:
        return timestamp(reader, AT(int64_t), 1, 1);
    case DUCK_TIMESTAMP_S:
        return timestamp(reader, AT(int64_t), MICROS_PER_SECOND, 1);
    case DUCK_TIMESTAMP_MS:
        return timestamp(reader, AT(int64_t), 1000, 1);
    case DUCK_TIMESTAMP_NS:
        return timestamp(reader, AT(int64_t), 1, 1000);
    case DUCK_INTERVAL:
        return interval(arena, AT(DuckInterval));
    case DUCK_LIST:
        return value_list(list_of(arena, reader->children + AT(DuckSpan).offset, AT(DuckSpan).length));
    case DUCK_ARRAY: {
        size_t size = duck.array_type_array_size(reader->type);
        return value_list(list_of(arena, reader->children + row * size, size));
    }
    case DUCK_MAP:
        return map_at(reader, row);
    case DUCK_STRUCT:
    case DUCK_UNION:
        return struct_at(reader, row);
    default:
        return UNDEFINED;
    }
}

static bool read_items(Reader *reader, DuckVector *items, size_t count) {
    reader->children = NEW_ARRAY(reader->arena, Value, count + 1);
    return duck_read_vector(reader->arena, items, count, reader->children, 1);
}

static bool read_children(Reader *reader, DuckVector *vector, size_t count) {
    if (reader->id == DUCK_LIST || reader->id == DUCK_MAP)
        return read_items(reader, duck.list_vector_get_child(vector), duck.list_vector_get_size(vector));
    if (reader->id == DUCK_ARRAY)
        return read_items(reader, duck.array_vector_get_child(vector),
                          count * duck.array_type_array_size(reader->type));
    if (reader->id != DUCK_STRUCT && reader->id != DUCK_UNION)
        return true;
    size_t width = duck.struct_type_child_count(reader->type);
    reader->children = NEW_ARRAY(reader->arena, Value, count * width + 1);
    for (size_t i = 0; i < width; i++) {
        VEC_PUSH(reader->arena, &reader->names, duck_take(reader->arena, duck.struct_type_child_name(reader->type, i)));
        TRY(duck_read_vector(reader->arena, duck.struct_vector_get_child(vector, i), count, reader->children + i,
                             width));
    }
    return true;
}

bool duck_read_vector(Arena *arena, DuckVector *vector, size_t count, Value *out, size_t stride) {
    DuckType *type = duck.vector_get_column_type(vector);
    Reader reader = {arena, type, duck.get_type_id(type), duck.vector_get_data(vector)};
    const uint64_t *valid = duck.vector_get_validity(vector);
    bool ok = read_children(&reader, vector, count);
    for (size_t row = 0; ok && row < count; row++) {
        out[row * stride] = !valid || valid[row / 64] >> row % 64 & 1 ? cell_at(&reader, row) : NONE;
        ok = out[row * stride].type != TYPE_UNDEFINED;
    }
    duck.destroy_logical_type(&type);
    return ok;
}
