/* Values with behaviour of their own, and C functions that templates can call. */
#pragma once
#include "value/value.h"

typedef struct Render Render; /* the template engine's; opaque here */

/* Arguments as a caller wrote them. */
typedef struct Args {
    const Value *items;
    size_t len;
    Dict *named; /* NULL when there are none */
} Args;
#define ARGS(...) ((Args){(Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value), NULL})
#define NO_ARGS ((Args){0})

enum { MAX_PARAMS = 10 };

/* One call into C: where to allocate, where to fail, and the arguments bound by the callee's row. */
typedef struct Call {
    Arena *arena;
    Error *err;
    Render *render;
    Value self;             /* a method's object, or a filter's or test's subject */
    Value args[MAX_PARAMS]; /* in the row's order; an omitted optional one is UNDEFINED */
    Args rest;              /* what no parameter took, for a row with `takes_rest` */
} Call;

#define TYPE_ANY TYPE_UNDEFINED
#define OPTIONAL true
typedef struct Param {
    const char *name;
    ValueType type; /* checked before the call: TYPE_INT takes a bool, TYPE_LIST a tuple, an optional one none */
    bool optional;
} Param;

/* A table of these ends with an empty row. */
typedef struct Builtin {
    const char *name;
    bool (*run)(Call *call, Value *out);
    Param params[MAX_PARAMS];
    bool takes_rest;
} Builtin;

const Builtin *builtin_find(const Builtin *table, Str name);
/* A callable value; `self` comes back in Call.self. */
Value value_builtin(Arena *arena, const Builtin *builtin, Value self);
/* Binds `args` into `call`, whose arena, err, render and self are already set, and runs the row. */
MUST_USE bool builtin_call(const Builtin *builtin, Call *call, Args args, Value *out);

/* Tells an optional argument that was left out from one that was given an undefined name. */
static inline bool argument_given(Value argument) { return argument.type != TYPE_UNDEFINED || argument.str.ptr; }
/* An optional TYPE_INT argument. */
static inline int64_t argument_int(Value argument, int64_t fallback) {
    return argument.type == TYPE_INT ? argument.integer : fallback;
}
/* Ends a builtin or a hook: `return value_give(out, value);`. */
static inline bool value_give(Value *out, Value value) {
    *out = value;
    return true;
}

typedef enum Operator { OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_FLOOR_DIVIDE, OP_MODULO, OP_POWER } Operator;

/* Everything but `name` is optional. In the hooks that take a Call, the object is call->self, and leaving `out`
 * UNDEFINED means "I have no such thing". */
typedef struct ObjectType {
    const char *name;
    const Builtin *methods; /* tried before `attribute` */
    bool is_mapping;        /* passes `is mapping` */
    bool is_tuple;          /* its slices are tuples, not lists */
    bool is_handle;         /* made afresh at each lookup, so two that are equal are the same thing */
    bool (*attribute)(Call *call, Str name, Value *out);
    bool (*item)(Call *call, Value key, Value *out);
    bool (*call)(Call *call, Args args, Value *out);
    bool (*items)(Call *call, List **out); /* iteration; also slices and `in`. The caller does not change `out` */
    bool (*contains)(Call *call, Value item, bool *out);
    bool (*operate)(Call *call, Operator op, Value left, Value right, Value *out); /* either side may be the object */
    size_t (*length)(const Object *self);
    /* With `length`: one of `items`, so that a loop need not build them all. */
    Value (*item_at)(const Object *self, Arena *arena, size_t index);
    bool (*truthy)(const Object *self); /* else by length, else true */
    void (*text)(const Object *self, Buf *out);
    void (*repr)(const Object *self, Buf *out);
    bool (*equals)(const Object *self, Value other);              /* else identity */
    bool (*compare)(const Object *self, Value other, int *order); /* false when the two have no order */
    uint64_t (*hash)(const Object *self);
    Object *(*copy)(const Object *self, Arena *arena);
    bool (*format)(Call *call, Str spec, Buf *out);     /* `{:spec}`; else its text is laid out */
    Value (*to_data)(const Object *self, Arena *arena); /* what stands for it in an artifact; else its text */
} ObjectType;

/* The first member of each object's own struct. */
struct Object {
    const ObjectType *type;
};

/* The object when `value` is one of `type`, else NULL. */
static inline void *value_as(Value value, const ObjectType *type) {
    return value.type == TYPE_OBJECT && value.object->type == type ? value.object : NULL;
}

/* Python's named tuple. `fields` ends with NULL and outlives the value. */
Value value_named_tuple(Arena *arena, const char *name, const char *const *fields, List *items);
/* For a repr hook: prints `items` as a list, or as "[...]" when they lead back to `owner`. */
void buf_items_repr(Buf *out, const Object *owner, List *items);
