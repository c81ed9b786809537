#include "materialize/incremental/retype.h"
#include "base/interrupt.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/types.h"

/* A column whose two types have no common widening. */
typedef struct Dispute {
    Build *build;
    Value rows;
    Column *stored, *incoming;
    Clashes clashes;
} Dispute;

bool retype_find_lossy_value(Build *build, Value rows, Column *column, Str type, Str *out) {
    Reply reply;
    TRY(build_ask(build, "drip_lossy_value_sql", ARGS(rows, value_column(column), value_str(type)), &reply));
    *out = reply.row_count ? value_text(build->arena, reply.cells[0]) : NO_STR;
    return true;
}

static bool is_all_null(Build *build, Value rows, const Column *column, bool *out) {
    Str filled = str_concat(build->arena, dialect_quote(build->arena, build->dialect, column->name), S(" is not null"));
    int64_t count;
    TRY(count_rows(build, rows, one_text(build->arena, filled), &count));
    *out = !count;
    return true;
}

static Str chosen_type(Dispute *dispute) {
    return type_settle(dispute->build->arena, dispute->stored->type, dispute->incoming->type, &dispute->clashes);
}

static bool find_lossy_stored_value(Dispute *dispute, Str *out) {
    Build *build = dispute->build;
    return retype_find_lossy_value(build, value_relation(build->target), dispute->stored, chosen_type(dispute), out);
}

static bool find_lossy_incoming_value(Dispute *dispute, Str *out) {
    return retype_find_lossy_value(dispute->build, dispute->rows, dispute->incoming, chosen_type(dispute), out);
}

/* A part of a struct, list or map holds only NULLs if no stored value changes when that part can hold nothing else. */
static bool replace_placeholders(Dispute *dispute) {
    Str null_type, lossy;
    TRY(macro_text(dispute->build->context, "drip_null_type", NO_ARGS, &null_type));
    if (!null_type.len || str_eq(dispute->clashes.items[0].stored, dispute->stored->type))
        return true;
    EACH (clash, dispute->clashes) {
        clash->chosen = null_type;
        TRY(find_lossy_stored_value(dispute, &lossy));
        clash->chosen = lossy.ptr ? clash->stored : clash->incoming;
    }
    return true;
}

/* Two numbers may fit a double or the longest decimal, and an enum's labels a longer enum or text. */
static bool choose_roomier_type(Build *build, Clash *clash) {
    Arena *arena = build->arena;
    TypeKind old = type_kind(arena, clash->stored), new = type_kind(arena, clash->incoming);
    if (old == KIND_ENUM && (new == KIND_ENUM || new == KIND_TEXT))
        clash->chosen = new == KIND_ENUM ? type_of_both_enums(arena, clash->stored, clash->incoming) : clash->incoming;
    if (!kind_is_number(old) || !kind_is_number(new))
        return true;
    Str type = type_longest_decimal(arena, clash->stored, clash->incoming);
    if (old == KIND_FLOAT || new == KIND_FLOAT)
        TRY(macro_text(build->context, "drip_double_type", NO_ARGS, &type));
    clash->chosen = str_or(type_widen(arena, clash->incoming, type), type);
    return true;
}

static bool make_room(Dispute *dispute, bool *fits) {
    Str tight = chosen_type(dispute), lossy_stored, lossy_incoming;
    EACH (clash, dispute->clashes)
        if (str_eq(clash->chosen, clash->stored))
            TRY(choose_roomier_type(dispute->build, clash));
    *fits = false;
    if (str_eq(chosen_type(dispute), tight))
        return true;
    TRY(find_lossy_stored_value(dispute, &lossy_stored) && find_lossy_incoming_value(dispute, &lossy_incoming));
    *fits = !lossy_stored.ptr && !lossy_incoming.ptr;
    return true;
}

static bool refuse(const Dispute *dispute, Str reason) {
    return fail(dispute->build->err,
                "The column %.*s is stored as %.*s and now comes as %.*s. Neither type holds all values of the other, "
                "and %.*s.\nCast it to one type in the model, or rebuild the table with --full-refresh.",
                STR_ARG(dispute->stored->name), STR_ARG(dispute->stored->type), STR_ARG(dispute->incoming->type),
                STR_ARG(reason));
}

static bool settle_by_values(Dispute *dispute, Str *out) {
    Build *build = dispute->build;
    Str lossy;
    TRY(replace_placeholders(dispute));
    if (!find_lossy_incoming_value(dispute, &lossy))
        return !interrupt_requested() &&
               refuse(dispute, str_format(build->arena, "the cast fails: %s", build->err->message));
    bool fits = !lossy.ptr;
    TRY(fits || make_room(dispute, &fits));
    *out = chosen_type(dispute);
    return fits || refuse(dispute, str_format(build->arena, "storing %.*s would change it", STR_ARG(lossy)));
}

bool retype_choose(Build *build, Value rows, Column *stored, Column *incoming, Retype *out) {
    Dispute dispute = {build, rows, stored, incoming};
    *out = (Retype){stored, chosen_type(&dispute)};
    /* pandas calls a column with no values a column of doubles. */
    bool may_be_a_guess = build->node->is_python && !str_eq(out->type, stored->type);
    if (dispute.clashes.len || may_be_a_guess)
        TRY(is_all_null(build, rows, incoming, &out->gets_only_nulls));
    if (out->gets_only_nulls)
        out->type = stored->type;
    if (out->gets_only_nulls || !dispute.clashes.len)
        return true;
    TRY(is_all_null(build, value_relation(build->target), stored, &out->is_empty));
    out->type = incoming->type;
    return out->is_empty || settle_by_values(&dispute, &out->type);
}
