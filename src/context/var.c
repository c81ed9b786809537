/* var(): a unit test's overrides, then the command line, then the project files. */
#include "context/names.h"

static Value find_var(const Context *context, Value name) {
    Dict *scopes[] = {context->overridden_vars, context->runtime->flags.vars,
                      context->package ? context->package->vars : NULL};
    for (size_t i = 0; i < COUNT_OF(scopes) && name.type == TYPE_STR; i++) {
        Value found = dict_lookup(scopes[i], name.str);
        if (found.type != TYPE_UNDEFINED)
            return found;
    }
    return UNDEFINED;
}

static bool read_var(Context *context, Value stored, Value *out) {
    *out = stored;
    bool in_yaml = context->mode == MODE_SETTINGS || context->mode == MODE_DOCS;
    if (stored.type == TYPE_STR && !in_yaml)
        return context_render(context, stored.str, S("vars"), &out->str);
    /* Renders that run side by side must not see each other's changes. */
    if (stored.type != TYPE_STR && context->mode != MODE_EXECUTE)
        *out = value_deep_copy(context->arena, stored);
    return true;
}

static bool missing_var(Call *call, Value name) {
    const Node *node = context_of(call)->node;
    return fail_call(call,
                     "the var %.*s is required%s%.*s but not set; add it to `vars:` in dbt_project.yml, pass it "
                     "with --vars, or give var() a default",
                     STR_ARG(value_repr(call->arena, name)), node ? " by " : "", STR_ARG(node ? node->name : NO_STR));
}

/* The default is read from `rest`, because an undefined one still counts as given. */
static bool var(Call *call, Value *out) {
    Context *context = context_of(call);
    Value stored = find_var(context, call->args[0]);
    if (stored.type != TYPE_UNDEFINED)
        return read_var(context, stored, out);
    if (call->rest.len)
        return value_give(out, call->rest.items[0]);
    const Value *fallback = call->rest.named ? dict_find(call->rest.named, value_cstr("default")) : NULL;
    if (fallback)
        return value_give(out, *fallback);
    return context->mode == MODE_PARSE ? value_give(out, NONE) : missing_var(call, call->args[0]);
}

static bool call_var(Call *call, Args args, Value *out) {
    static const Builtin row = {"var", var, {{"var_name"}}, .takes_rest = true};
    return builtin_call(&row, call, args, out);
}

static bool has_var(Call *call, Value *out) {
    return value_give(out, value_bool(find_var(context_of(call), call->args[0]).type != TYPE_UNDEFINED));
}

static const Builtin var_methods[] = {{"has_var", has_var, {{"var_name"}}}, {0}};
static const ObjectType var_type = {"Var", var_methods, .call = call_var};
Object var_object = {&var_type};
