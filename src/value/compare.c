/* Equality, hashing and order. */
#include "base/interrupt.h"
#include "value/arithmetic.h"
#include "value/ops.h"

/* Containers now being walked on this thread, which bounds the walk of a cyclic one. */
static _Thread_local int depth;

/* A few lines of template can make a value whose shared parts take years to walk, so a long walk heeds Ctrl-C. */
static bool may_descend(void) {
    enum { LONG_WALK = 1000000 };
    static _Thread_local size_t steps;
    steps = depth ? steps + 1 : 0;
    return depth < MAX_VALUE_DEPTH && (steps < LONG_WALK || !interrupt_requested());
}

static bool lists_equal(const List *a, const List *b) {
    TRY(a->len == b->len);
    for (size_t i = 0; i < a->len; i++)
        TRY(value_equal(a->items[i], b->items[i]));
    return true;
}

static bool dict_is_within(const Dict *part, const Dict *whole, bool with_values) {
    EACH (entry, *part) {
        const Value *other = dict_find(whole, entry->key);
        TRY(other && (!with_values || value_equal(entry->value, *other)));
    }
    return true;
}

static bool containers_equal(Value a, Value b) {
    if (value_is_sequence(a) ? a.list == b.list : a.dict == b.dict)
        return true;
    TRY(may_descend());
    depth++;
    bool equal = value_is_sequence(a)
                     ? lists_equal(a.list, b.list)
                     : a.dict->len == b.dict->len && dict_is_within(a.dict, b.dict, a.type == TYPE_DICT);
    depth--;
    return equal;
}

static bool object_equals(Value self, Value other) {
    return self.type == TYPE_OBJECT && self.object->type->equals && self.object->type->equals(self.object, other);
}

bool value_equal(Value a, Value b) {
    if (a.type == TYPE_STR && b.type == TYPE_STR)
        return str_eq(a.str, b.str);
    if (value_is_number(a) && value_is_number(b))
        return number_order(a, b) == 0;
    if (a.type == TYPE_OBJECT && value_as(b, a.object->type))
        return a.object == b.object || object_equals(a, b);
    if (a.type == TYPE_OBJECT || b.type == TYPE_OBJECT)
        return object_equals(a, b) || object_equals(b, a);
    return a.type == b.type && (!value_is_set(a) || containers_equal(a, b));
}

bool value_identical(Value a, Value b) {
    if (a.type != b.type || a.type == TYPE_UNDEFINED)
        return false;
    if (a.type == TYPE_OBJECT)
        return a.object == b.object || (a.object->type->is_handle && value_equal(a, b));
    if (a.type == TYPE_DICT || a.type == TYPE_SET)
        return a.dict == b.dict;
    return value_is_sequence(a) ? a.list == b.list : value_equal(a, b);
}

bool value_is_hashable(Value value) {
    if (value.type != TYPE_TUPLE)
        return value.type != TYPE_LIST && value.type != TYPE_DICT && value.type != TYPE_SET;
    bool hashable = may_descend();
    depth++;
    for (size_t i = 0; hashable && i < value.list->len; i++)
        hashable = value_is_hashable(value.list->items[i]);
    depth--;
    return hashable;
}

bool value_check_hashable(Call *call, Value value) {
    return value_is_hashable(value) ||
           fail(call->err, "unhashable type: a '%s' cannot be a dict's key or a set's member", value_type_name(value));
}

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    return bits ^ bits >> 32;
}

static uint64_t tuple_hash(const List *tuple) {
    uint64_t hash = tuple->len;
    if (!may_descend())
        return hash;
    depth++;
    for (size_t i = 0; i < tuple->len; i++)
        hash = mix(hash + value_hash(tuple->items[i]));
    depth--;
    return hash;
}

uint64_t value_hash(Value value) {
    if (value.type == TYPE_STR)
        return str_hash(value.str);
    /* Equal numbers of any type have the same nearest double. Adding zero folds -0.0 into 0.0. */
    union {
        double real;
        uint64_t bits;
    } number;
    if (value_to_double(value, &number.real)) {
        number.real += 0.0;
        return mix(number.bits);
    }
    if (value.type == TYPE_TUPLE)
        return tuple_hash(value.list);
    if (value.type != TYPE_OBJECT)
        return value.type;
    const ObjectType *type = value.object->type;
    if (type->hash)
        return type->hash(value.object);
    return mix(type->equals ? (uintptr_t)type : (uintptr_t)value.object);
}

static size_t equal_prefix(const List *a, const List *b) {
    size_t i = 0;
    while (i < a->len && i < b->len && value_equal(a->items[i], b->items[i]))
        i++;
    return i;
}

static bool lists_order(const List *a, const List *b, int *order) {
    size_t i = equal_prefix(a, b);
    if (i == a->len || i == b->len) {
        *order = ORDER_OF(a->len, b->len);
        return true;
    }
    TRY(may_descend());
    depth++;
    bool ordered = value_order(a->items[i], b->items[i], order);
    depth--;
    return ordered;
}

static int sets_order(const Dict *a, const Dict *b) {
    bool nested = a->len < b->len ? dict_is_within(a, b, false) : dict_is_within(b, a, false);
    return nested ? ORDER_OF(a->len, b->len) : ORDER_UNRELATED;
}

static bool object_order(Value self, Value other, int direction, int *order) {
    TRY(self.type == TYPE_OBJECT && self.object->type->compare);
    TRY(self.object->type->compare(self.object, other, order));
    *order = *order == ORDER_UNRELATED ? *order : direction * ORDER_OF(*order, 0);
    return true;
}

bool value_order(Value a, Value b, int *order) {
    if (a.type == TYPE_STR && b.type == TYPE_STR) {
        int difference = str_compare(a.str, b.str); /* UTF-8 sorts as its code points do */
        *order = ORDER_OF(difference, 0);
    } else if (value_is_number(a) && value_is_number(b)) {
        *order = number_order(a, b);
    } else if (a.type == TYPE_SET && b.type == TYPE_SET) {
        *order = sets_order(a.dict, b.dict);
    } else if (a.type == b.type && value_is_sequence(a)) {
        return lists_order(a.list, b.list, order);
    } else {
        return object_order(a, b, 1, order) || object_order(b, a, -1, order);
    }
    return true;
}

bool value_compare(Call *call, Value a, Value b, int *order) {
    if (value_order(a, b, order))
        return true;
    /* Between lists, which `sort` makes of its keys, the fault lies with their first unequal items. */
    if (a.type == b.type && value_is_sequence(a)) {
        size_t i = equal_prefix(a.list, b.list);
        a = a.list->items[i];
        b = b.list->items[i];
    }
    return fail(call->err, "cannot tell which is greater of these '%s' and '%s' values; convert them to one kind",
                value_type_name(a), value_type_name(b));
}

typedef struct Sort {
    Call *call;
    const Value *keys;
    bool reverse;
    size_t *positions, *spare;
} Sort;

static bool merge_sort(Sort *sort, size_t from, size_t to) {
    if (to - from < 2)
        return true;
    size_t middle = from + (to - from) / 2, left = from, right = middle, *positions = sort->positions;
    TRY(merge_sort(sort, from, middle) && merge_sort(sort, middle, to));
    for (size_t at = from; at < to; at++) {
        bool take_right = left == middle;
        if (left < middle && right < to) {
            int order;
            TRY(value_compare(sort->call, sort->keys[positions[right]], sort->keys[positions[left]], &order));
            take_right = order == (sort->reverse ? 1 : -1);
        }
        sort->spare[at] = positions[take_right ? right++ : left++];
    }
    memcpy(positions + from, sort->spare + from, (to - from) * sizeof *positions);
    return true;
}

bool list_sort(Call *call, List *items, const List *keys, bool reverse) {
    size_t count = items->len;
    if (count < 2)
        return true;
    const List *unsorted = list_of(call->arena, items->items, count);
    size_t *positions = NEW_ARRAY(call->arena, size_t, 2 * count);
    for (size_t i = 0; i < count; i++)
        positions[i] = i;
    TRY(merge_sort(&(Sort){call, (keys ? keys : unsorted)->items, reverse, positions, positions + count}, 0, count));
    for (size_t i = 0; i < count; i++)
        items->items[i] = unsorted->items[positions[i]];
    return true;
}

/* Not inlined: its Error would otherwise sit in every frame of a recursive writer. */
__attribute__((noinline)) bool dict_sort_keys(Arena *arena, const Dict **dict) {
    Error unused;
    List *keys = dict_keys(arena, *dict);
    TRY(list_sort(&(Call){arena, &unused}, keys, NULL, false));
    Dict *sorted = dict_new(arena);
    dict_reserve(sorted, keys->len);
    EACH (key, *keys) {
        const Value *value = dict_find(*dict, *key);
        TRY(value); /* a NaN is never found */
        dict_put(sorted, *key, *value);
    }
    *dict = sorted;
    return true;
}
