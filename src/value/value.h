/* Python's values. Containers are shared by reference and grow in the arena that made them. */
#pragma once
#include "base/buf.h"
#include "base/error.h"

typedef enum ValueType {
    TYPE_UNDEFINED, /* zero, so a zeroed Value is undefined; `str` may say what was missing */
    TYPE_NONE,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_STR,
    TYPE_LIST,
    TYPE_TUPLE, /* in `list` */
    TYPE_DICT,
    TYPE_SET,    /* the keys of `dict` */
    TYPE_OBJECT, /* everything else, big integers, decimals and dates included: see value/object.h */
} ValueType;

/* Containers nested deeper than this print as "...", equal only themselves, and are refused by JSON and YAML. */
enum { MAX_VALUE_DEPTH = 500 };

typedef struct List List;
typedef struct Dict Dict;
typedef struct Object Object;

typedef struct Value {
    ValueType type;
    uint32_t marks; /* the template engine's notes on this value; zero from every constructor */
    union {
        bool boolean;
        int64_t integer;
        double real;
        Str str; /* UTF-8 */
        List *list;
        Dict *dict;
        Object *object;
    };
} Value;

struct List {
    Value *items;
    size_t len, cap;
    Arena *arena;
};

typedef struct Entry {
    Value key, value;
    uint64_t hash; /* set only once the dict has an index */
} Entry;

/* `items` is in insertion order with no holes, so EACH(entry, *dict) walks it. */
struct Dict {
    Entry *items;
    size_t len, cap;
    uint32_t *index; /* built once the dict outgrows a scan */
    size_t index_cap;
    Arena *arena;
};

#define UNDEFINED ((Value){.type = TYPE_UNDEFINED})
#define NONE ((Value){.type = TYPE_NONE})
static inline Value value_bool(bool flag) { return (Value){.type = TYPE_BOOL, .boolean = flag}; }
static inline Value value_int(int64_t number) { return (Value){.type = TYPE_INT, .integer = number}; }
static inline Value value_float(double number) { return (Value){.type = TYPE_FLOAT, .real = number}; }
static inline Value value_str(Str text) { return (Value){.type = TYPE_STR, .str = text.ptr ? text : S("")}; }
static inline Value value_cstr(const char *text) { return value_str(str_of(text)); }
static inline Value value_str_or_none(Str text) { return text.ptr ? value_str(text) : NONE; }
static inline Value value_list(List *list) { return (Value){.type = TYPE_LIST, .list = list}; }
static inline Value value_tuple(List *list) { return (Value){.type = TYPE_TUPLE, .list = list}; }
static inline Value value_dict(Dict *dict) { return (Value){.type = TYPE_DICT, .dict = dict}; }
static inline Value value_set(Dict *members) { return (Value){.type = TYPE_SET, .dict = members}; }
static inline Value value_object(Object *object) { return (Value){.type = TYPE_OBJECT, .object = object}; }
/* Neither undefined nor none. */
static inline bool value_is_set(Value value) { return value.type > TYPE_NONE; }
static inline bool value_is_sequence(Value value) { return value.type == TYPE_LIST || value.type == TYPE_TUPLE; }

List *list_new(Arena *arena);
List *list_of(Arena *arena, const Value *items, size_t count);
void list_push(List *list, Value item);
/* Makes room for `extra` more items. */
void list_reserve(List *list, size_t extra);
void list_extend(List *list, const List *from);
void list_reverse(List *list);
Value value_pair(Arena *arena, Value first, Value second); /* a tuple */
Value value_of_strs(Arena *arena, Strs texts);
/* A setting that takes one text or a list of them: none gives no items, and other items are printed. */
Strs value_to_strs(Arena *arena, Value value);

Dict *dict_new(Arena *arena);
Dict *dict_copy(Arena *arena, const Dict *dict);
/* Makes room for `extra` more entries. */
void dict_reserve(Dict *dict, size_t extra);
List *dict_keys(Arena *arena, const Dict *dict);
/* Keys must be hashable: check a template's with value_is_hashable. NULL when absent. */
Value *dict_find(const Dict *dict, Value key);
void dict_put(Dict *dict, Value key, Value value);
bool dict_remove(Dict *dict, Value key);
void dict_update(Dict *dict, const Dict *from);
/* By text key. The readers take a NULL dict as empty, and give UNDEFINED, NO_STR or NULL for a key that is absent
 * or holds another type. Keys are not copied. */
Value dict_lookup(const Dict *dict, Str key);
static inline Value dict_get(const Dict *dict, const char *key) { return dict_lookup(dict, str_of(key)); }
static inline bool dict_has(const Dict *dict, const char *key) { return dict_get(dict, key).type != TYPE_UNDEFINED; }
static inline void dict_set(Dict *dict, const char *key, Value value) { dict_put(dict, value_cstr(key), value); }
Str dict_get_str(const Dict *dict, const char *key);
Dict *dict_get_dict(const Dict *dict, const char *key);
List *dict_get_list(const Dict *dict, const char *key);
/* Python's truth of the value; `fallback` when it is absent or none. */
bool dict_get_bool(const Dict *dict, const char *key, bool fallback);
/* Takes digits in text too, as env_var gives them. */
int64_t dict_get_int(const Dict *dict, const char *key, int64_t fallback);

bool value_truthy(Value value);
bool value_equal(Value a, Value b);
bool value_identical(Value a, Value b); /* Python's `is` */
bool value_is_hashable(Value value);
uint64_t value_hash(Value value);
const char *value_type_name(Value value); /* Python's: "str", "NoneType" */
/* Python's str() and repr(). A string's text is itself, not a copy. */
Str value_text(Arena *arena, Value value);
Str value_repr(Arena *arena, Value value);
void buf_value_text(Buf *out, Value value);
void buf_value_repr(Buf *out, Value value);
void buf_str_repr(Buf *out, Str text);
/* Copies containers and text at every depth; objects are shared unless their type can copy them. */
Value value_deep_copy(Arena *arena, Value value);
/* A copy may share objects with `value`. This keeps `home`, where they were made, if there are any. */
void value_keep_objects(Arena *home, Value value);

/* Call before a template stores anything into `container`. When that lives in another arena, `current` is kept
 * alive, so the stored value keeps its identity after its node has finished. */
void value_before_store(Arena *current, Value container);
