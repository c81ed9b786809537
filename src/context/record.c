#include "context/record.h"
#include "context/names.h"
#include "value/datetime.h"
#include "value/ops.h"

typedef struct Record {
    Object object;
    Dict *fields;
    Dict *properties; /* attributes that to_dict() leaves out; may be NULL */
    Value absent;     /* what any other attribute reads as */
} Record;

static Value fields_of(const Object *self) { return value_dict(((const Record *)self)->fields); }

static Value field_named(const Record *record, Str name) {
    Value property = dict_lookup(record->properties, name);
    return property.type != TYPE_UNDEFINED ? property : dict_lookup(record->fields, name);
}

static bool record_attribute(Call *call, Str name, Value *out) {
    const Record *record = (const Record *)call->self.object;
    *out = field_named(record, name);
    return out->type != TYPE_UNDEFINED || value_give(out, record->absent);
}

static bool record_item(Call *call, Value key, Value *out) {
    return key.type == TYPE_STR ? record_attribute(call, key.str, out) : value_give(out, UNDEFINED);
}

static void record_text(const Object *self, Buf *out) { buf_value_repr(out, fields_of(self)); }

static Value record_data(const Object *self, Arena *arena) { return value_with_iso_times(arena, fields_of(self).dict); }

static bool to_dict(Call *call, Value *out) { return value_give(out, record_data(call->self.object, call->arena)); }

static bool get(Call *call, Value *out) {
    *out = field_named((const Record *)call->self.object, text_arg(call, 0));
    return out->type != TYPE_UNDEFINED || give_default(call->args[1], out);
}

static bool meta_get(Call *call, Value *out) {
    *out = dict_lookup(dict_get_dict(fields_of(call->self.object).dict, "meta"), text_arg(call, 0));
    return out->type != TYPE_UNDEFINED || give_default(call->args[1], out);
}

static bool items(Call *call, Value *out) {
    *out = value_list(list_new(call->arena));
    EACH (entry, *fields_of(call->self.object).dict)
        list_push(out->list, value_pair(call->arena, entry->key, entry->value));
    return true;
}

static bool record_keys(Call *call, List **out) { return value_items(call, fields_of(call->self.object), out); }

static const Builtin record_methods[] = {
    {"items", items},
    {"get", get, {{"key"}, OPTION("default")}},
    {"meta_get", meta_get, {{"key"}, OPTION("default")}},
    {"to_dict", to_dict, .takes_rest = true},
    {0},
};

static const ObjectType record_type = {
    "object",
    record_methods,
    .attribute = record_attribute,
    .item = record_item,
    .items = record_keys,
    .text = record_text,
    .repr = record_text,
    .to_data = record_data,
};

static Value record_new(Arena *arena, Dict *fields, Dict *properties, Value absent) {
    Record *record = NEW(arena, Record);
    *record = (Record){{&record_type}, fields, properties, absent};
    return value_object(&record->object);
}

Value value_record(Arena *arena, Dict *fields) { return record_new(arena, fields, NULL, UNDEFINED); }

/* A setting that this kind of node lacks is none, as a test's `full_refresh` is. */
static Value config_record(Arena *arena, Dict *config) {
    Dict *hooks = dict_new(arena);
    dict_set(hooks, "pre_hook", dict_get(config, "pre-hook"));
    dict_set(hooks, "post_hook", dict_get(config, "post-hook"));
    return record_new(arena, config, hooks, NONE);
}

static void add_kind_properties(Dict *properties, const Node *node, const Dict *fields) {
    bool is_versioned = value_is_set(dict_get(fields, "version"));
    dict_set(properties, "resource_type", jinja_enum_member(dict_get_str(fields, "resource_type")));
    dict_set(properties, "is_ephemeral", value_bool(node_is_ephemeral(node)));
    dict_set(properties, "is_ephemeral_model", value_bool(node_is_ephemeral(node)));
    dict_set(properties, "is_relational", value_bool(node->relation_name.ptr || node_is_ephemeral(node)));
    dict_set(properties, "is_refable",
             value_bool(node->kind == NODE_MODEL || node->kind == NODE_SEED || node->kind == NODE_SNAPSHOT));
    dict_set(properties, "is_versioned", value_bool(is_versioned));
    if (node->kind == NODE_MODEL)
        dict_set(
            properties, "is_latest_version",
            value_bool(is_versioned && value_equal(dict_get(fields, "version"), dict_get(fields, "latest_version"))));
    if (node->kind == NODE_TEST)
        dict_set(properties, "test_node_type", value_cstr(node->test_metadata ? "generic" : "singular"));
}

/* In results a unit test passes for the model that it is run as, so loggers read these from it. */
static void add_unit_test_properties(Arena *arena, Dict *properties, const Node *node) {
    dict_set(properties, "alias", value_str(node->name));
    dict_set(properties, "identifier", value_str(node->name));
    dict_set(properties, "database", value_str_or_none(node->database));
    dict_set(properties, "relation_name", NONE);
    dict_set(properties, "tags", value_of_strs(arena, node->tags));
    dict_set(properties, "meta", value_dict(dict_new(arena)));
    dict_set(properties, "columns", value_dict(dict_new(arena)));
}

Value value_node_record(Arena *arena, const Node *node) {
    Dict *fields = node_to_dict(arena, node), *properties = dict_new(arena);
    List *parents = list_new(arena);
    EACH (parent, node->parents)
        list_push(parents, value_str((*parent)->unique_id));
    dict_set(properties, "depends_on_nodes", value_list(parents));
    dict_set(properties, "depends_on_macros", dict_get(dict_get_dict(fields, "depends_on"), "macros"));
    dict_set(properties, "identifier", value_str_or_none(node->alias));
    dict_set(properties, "compiled", value_bool(node->compiled_code.ptr));
    dict_set(properties, "compiled_code", value_str_or_none(node->compiled_code));
    add_kind_properties(properties, node, fields);
    if (node->kind == NODE_UNIT_TEST)
        add_unit_test_properties(arena, properties, node);
    if (node->config)
        dict_set(properties, "config", config_record(arena, node->config));
    return record_new(arena, fields, properties, UNDEFINED);
}

Value value_with_iso_times(Arena *arena, Dict *fields) {
    Value copy = value_deep_copy(arena, value_dict(fields));
    EACH (entry, *copy.dict) {
        if (!value_is_datetime(entry->value))
            continue;
        entry->value = value_str(str_replace(arena, value_text(arena, entry->value), S(" "), S("T")));
    }
    return copy;
}
