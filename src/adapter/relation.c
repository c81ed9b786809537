#include "adapter/relation.h"
#include "adapter/relation_object.h"

static const char *const type_names[] = {
    [RELATION_TABLE] = "table",
    [RELATION_VIEW] = "view",
    [RELATION_CTE] = "cte",
    [RELATION_MATERIALIZED_VIEW] = "materialized_view",
    [RELATION_EPHEMERAL] = "ephemeral",
    [RELATION_EXTERNAL] = "external",
    [RELATION_FUNCTION] = "function",
    [RELATION_DYNAMIC_TABLE] = "dynamic_table",
    [RELATION_DICTIONARY] = "dictionary",
};

const char *relation_type_name(RelationType type) { return type_names[type]; }

RelationType relation_type_named(Str name) {
    for (RelationType type = RELATION_TABLE; type < COUNT_OF(type_names); type++)
        if (str_is(name, type_names[type]))
            return type;
    return RELATION_UNTYPED;
}

Relation *relation_new(Arena *arena, const Output *output, Str database, Str schema, Str identifier,
                       RelationType type) {
    Relation *relation = NEW(arena, Relation);
    *relation = (Relation){
        .object = {&relation_object_type},
        .dialect = output->dialect,
        .database = database,
        .schema = schema,
        .identifier = identifier,
        .type = type,
        .quoted = output->quoting,
        .included = {!output->dialect->two_part_names, true, true},
    };
    return relation;
}

Relation *relation_copy(Arena *arena, const Relation *relation) {
    Relation *copy = NEW(arena, Relation);
    *copy = *relation;
    return copy;
}

Relation *value_as_relation(Value value) { return value_as(value, &relation_object_type); }

bool relation_check_name(const Relation *relation, Error *err) {
    size_t limit = relation->dialect->name_limit;
    Str name = relation->schema.len > relation->identifier.len ? relation->schema : relation->identifier;
    if (limit && name.len > limit)
        return fail(err,
                    "the name '%.*s' is longer than %zu characters, the most that %s keeps; shorten it or set an alias",
                    STR_ARG(name), limit, relation->dialect->type);
    return true;
}

void buf_relation_name(Buf *out, const Relation *relation) {
    if (relation->external.len) {
        buf_add(out, relation->external);
        return;
    }
    const struct {
        Str name;
        bool included, quoted;
    } parts[] = {
        {relation->database, relation->included.database, relation->quoted.database},
        {relation->schema, relation->included.schema, relation->quoted.schema},
        {relation->identifier, relation->included.identifier, relation->quoted.identifier},
        {relation->view, true, false},
    };
    size_t start = out->len;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].included || !parts[i].name.ptr)
            continue;
        if (out->len > start)
            buf_char(out, '.');
        if (parts[i].quoted)
            buf_sql_quoted(out, relation->dialect->syntax, parts[i].name, relation->dialect->quote);
        else
            buf_add(out, parts[i].name);
    }
}

Str relation_render(Arena *arena, const Relation *relation) {
    Buf out = {arena};
    buf_relation_name(&out, relation);
    return buf_str(&out);
}

static void close_subquery(Buf *out, const Relation *relation, const char *purpose) {
    buf_char(out, ')');
    if (!relation->dialect->subqueries_need_alias)
        return;
    Str alias = str_format(out->arena, "_dbt_%s_subq_%.*s", purpose, STR_ARG(relation->identifier));
    bool plain = strspn(str_lower(out->arena, alias).ptr, "abcdefghijklmnopqrstuvwxyz0123456789_") == alias.len;
    buf_format(out, " %s", plain ? alias.ptr : dialect_quote(out->arena, relation->dialect, alias).ptr);
}

void buf_relation(Buf *out, const Relation *relation) {
    bool has_rows = relation->type != RELATION_FUNCTION;
    bool emptied = has_rows && relation->no_rows;
    bool cut = has_rows && relation->window.is_set && relation->event_time.len;
    for (int wrappers = emptied + cut; wrappers; wrappers--)
        buf_cstr(out, "(select * from ");
    buf_relation_name(out, relation);
    if (emptied) {
        buf_cstr(out, " where false limit 0");
        close_subquery(out, relation, "limit");
    }
    if (cut) {
        Str start = dialect_instant(out->arena, relation->dialect, relation->window.start);
        Str end = dialect_instant(out->arena, relation->dialect, relation->window.end);
        Str pattern = str_or(str_of(relation->dialect->instant_operand), S("%s"));
        Str column = str_replace(out->arena, pattern, S("%s"), relation->event_time);
        buf_format(out, " where %.*s >= %s and %.*s < %s", STR_ARG(column), start.ptr, STR_ARG(column), end.ptr);
        close_subquery(out, relation, "et_filter");
    }
}
