#include "context/sequence.h"
#include "context/names.h"
#include "value/ops.h"

typedef struct Sequence {
    Object object;
    const char *kind;
    List *values;
    const SequenceKeys *keys;
    Dict *attributes;
} Sequence;

static const ObjectType sequence_type;
static const Sequence *sequence_of(const Call *call) { return (const Sequence *)call->self.object; }

SequenceKeys *sequence_keys(Arena *arena, List *names) {
    SequenceKeys *keys = NEW(arena, SequenceKeys);
    *keys = (SequenceKeys){names, dict_new(arena)};
    for (size_t i = 0; i < names->len; i++)
        dict_put(keys->positions, names->items[i], value_int((int64_t)i));
    return keys;
}

static Value item_named(const Sequence *sequence, Value key) {
    const Value *position = sequence->keys && value_is_hashable(key) ? dict_find(sequence->keys->positions, key) : NULL;
    return position ? sequence->values->items[position->integer] : UNDEFINED;
}

static bool sequence_item(Call *call, Value key, Value *out) {
    if (key.type == TYPE_INT)
        return value_item(call, value_tuple(sequence_of(call)->values), key, out);
    return value_give(out, item_named(sequence_of(call), key));
}

static bool sequence_attribute(Call *call, Str name, Value *out) {
    *out = dict_lookup(sequence_of(call)->attributes, name);
    if (out->type == TYPE_UNDEFINED && (str_is(name, "index") || str_is(name, "count")))
        return jinja_attribute(call->render, value_tuple(sequence_of(call)->values), name, out);
    return out->type != TYPE_UNDEFINED || sequence_item(call, value_str(name), out);
}

static bool sequence_items(Call *call, List **out) {
    *out = sequence_of(call)->values;
    return true;
}

static size_t sequence_length(const Object *self) { return ((const Sequence *)self)->values->len; }

static bool sequence_equals(const Object *self, Value other) {
    const Sequence *twin = value_as(other, &sequence_type);
    if (!twin && !value_is_sequence(other))
        return false;
    return value_equal(value_tuple(((const Sequence *)self)->values), value_tuple(twin ? twin->values : other.list));
}

static void sequence_text(const Object *self, Buf *out) {
    enum { SHOWN = 5 };
    const Sequence *sequence = (const Sequence *)self;
    buf_format(out, "<agate.%s: (", sequence->kind);
    for (size_t i = 0; i < sequence->values->len && i < SHOWN; i++) {
        buf_cstr(out, i ? ", " : "");
        buf_value_repr(out, sequence->values->items[i]);
    }
    buf_cstr(out, sequence->values->len > SHOWN ? ", ...)>" : ")>");
}

static Value sequence_data(const Object *self, Arena *arena) {
    (void)arena;
    return value_tuple(((const Sequence *)self)->values);
}

static bool values(Call *call, Value *out) { return value_give(out, value_tuple(sequence_of(call)->values)); }

static bool keys(Call *call, Value *out) {
    const SequenceKeys *known = sequence_of(call)->keys;
    return value_give(out, known ? value_tuple(known->names) : NONE);
}

static bool as_dict(Call *call, Value *out) {
    const Sequence *sequence = sequence_of(call);
    if (!sequence->keys)
        return fail_call(call, "the items of this %s have no names; use values()", sequence->kind);
    *out = value_dict(dict_new(call->arena));
    for (size_t i = 0; i < sequence->values->len; i++)
        dict_put(out->dict, sequence->keys->names->items[i], sequence->values->items[i]);
    return true;
}

static bool pairs(Call *call, Value *out) {
    Value named;
    TRY(as_dict(call, &named));
    *out = value_tuple(list_new(call->arena));
    EACH (entry, *named.dict)
        list_push(out->list, value_pair(call->arena, entry->key, entry->value));
    return true;
}

static bool get(Call *call, Value *out) {
    *out = item_named(sequence_of(call), call->args[0]);
    return out->type != TYPE_UNDEFINED || give_default(call->args[1], out);
}

static bool values_distinct(Call *call, Value *out) {
    Value members;
    *out = value_tuple(NULL);
    return set_from(call, value_tuple(sequence_of(call)->values), &members) && value_items(call, members, &out->list);
}

static bool values_without_nulls(Call *call, Value *out) {
    *out = value_tuple(list_new(call->arena));
    EACH (item, *sequence_of(call)->values)
        if (value_is_set(*item))
            list_push(out->list, *item);
    return true;
}

static bool values_without_nulls_sorted(Call *call, Value *out) {
    TRY(values_without_nulls(call, out));
    out->type = TYPE_LIST;
    return list_sort(call, out->list, NULL, false);
}

static bool values_sorted(Call *call, Value *out) {
    TRY(values_without_nulls_sorted(call, out));
    while (out->list->len < sequence_of(call)->values->len)
        list_push(out->list, NONE);
    return true;
}

static const Builtin sequence_methods[] = {
    {"values", values},
    {"keys", keys},
    {"items", pairs},
    {"get", get, {{"key"}, OPTION("default")}},
    {"dict", as_dict},
    {"values_distinct", values_distinct},
    {"values_sorted", values_sorted},
    {"values_without_nulls", values_without_nulls},
    {"values_without_nulls_sorted", values_without_nulls_sorted},
    {0},
};

static const ObjectType sequence_type = {
    "MappedSequence",          sequence_methods,          .attribute = sequence_attribute, .item = sequence_item,
    .items = sequence_items,   .length = sequence_length, .text = sequence_text,           .repr = sequence_text,
    .equals = sequence_equals, .is_tuple = true,          .to_data = sequence_data,
};

Value value_mapped_sequence(Arena *arena, const char *kind, List *items, const SequenceKeys *names, Dict *attributes) {
    Sequence *sequence = NEW(arena, Sequence);
    *sequence = (Sequence){{&sequence_type}, kind, items, names, attributes};
    return value_object(&sequence->object);
}
