/* A model's versions, and the columns that each inherits. */
#include "parse/properties.h"

bool versions_read(const Task *task, const Property *property, List *out, Value *latest) {
    TRY(entries_under(task, property->data, "versions", "v", out));
    Value named = dict_get(property->data, "latest_version");
    *latest = UNDEFINED;
    Strs seen = {0};
    EACH (version, *out) {
        Value number = dict_get(version->dict, "v");
        Str text = value_text(task->scratch, number);
        if (strs_contain(seen, text))
            return refuse_key(task->err, "versions", "Version %.*s is listed twice", STR_ARG(text));
        VEC_PUSH(task->scratch, &seen, text);
        if (value_is_set(named) ? str_eq(text, value_text(task->scratch, named))
                                : !value_is_set(*latest) || version_compare(number, *latest) > 0)
            *latest = number;
    }
    return !value_is_set(named) || value_is_set(*latest) ||
           refuse_key(task->err, "latest_version", "`latest_version` is %.*s, which is not under `versions`",
                      STR_ARG(value_text(task->scratch, named)));
}

static bool is_inherited(Arena *arena, const Dict *rule, const Dict *column) {
    Str name = dict_get_str(column, "name");
    Value include = dict_get(rule, "include");
    bool is_included = include.type != TYPE_LIST || strs_contain(value_to_strs(arena, include), name);
    return is_included && !strs_contain(value_to_strs(arena, dict_get(rule, "exclude")), name);
}

/* Among a version's columns, the one entry with no name says which of the model's it has. */
static bool take_rule(const Task *task, Value entry, const Dict **rule) {
    Value include = entry.type == TYPE_DICT ? dict_get(entry.dict, "include") : UNDEFINED;
    bool takes_all = !value_is_set(include) || (include.type == TYPE_STR && is_listed("all, *", include.str));
    if (*rule || entry.type != TYPE_DICT ||
        !(takes_all || (include.type == TYPE_LIST && !list_at(entry.dict, "exclude").len)))
        return refuse_key(task->err, "versions",
                          "Besides its own `columns`, a version takes one entry: `include` with a list of names, or "
                          "`include: all` with a list to `exclude`");
    *rule = entry.dict;
    return true;
}

static bool has_name(Value column) { return column.type == TYPE_DICT && value_is_set(dict_get(column.dict, "name")); }

bool version_columns(const Task *task, const Property *property, const Dict *version, List *out) {
    TRY(entries_under(task, property->data, "columns", "name", out));
    if (!version)
        return true;
    List own = list_at(version, "columns"), *columns = list_new(task->scratch);
    const Dict *rule = NULL;
    EACH (column, own)
        TRY(has_name(*column) || take_rule(task, *column, &rule));
    EACH (column, *out)
        if (is_inherited(task->scratch, rule, column->dict))
            list_push(columns, *column);
    EACH (column, own)
        if (has_name(*column))
            list_push(columns, *column);
    *out = *columns;
    return true;
}
