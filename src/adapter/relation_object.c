#include "adapter/relation_object.h"

typedef struct RelationClass {
    Object object;
    const Output *output;
} RelationClass;

#define PART_PARAMS                                                                                                    \
    {"database", TYPE_ANY, OPTIONAL}, {"schema", TYPE_ANY, OPTIONAL}, { "identifier", TYPE_ANY, OPTIONAL }
enum { PART_COUNT = 3 };
static const char *const part_names[PART_COUNT] = {"database", "schema", "identifier"};

static const Relation *self_of(const Call *call) { return (const Relation *)call->self.object; }
static Str *name_part(Relation *relation, size_t part) {
    return (Str *[]){&relation->database, &relation->schema, &relation->identifier}[part];
}
static bool *policy_part(Quoting *policy, size_t part) {
    return (bool *[]){&policy->database, &policy->schema, &policy->identifier}[part];
}

/* Makes the method's result, a copy to be changed. */
static Relation *derive(Call *call, Value *out) {
    Relation *copy = relation_copy(call->arena, self_of(call));
    *out = value_relation(copy);
    return copy;
}

static Value class_name(Arena *arena, const Dialect *dialect) {
    return value_str(str_format(arena, "%sRelation", dialect->title ? dialect->title : "Base"));
}

static Value path_dict(Arena *arena, Relation relation) {
    Dict *path = dict_new(arena);
    for (size_t part = 0; part < PART_COUNT; part++)
        dict_set(path, part_names[part], value_str_or_none(*name_part(&relation, part)));
    return value_dict(path);
}

static Value policy_dict(Arena *arena, Quoting policy) {
    Dict *flags = dict_new(arena);
    for (size_t part = 0; part < PART_COUNT; part++)
        dict_set(flags, part_names[part], value_bool(*policy_part(&policy, part)));
    return value_dict(flags);
}

static void set_flags(Quoting *policy, const Value flags[PART_COUNT]) {
    for (size_t part = 0; part < PART_COUNT; part++)
        if (value_is_set(flags[part]))
            *policy_part(policy, part) = value_truthy(flags[part]);
}

static void set_policy(Quoting *policy, const Dict *flags) {
    set_flags(policy, (Value[]){dict_get(flags, "database"), dict_get(flags, "schema"), dict_get(flags, "identifier")});
}

/* An undefined name leaves its part alone, and none clears it. */
static bool set_names(Call *call, Relation *relation, const Value names[PART_COUNT]) {
    for (size_t part = 0; part < PART_COUNT; part++) {
        Value name = names[part];
        if (value_is_set(name) && name.type != TYPE_STR)
            return fail_as(call->err, ERROR_COMPILATION, "a relation's %s must be text, not %s %.*s", part_names[part],
                           value_type_name(name), STR_ARG(value_repr(call->arena, name)));
        if (name.type != TYPE_UNDEFINED)
            *name_part(relation, part) = name.type == TYPE_STR ? name.str : NO_STR;
    }
    return true;
}

static bool set_type(Call *call, Relation *relation, Value type) {
    if (type.type == TYPE_UNDEFINED)
        return true;
    Str name = value_text(call->arena, type);
    relation->type = relation_type_named(name);
    if (value_is_set(type) && relation->type == RELATION_UNTYPED)
        return fail_as(call->err, ERROR_COMPILATION,
                       "'%.*s' is no type of relation; use table, view, materialized_view, cte or external",
                       STR_ARG(name));
    return true;
}

/* The keyword arguments of incorporate and create. Like dbt, it passes over those that it does not know. */
static bool set_fields(Call *call, Relation *relation, const Dict *fields) {
    const Dict *path = dict_get_dict(fields, "path");
    TRY(set_names(call, relation,
                  (Value[]){dict_get(path, "database"), dict_get(path, "schema"), dict_get(path, "identifier")}));
    set_policy(&relation->quoted, dict_get_dict(fields, "quote_policy"));
    set_policy(&relation->included, dict_get_dict(fields, "include_policy"));
    if (dict_get(fields, "limit").type != TYPE_UNDEFINED)
        relation->no_rows = dict_get_int(fields, "limit", -1) == 0;
    if (dict_get(fields, "event_time_filter").type == TYPE_NONE)
        relation->window.is_set = false;
    if (dict_get(fields, "external").type != TYPE_UNDEFINED)
        relation->external = dict_get_str(fields, "external");
    return set_type(call, relation, dict_get(fields, "type"));
}

static bool render(Call *call, Value *out) {
    *out = value_str(relation_render(call->arena, self_of(call)));
    return true;
}

static bool render_limited(Call *call, Value *out) {
    derive(call, out)->window.is_set = false;
    *out = value_str(value_text(call->arena, *out));
    return true;
}

static bool include(Call *call, Value *out) {
    set_flags(&derive(call, out)->included, call->args);
    return true;
}

static bool quote(Call *call, Value *out) {
    set_flags(&derive(call, out)->quoted, call->args);
    return true;
}

static bool quoted(Call *call, Value *out) {
    *out = value_str(dialect_quote(call->arena, self_of(call)->dialect, value_text(call->arena, call->args[0])));
    return true;
}

static bool replace_path(Call *call, Value *out) { return set_names(call, derive(call, out), call->args); }
static bool incorporate(Call *call, Value *out) { return set_fields(call, derive(call, out), call->rest.named); }

static bool without_identifier(Call *call, Value *out) {
    Relation *schema = derive(call, out);
    schema->identifier = NO_STR;
    schema->included.identifier = false;
    return true;
}

static bool information_schema(Call *call, Value *out) {
    Relation *view = derive(call, out);
    Str name = call->args[0].type == TYPE_STR ? call->args[0].str : NO_STR;
    bool in_schema = view->dialect->information_per_schema && name.len && !str_starts_with(name, S("SCHEMATA"));
    *view = (Relation){
        .object = view->object,
        .dialect = view->dialect,
        .database = view->database,
        .schema = in_schema ? view->schema : NO_STR,
        .identifier = S("INFORMATION_SCHEMA"),
        .view = name,
        .type = RELATION_VIEW,
        .quoted = {view->quoted.database, view->quoted.schema, false},
        .included = {view->included.database, in_schema, !(in_schema && str_is(name, "__TABLES__"))},
    };
    return true;
}

static bool matches(Call *call, Value *out) {
    Relation relation = *self_of(call);
    bool same = true;
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (!value_is_set(call->args[part]))
            continue;
        Str wanted = value_text(call->arena, call->args[part]), name = *name_part(&relation, part);
        same &= relation.dialect->exact_names ? str_eq(name, wanted) : str_eq_nocase(name, wanted);
    }
    *out = value_bool(same);
    return true;
}

static bool max_name_length(Call *call, Value *out) {
    size_t limit = self_of(call)->dialect->name_limit;
    *out = limit ? value_int((int64_t)limit) : NONE;
    return true;
}

static bool to_dict(Call *call, Value *out) {
    const Relation *relation = self_of(call);
    Dict *fields = dict_new(call->arena);
    dict_set(fields, "path", path_dict(call->arena, *relation));
    dict_set(fields, "type", value_str_or_none(str_of(relation_type_name(relation->type))));
    dict_set(fields, "quote_character", value_str(str_format(call->arena, "%c", relation->dialect->quote)));
    dict_set(fields, "include_policy", policy_dict(call->arena, relation->included));
    dict_set(fields, "quote_policy", policy_dict(call->arena, relation->quoted));
    dict_set(fields, "dbt_created", value_bool(false));
    dict_set(fields, "limit", relation->no_rows ? value_int(0) : NONE);
    dict_set(fields, "require_alias", value_bool(relation->dialect->subqueries_need_alias));
    dict_set(fields, "external", value_str_or_none(relation->external));
    dict_set(fields, "catalog", NONE);
    dict_set(fields, "information_schema_view", value_str_or_none(relation->view));
    *out = value_dict(fields);
    return true;
}

/* Relation.Table and its kin. */
static Value type_constant(Str name) {
    static const char *const constants[] = {
        [RELATION_TABLE] = "Table",
        [RELATION_VIEW] = "View",
        [RELATION_CTE] = "CTE",
        [RELATION_MATERIALIZED_VIEW] = "MaterializedView",
        [RELATION_EPHEMERAL] = "Ephemeral",
        [RELATION_EXTERNAL] = "External",
        [RELATION_FUNCTION] = "Function",
        [RELATION_DYNAMIC_TABLE] = "DynamicTable",
    };
    for (RelationType type = RELATION_TABLE; type < COUNT_OF(constants); type++)
        if (str_is(name, constants[type]))
            return value_cstr(relation_type_name(type));
    return UNDEFINED;
}

static Value type_question(const Relation *relation, Str name) {
    if (str_is(name, "can_be_renamed") || str_is(name, "can_be_replaced"))
        return value_bool(relation->type == RELATION_TABLE || relation->type == RELATION_VIEW);
    if (str_is(name, "is_pointer"))
        return value_bool(false);
    RelationType asked = str_starts_with(name, S("is_")) ? relation_type_named(str_skip(name, 3)) : RELATION_UNTYPED;
    return asked == RELATION_UNTYPED ? type_constant(name) : value_bool(relation->type == asked);
}

static bool attribute(Call *call, Str name, Value *out) {
    const Relation *relation = self_of(call);
    if (str_is(name, "identifier") || str_is(name, "name") || str_is(name, "table"))
        *out = value_str_or_none(relation->identifier);
    else if (str_is(name, "schema") || str_is(name, relation->dialect->schema_word))
        *out = value_str_or_none(relation->schema);
    else if (str_is(name, "database") || str_is(name, relation->dialect->database_word))
        *out = value_str_or_none(relation->database);
    else if (str_is(name, "type"))
        *out = value_str_or_none(str_of(relation_type_name(relation->type)));
    else
        *out = type_question(relation, name);
    if (out->type == TYPE_UNDEFINED) {
        TRY(to_dict(call, out));
        *out = dict_lookup(out->dict, name);
    }
    return true;
}

static bool item(Call *call, Value key, Value *out) {
    return key.type != TYPE_STR || !key.str.len || attribute(call, key.str, out);
}

static bool contains(Call *call, Value key, bool *out) {
    Value found = UNDEFINED;
    TRY(item(call, key, &found));
    *out = found.type != TYPE_UNDEFINED;
    return true;
}

/* Packages tell a relation from other mappings by get('metadata'). */
static bool get(Call *call, Value *out) {
    *out = UNDEFINED;
    if (value_equal(call->args[0], value_cstr("metadata"))) {
        *out = value_dict(dict_new(call->arena));
        dict_set(out->dict, "type", class_name(call->arena, self_of(call)->dialect));
        return true;
    }
    TRY(item(call, call->args[0], out));
    if (out->type == TYPE_UNDEFINED)
        *out = value_is_set(call->args[1]) ? call->args[1] : NONE;
    return true;
}

static void text(const Object *self, Buf *out) { buf_relation(out, (const Relation *)self); }

static void repr(const Object *self, Buf *out) {
    const Relation *relation = (const Relation *)self;
    buf_format(out, "<%s ", class_name(out->arena, relation->dialect).str.ptr);
    buf_relation_name(out, relation);
    buf_char(out, '>');
}

static bool equals(const Object *self, Value other) {
    const Relation *a = (const Relation *)self, *b = value_as_relation(other);
    return b && a->type == b->type && str_eq(a->database, b->database) && str_eq(a->schema, b->schema) &&
           str_eq(a->identifier, b->identifier) && str_eq(a->view, b->view) && str_eq(a->external, b->external) &&
           a->no_rows == b->no_rows && memcmp(&a->quoted, &b->quoted, sizeof a->quoted) == 0 &&
           memcmp(&a->included, &b->included, sizeof a->included) == 0;
}

static uint64_t hash(const Object *self) { return str_hash(((const Relation *)self)->identifier); }

static Object *copy(const Object *self, Arena *arena) {
    Relation *relation = relation_copy(arena, (const Relation *)self);
    Str *texts[] = {&relation->database,   &relation->schema,   &relation->identifier,
                    &relation->event_time, &relation->external, &relation->view};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = str_copy(arena, *texts[i]);
    return &relation->object;
}

/* The class's functions can be called on a relation too. */
static Relation *blank_relation(Call *call) {
    const Relation *sibling = value_as_relation(call->self);
    const Dialect *dialect = sibling ? sibling->dialect : ((const RelationClass *)call->self.object)->output->dialect;
    const Output defaults = {.dialect = dialect, .quoting = dialect->quoting};
    return relation_new(call->arena, &defaults, NO_STR, NO_STR, NO_STR, RELATION_UNTYPED);
}

static bool create(Call *call, Value *out) {
    Relation *relation = blank_relation(call);
    *out = value_relation(relation);
    return set_fields(call, relation, call->rest.named) && set_names(call, relation, call->args) &&
           set_type(call, relation, call->args[PART_COUNT]);
}

static bool create_from(Call *call, Value *out) {
    Relation *relation = blank_relation(call);
    const Dict *node = call->args[1].dict;
    Value identifier = dict_get(node, value_is_set(dict_get(node, "identifier")) ? "identifier" : "alias");
    if (!value_as_relation(call->self))
        relation->quoted = ((const RelationClass *)call->self.object)->output->quoting;
    set_policy(&relation->quoted, dict_get_dict(node, "quoting"));
    *out = value_relation(relation);
    return set_names(call, relation, (Value[]){dict_get(node, "database"), dict_get(node, "schema"), identifier}) &&
           set_fields(call, relation, call->rest.named);
}

static bool add_ephemeral_prefix(Call *call, Value *out) {
    *out = value_str(str_concat(call->arena, S("__dbt__cte__"), value_text(call->arena, call->args[0])));
    return true;
}

static bool scd_args(Call *call, Value *out) {
    Value key = call->args[0];
    bool several = value_is_sequence(key);
    *out = value_list(list_of(call->arena, several ? key.list->items : &key, several ? key.list->len : 1));
    list_push(out->list, call->args[1]);
    return true;
}

static bool default_quote_policy(Call *call, Value *out) {
    *out = policy_dict(call->arena, blank_relation(call)->quoted);
    return true;
}

static bool default_include_policy(Call *call, Value *out) {
    *out = policy_dict(call->arena, blank_relation(call)->included);
    return true;
}

/* The class has only the rows from `create` on. */
enum { CLASS_METHODS_FROM = 15 };
static const Builtin methods[] = {
    {"render", render},
    {"render_limited", render_limited},
    {"include", include, {PART_PARAMS}},
    {"quote", quote, {PART_PARAMS}},
    {"quoted", quoted, {{"identifier"}}},
    {"replace_path", replace_path, {PART_PARAMS}},
    {"incorporate", incorporate, .takes_rest = true},
    {"replace", incorporate, .takes_rest = true},
    {"without_identifier", without_identifier},
    {"information_schema", information_schema, {{"view_name", TYPE_ANY, OPTIONAL}}},
    {"information_schema_only", information_schema},
    {"matches", matches, {PART_PARAMS}},
    {"relation_max_name_length", max_name_length},
    {"to_dict", to_dict, .takes_rest = true},
    {"get", get, {{"key"}, {"default", TYPE_ANY, OPTIONAL}}},
    [CLASS_METHODS_FROM] = {"create", create, {PART_PARAMS, {"type", TYPE_ANY, OPTIONAL}}, .takes_rest = true},
    {"create_from", create_from, {{"quoting"}, {"relation_config", TYPE_DICT}}, .takes_rest = true},
    {"add_ephemeral_prefix", add_ephemeral_prefix, {{"name"}}},
    {"scd_args", scd_args, {{"primary_key"}, {"updated_at"}}},
    {"get_default_quote_policy", default_quote_policy},
    {"get_default_include_policy", default_include_policy},
    {0},
};

const ObjectType relation_object_type = {
    .name = "Relation",
    .methods = methods,
    .is_mapping = true,
    .attribute = attribute,
    .item = item,
    .contains = contains,
    .text = text,
    .repr = repr,
    .equals = equals,
    .hash = hash,
    .copy = copy,
};

static bool class_attribute(Call *call, Str name, Value *out) {
    *out = str_is(name, "get_relation_type") ? call->self : type_constant(name);
    return true;
}

static const ObjectType class_type = {
    .name = "type", .methods = methods + CLASS_METHODS_FROM, .attribute = class_attribute};

Value relation_class(Arena *arena, const Output *output) {
    RelationClass *class = NEW(arena, RelationClass);
    *class = (RelationClass){{&class_type}, output};
    return value_object(&class->object);
}
