#include "federate/demand.h"
#include "engine/duckdb/duckdb.h"
#include "value/datetime.h"
#include <stdlib.h>

/* Every engine can write the dates between these. */
enum { FIRST_YEAR = 1901, LAST_YEAR = 2200 };

/* The column that a filter is on. Each function below gives a condition on it, or NO_STR to let every row through. */
typedef struct Subject {
    const Input *input;
    Arena *arena;
    Dict *arrival;
    bool *ok;
} Subject;

static List items_of(const Dict *dict, const char *key) {
    const List *list = dict_get_list(dict, key);
    return list ? *list : (List){0};
}

static Dict *as_dict(Value value) { return value.type == TYPE_DICT ? value.dict : NULL; }

/* `units` is a number, or the two halves of one of 128 bits. */
static Str decimal_text(Arena *arena, Value units, int64_t scale) {
    if (units.type != TYPE_DICT)
        return duckdb_decimal_text(arena, units.integer < 0 ? -1 : 0, (uint64_t)units.integer, (int)scale);
    uint64_t lower = strtoull(str_cstr(arena, value_text(arena, dict_get(units.dict, "lower"))), NULL, 10);
    return duckdb_decimal_text(arena, dict_get_int(units.dict, "upper", 0), lower, (int)scale);
}

static Value moment(Arena *arena, Str type, int64_t count) {
    bool is_date = str_is(type, "DATE");
    int64_t days = is_date ? count : count / MICROS_PER_DAY;
    if (days < civil_to_micros((Civil){FIRST_YEAR, 1, 1}) / MICROS_PER_DAY ||
        days > civil_to_micros((Civil){LAST_YEAR, 1, 1}) / MICROS_PER_DAY)
        return NONE;
    return is_date ? value_date(arena, count)
                   : (str_is(type, "TIMESTAMP") ? value_datetime : value_datetime_utc)(arena, count);
}

/* None for a constant that engines may not agree on, such as a float. A decimal is its digits. */
static Value constant_value(Arena *arena, const Dict *constant) {
    const Dict *type = dict_get_dict(constant, "type");
    Str name = dict_get_str(type, "id");
    Value value = dict_get(constant, "value");
    if (str_is(name, "DECIMAL") && (value.type == TYPE_INT || value.type == TYPE_DICT))
        return value_str(decimal_text(arena, value, dict_get_int(dict_get_dict(type, "type_info"), "scale", 0)));
    if (str_is(name, "VARCHAR") || str_is(name, "BOOLEAN"))
        return value;
    if (value.type != TYPE_INT)
        return NONE;
    if (str_is(name, "DATE") || str_is(name, "TIMESTAMP") || str_is(name, "TIMESTAMP WITH TIME ZONE"))
        return moment(arena, name, value.integer);
    return str_ends_with(name, S("INT")) || str_ends_with(name, S("INTEGER")) ? value : NONE;
}

static Str written_by(Subject subject, const char *macro, Args args) {
    Str sql = NO_STR;
    *subject.ok = *subject.ok && macro_text(subject.input->context, macro, args, &sql);
    return sql;
}

static Str comparison(Subject subject, Str kind, const Dict *constant) {
    static const struct {
        const char *kind, *sign;
    } signs[] = {
        {"COMPARE_EQUAL", "="},    {"COMPARE_GREATERTHAN", ">"},        {"COMPARE_GREATERTHANOREQUALTO", ">="},
        {"COMPARE_LESSTHAN", "<"}, {"COMPARE_LESSTHANOREQUALTO", "<="},
    };
    Value value = constant_value(subject.arena, constant);
    for (size_t i = 0; i < COUNT_OF(signs) && value_is_set(value); i++)
        if (str_is(kind, signs[i].kind))
            return written_by(subject, "drip_pushed_comparison",
                              ARGS(value_dict(subject.arrival), value_cstr(signs[i].sign), value));
    return NO_STR;
}

static Str joined(Arena *arena, Strs parts, Str word) {
    if (parts.len < 2)
        return parts.len ? parts.items[0] : NO_STR;
    return str_format(arena, "(%s)", strs_join(arena, parts, word).ptr);
}

static Str conjunction(Subject subject, bool needs_all, List children, Str (*translate)(Subject, const Dict *)) {
    Strs parts = {0};
    EACH (child, children) {
        Str part = translate(subject, as_dict(*child));
        if (part.len)
            VEC_PUSH(subject.arena, &parts, part);
        else if (!needs_all)
            return NO_STR;
    }
    return joined(subject.arena, parts, needs_all ? S(" and ") : S(" or "));
}

static Str null_test(Subject subject, Str kind) {
    return written_by(subject, "drip_pushed_null_test",
                      ARGS(value_dict(subject.arrival), value_bool(str_ends_with(kind, S("IS_NULL")))));
}

static bool is_the_column(const Dict *expression) { return str_is(dict_get_str(expression, "type"), "BOUND_REF"); }

static Str expression_sql(Subject subject, const Dict *expression) {
    Str kind = dict_get_str(expression, "type");
    List children = items_of(expression, "children");
    const Dict *right = dict_get_dict(expression, "right");
    if (str_starts_with(kind, S("CONJUNCTION_")))
        return conjunction(subject, str_is(kind, "CONJUNCTION_AND"), children, expression_sql);
    if (str_is(kind, "OPERATOR_IS_NULL") || str_is(kind, "OPERATOR_IS_NOT_NULL"))
        return children.len == 1 && is_the_column(as_dict(children.items[0])) ? null_test(subject, kind) : NO_STR;
    if (is_the_column(dict_get_dict(expression, "left")) && str_is(dict_get_str(right, "type"), "VALUE_CONSTANT"))
        return comparison(subject, kind, dict_get_dict(right, "value"));
    return NO_STR;
}

static Str equality(Subject subject, const Dict *constant) { return comparison(subject, S("COMPARE_EQUAL"), constant); }

static Str filter_sql(Subject subject, const Dict *filter) {
    enum { LONGEST_LIST = 100 };
    Str kind = dict_get_str(filter, "filter_type");
    if (str_is(kind, "CONSTANT_COMPARISON"))
        return comparison(subject, dict_get_str(filter, "comparison_type"), dict_get_dict(filter, "constant"));
    if (str_starts_with(kind, S("CONJUNCTION_")))
        return conjunction(subject, str_is(kind, "CONJUNCTION_AND"), items_of(filter, "child_filters"), filter_sql);
    if (str_is(kind, "IS_NULL") || str_is(kind, "IS_NOT_NULL"))
        return null_test(subject, kind);
    if (str_is(kind, "IN_FILTER") && items_of(filter, "values").len <= LONGEST_LIST)
        return conjunction(subject, false, items_of(filter, "values"), equality);
    if (str_is(kind, "OPTIONAL_FILTER"))
        return filter_sql(subject, dict_get_dict(filter, "child_filter"));
    return str_is(kind, "EXPRESSION_FILTER") ? expression_sql(subject, dict_get_dict(filter, "expr")) : NO_STR;
}

typedef struct Survey {
    const Input *input;
    Demand *demand;
    bool ok;
} Survey;

/* Notes that the column is needed. Its `arrival` is NULL for one that the table does not have, such as rowid. */
static Subject use_column(Survey *survey, int64_t index) {
    const Input *input = survey->input;
    Subject subject = {input, input->context->arena, NULL, &survey->ok};
    if (index >= 0 && (size_t)index < input->arrivals->len) {
        survey->demand->needs_column[index] = true;
        subject.arrival = input->arrivals->items[index].dict;
    }
    return subject;
}

/* As in `select max(updated_at) from orders`. */
static bool takes_only_greatest(const Dict *step) {
    List expressions = items_of(step, "expressions");
    if (!str_is(dict_get_str(step, "type"), "LOGICAL_AGGREGATE_AND_GROUP_BY") || items_of(step, "groups").len ||
        expressions.len != 1)
        return false;
    const Dict *call = as_dict(expressions.items[0]);
    List arguments = items_of(call, "children");
    return str_is(dict_get_str(call, "name"), "max") && !dict_get_dict(call, "filter") && arguments.len == 1 &&
           is_the_column(as_dict(arguments.items[0]));
}

static void note_scan(Survey *survey, const Dict *scan, const Dict *parent) {
    Arena *arena = survey->input->context->arena;
    List columns = items_of(scan, "column_indexes"),
         filters = items_of(dict_get_dict(scan, "table_filters"), "filters");
    Subject subject = {0};
    EACH (column, columns)
        subject = use_column(survey, dict_get_int(as_dict(*column), "index", -1));
    Strs parts = {0};
    Str part = NO_STR;
    if (columns.len == 1 && subject.arrival && !filters.len && takes_only_greatest(parent))
        part = written_by(subject, "drip_pushed_greatest",
                          ARGS(value_dict(subject.arrival), value_relation(survey->input->from)));
    if (part.len)
        VEC_PUSH(arena, &parts, part);
    EACH (filter, filters) {
        subject = use_column(survey, dict_get_int(as_dict(*filter), "key", -1));
        part = subject.arrival ? filter_sql(subject, dict_get_dict(as_dict(*filter), "value")) : NO_STR;
        if (part.len)
            VEC_PUSH(arena, &parts, part);
    }
    Demand *demand = survey->demand;
    demand->is_read = true;
    demand->needs_every_row |= !parts.len;
    VEC_PUSH(arena, &demand->conditions, joined(arena, parts, S(" and ")));
}

static void visit(Survey *survey, List steps, const Dict *parent) {
    EACH (item, steps) {
        const Dict *step = as_dict(*item);
        if (str_eq(dict_get_str(dict_get_dict(step, "function_data"), "table"), survey->input->shape))
            note_scan(survey, step, parent);
        visit(survey, items_of(step, "children"), step);
    }
}

bool demand_of(const Input *input, const Dict *plan, Demand *out) {
    size_t width = input->arrivals->len;
    *out = (Demand){!plan, !plan, NEW_ARRAY(input->context->arena, bool, width)};
    for (size_t i = 0; i < width; i++)
        out->needs_column[i] = !plan;
    Survey survey = {input, out, true};
    visit(&survey, items_of(plan, "plans"), NULL);
    return survey.ok;
}
