/* Binding a call's arguments to a builtin's row. */
#include "value/number.h"
#include "value/ops.h"

const Builtin *builtin_find(const Builtin *table, Str name) {
    if (!table || !name.len)
        return NULL;
    for (; table->name; table++)
        if (table->name[0] == name.ptr[0] && str_is(name, table->name))
            return table;
    return NULL;
}

static size_t count_params(const Builtin *builtin) {
    size_t count = 0;
    while (count < MAX_PARAMS && builtin->params[count].name)
        count++;
    return count;
}

/* `given` has a bit for each parameter that has its argument. */
static bool bind_named(const Builtin *builtin, Call *call, const Entry *argument, unsigned *given) {
    Str name = value_text(call->arena, argument->key);
    for (size_t i = 0; i < MAX_PARAMS && builtin->params[i].name; i++) {
        if (!str_is(name, builtin->params[i].name))
            continue;
        if (*given & 1U << i)
            return fail(call->err, "%s() was given '%.*s' twice", builtin->name, STR_ARG(name));
        *given |= 1U << i;
        call->args[i] = argument->value;
        return true;
    }
    if (!builtin->takes_rest)
        return fail(call->err, "%s() has no argument named '%.*s'", builtin->name, STR_ARG(name));
    if (!call->rest.named)
        call->rest.named = dict_new(call->arena);
    dict_put(call->rest.named, argument->key, argument->value);
    return true;
}

static bool check_type(const Builtin *builtin, const Param *param, Call *call, Value *argument) {
    ValueType wanted = param->type;
    Value given = *argument;
    double real;
    if (wanted == TYPE_ANY || wanted == given.type || (wanted == TYPE_LIST && given.type == TYPE_TUPLE))
        return true;
    /* A misspelt separator must not pass for an omitted one. */
    bool is_misspelt = wanted == TYPE_STR && given.type == TYPE_UNDEFINED && argument_given(given);
    if (param->optional && !value_is_set(given) && !is_misspelt)
        return value_give(argument, given.type == TYPE_NONE ? NONE : UNDEFINED);
    if (wanted == TYPE_BOOL)
        return value_give(argument, value_bool(value_truthy(given)));
    if (wanted == TYPE_INT && given.type == TYPE_BOOL)
        return value_give(argument, value_int(given.boolean));
    if (wanted == TYPE_FLOAT && value_to_double(given, &real))
        return value_give(argument, value_float(real));
    if (wanted == TYPE_DICT && given.type == TYPE_OBJECT && given.object->type->is_mapping) {
        *argument = value_dict(dict_new(call->arena));
        return dict_update_from(call, argument->dict, given);
    }
    if (wanted == TYPE_INT && value_is_integer(given))
        return fail(call->err, "%s() was given too large a number for '%s'", builtin->name, param->name);
    return fail(call->err, "%s() needs '%s' to be %s, not %s", builtin->name, param->name,
                wanted == TYPE_OBJECT ? "an object" : value_type_name((Value){wanted}), value_type_name(given));
}

bool builtin_call(const Builtin *builtin, Call *call, Args args, Value *out) {
    size_t count = count_params(builtin), positional = args.len < count ? args.len : count;
    if (args.len > count && !builtin->takes_rest)
        return fail(call->err, "%s() takes at most %zu argument%s, but was given %zu", builtin->name, count,
                    count == 1 ? "" : "s", args.len);
    for (size_t i = 0; i < MAX_PARAMS; i++)
        call->args[i] = i < positional ? args.items[i] : UNDEFINED;
    call->rest = args.len > count ? (Args){args.items + count, args.len - count} : NO_ARGS;
    unsigned given = (1U << positional) - 1;
    if (args.named)
        EACH (argument, *args.named)
            TRY(bind_named(builtin, call, argument, &given));
    for (size_t i = 0; i < count; i++) {
        const Param *param = &builtin->params[i];
        if (given & 1U << i)
            TRY(check_type(builtin, param, call, &call->args[i]));
        else if (!param->optional)
            return fail(call->err, "%s() is missing its argument '%s'", builtin->name, param->name);
    }
    *out = UNDEFINED;
    return builtin->run(call, out);
}

typedef struct Bound {
    Object object;
    const Builtin *builtin;
    Value self;
} Bound;

static bool bound_call(Call *call, Args args, Value *out) {
    const Bound *bound = (const Bound *)call->self.object;
    return builtin_call(bound->builtin, &(Call){call->arena, call->err, call->render, bound->self}, args, out);
}

static void bound_repr(const Object *self, Buf *out) {
    buf_format(out, "<built-in function %s>", ((const Bound *)self)->builtin->name);
}

static Object *bound_copy(const Object *self, Arena *arena) {
    const Bound *bound = (const Bound *)self;
    return value_builtin(arena, bound->builtin, value_deep_copy(arena, bound->self)).object;
}

static bool bound_equals(const Object *self, Value other) {
    const Bound *a = (const Bound *)self, *b = value_as(other, self->type);
    return b && a->builtin == b->builtin && value_identical(a->self, b->self);
}

static const ObjectType bound_type = {.name = "builtin_function_or_method",
                                      .is_handle = true,
                                      .equals = bound_equals,
                                      .call = bound_call,
                                      .repr = bound_repr,
                                      .copy = bound_copy};

Value value_builtin(Arena *arena, const Builtin *builtin, Value self) {
    Bound *bound = arena_alloc(arena, sizeof *bound);
    *bound = (Bound){{&bound_type}, builtin, self};
    return value_object(&bound->object);
}
