#include "jinja/modules/module.h"
#include "jinja/jinja.h"

static bool module_attribute(Call *call, Str name, Value *out) {
    const Module *module = (const Module *)call->self.object;
    const Builtin *function = builtin_find(module->functions, name);
    return value_give(out, function ? value_builtin(call->arena, function, NONE) : module->member(call->arena, name));
}

static bool module_item(Call *call, Value key, Value *out) {
    return key.type != TYPE_STR || module_attribute(call, key.str, out);
}

/* dbt hands each module over as a dict. */
static bool module_contains(Call *call, Value key, bool *out) {
    Value member = UNDEFINED;
    TRY(module_item(call, key, &member));
    *out = member.type != TYPE_UNDEFINED;
    return true;
}

static bool module_get(Call *call, Value *out) {
    TRY(module_item(call, call->args[0], out));
    return out->type != TYPE_UNDEFINED || value_give(out, argument_given(call->args[1]) ? call->args[1] : NONE);
}

static void module_repr(const Object *self, Buf *out) {
    buf_format(out, "<module '%s'>", ((const Module *)self)->name);
}

static const Builtin module_methods[] = {{"get", module_get, {{"key"}, {"default", TYPE_ANY, OPTIONAL}}}, {0}};
const ObjectType module_type = {
    "module",
    module_methods,
    .attribute = module_attribute,
    .item = module_item,
    .contains = module_contains,
    .repr = module_repr,
};

static const Class *class_of(const Call *call) { return (const Class *)call->self.object; }

static bool class_attribute(Call *call, Str name, Value *out) {
    return value_give(out, class_of(call)->member(class_of(call), call->arena, name));
}

static bool class_call(Call *call, Args args, Value *out) {
    return builtin_call(&class_of(call)->constructor, call, args, out);
}

static void class_repr(const Object *self, Buf *out) {
    buf_format(out, "<class '%s'>", ((const Class *)self)->constructor.name);
}

const ObjectType class_type = {.name = "type", .attribute = class_attribute, .call = class_call, .repr = class_repr};

static Value find_module(Arena *arena, Str name) {
    (void)arena;
    static const Module *const modules[] = {&datetime_module, &pytz_module, &re_module, &itertools_module};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (str_is(name, modules[i]->name))
            return value_constant(&modules[i]->object);
    return UNDEFINED;
}

Value jinja_modules(Arena *arena) {
    (void)arena;
    static const Module modules = {{&module_type}, "modules", .member = find_module};
    return value_constant(&modules.object);
}
