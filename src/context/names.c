#include "context/names.h"
#include "adapter/column.h"
#include "context/macros.h"
#include "context/shared.h"
#include "value/datetime.h"
#include <stdatomic.h>
#include <unistd.h>

/* A value made when it is asked for, an object or a function. Each mode has the names of those before it. */
typedef struct Member {
    const char *name;
    Mode from;
    Value (*get)(Context *context);
    Object *object;
    const Builtin *function;
} Member;

static Value dbt_version(Context *context) {
    (void)context;
    return value_cstr(DBT_VERSION);
}

static Value modules(Context *context) { return jinja_modules(context->arena); }

static Value invocation_id(Context *context) {
    return value_is_set(context->invocation_id) ? context->invocation_id : value_str(context->runtime->invocation_id);
}

static Value run_started_at(Context *context) {
    return value_is_set(context->run_started_at) ? context->run_started_at
                                                 : value_datetime_utc(context->arena, context->runtime->started_at);
}

static Value thread_id(Context *context) {
    static atomic_int threads_named;
    static _Thread_local int number;
    if (gettid() == getpid())
        return value_cstr("MainThread");
    if (!number)
        number = ++threads_named;
    return value_str(str_format(context->arena, "Thread-%d (worker)", number));
}

static Value target(Context *context) {
    if (!context->output)
        return UNDEFINED;
    if (!context->target)
        context->target = value_deep_copy(context->arena, value_dict(context->output->target)).dict;
    return value_dict(context->target);
}

static Value project_name(Context *context) {
    const Package *root = context->runtime->manifest->root;
    return root ? value_str(root->name) : UNDEFINED;
}

static Value execute(Context *context) { return value_bool(context->mode == MODE_EXECUTE); }

static Value database(Context *context) {
    return value_str_or_none(context->node ? context->node->database : context->output->database);
}

static Value schema(Context *context) {
    return value_str_or_none(context->node ? context->node->schema : context->output->schema);
}

static Value column(Context *context) { return column_class(context->arena, context->output->dialect); }

static Value api(Context *context) {
    Dict *classes = dict_new(context->arena);
    dict_set(classes, "Relation", relation_class(context->arena, context->output));
    dict_set(classes, "Column", column(context));
    return value_dict(classes);
}

static Value hooks(Context *context, const char *key) {
    if (!context->node)
        return NONE;
    List *listed = dict_get_list(context->node->config, key);
    return listed ? value_deep_copy(context->arena, value_list(listed)) : value_list(list_new(context->arena));
}

static Value pre_hooks(Context *context) { return hooks(context, "pre-hook"); }
static Value post_hooks(Context *context) { return hooks(context, "post-hook"); }

static Value compiled_code(Context *context) {
    return context->node ? value_str_or_none(context->node->compiled_code) : NONE;
}

static Value sql(Context *context) { return context->node && context->node->is_python ? NONE : compiled_code(context); }

static Value sql_now(Context *context) {
    Str text;
    return macro_text(context, "current_timestamp", NO_ARGS, &text) ? value_str(text) : UNDEFINED;
}

static Value invocation_args(Context *context) {
    Dict *all = context->runtime->flags.all;
    return all ? value_deep_copy(context->arena, value_dict(all)) : value_dict(dict_new(context->arena));
}

static Value metadata_envs(Context *context) { return value_dict(custom_environment(context->arena)); }

static Value stored_results(Context *context) {
    return value_dict(context->stored_results ? context->stored_results : dict_new(context->arena));
}

static bool accept_any_of(Call *call, Value *out) {
    EACH (allowed, *call->self.list)
        if (value_equal(*allowed, call->args[0]))
            return value_give(out, NONE);
    return fail_call(call, "%.*s is not allowed here; use one of %.*s", STR_ARG(value_repr(call->arena, call->args[0])),
                     STR_ARG(value_repr(call->arena, call->self)));
}

static bool validate_any(Call *call, Value *out) {
    static const Builtin validator = {"validator", accept_any_of, {{"value"}}};
    List *allowed = list_of(call->arena, call->rest.items, call->rest.len);
    return value_give(out, value_builtin(call->arena, &validator, value_list(allowed)));
}

static Value validation(Context *context) {
    static const Builtin any = {"any", validate_any, .takes_rest = true};
    Dict *validators = dict_new(context->arena);
    dict_set(validators, "any", value_builtin(context->arena, &any, NONE));
    return value_dict(validators);
}

static const Member members[] = {
    {"builtins", MODE_PROFILE, builtins_scope},
    {"context", MODE_PROFILE, context_scope},
    {"dbt_version", MODE_PROFILE, dbt_version},
    {"flags", MODE_PROFILE, .object = &flags_object},
    {"invocation_id", MODE_PROFILE, invocation_id},
    {"modules", MODE_PROFILE, modules},
    {"run_started_at", MODE_PROFILE, run_started_at},
    {"thread_id", MODE_PROFILE, thread_id},
    {"var", MODE_PROFILE, .object = &var_object},
    {"project_name", MODE_SETTINGS, project_name},
    {"target", MODE_SETTINGS, target},
    {"_sql_results", MODE_NAMING, stored_results},
    {"adapter", MODE_NAMING, .object = &adapter_object},
    {"api", MODE_NAMING, api},
    {"column", MODE_NAMING, column},
    {"compiled_code", MODE_NAMING, compiled_code},
    {"config", MODE_NAMING, .object = &config_object},
    {"database", MODE_NAMING, database},
    {"dbt_metadata_envs", MODE_NAMING, metadata_envs},
    {"drip_memory", MODE_NAMING, memory_value},
    {"env", MODE_NAMING, target},
    {"exceptions", MODE_NAMING, .object = &exceptions_object},
    {"execute", MODE_NAMING, execute},
    {"graph", MODE_NAMING, graph_value},
    {"invocation_args_dict", MODE_NAMING, invocation_args},
    {"model", MODE_NAMING, model_value},
    {"post_hooks", MODE_NAMING, post_hooks},
    {"pre_hooks", MODE_NAMING, pre_hooks},
    {"schema", MODE_NAMING, schema},
    {"selected_resources", MODE_NAMING, selected_resources_value},
    {"sql", MODE_NAMING, sql},
    {"sql_now", MODE_NAMING, sql_now},
    {"validation", MODE_NAMING, validation},
    {"defer_relation", MODE_PARSE, defer_relation_value},
    {"ref", MODE_PARSE, .object = &ref_object},
    {"source", MODE_PARSE, .object = &source_object},
    {"this", MODE_PARSE, this_value},
};

static const struct {
    const Builtin *table;
    Mode from;
} function_tables[] = {
    {basic_functions, MODE_PROFILE},
    {docs_functions, MODE_DOCS},
    {result_functions, MODE_NAMING},
    {graph_functions, MODE_PARSE},
};

Map names_index(Arena *arena) {
    Map index = {arena};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        map_put(&index, str_of(members[i].name), (void *)&members[i]);
    for (size_t i = 0; i < COUNT_OF(function_tables); i++)
        for (const Builtin *function = function_tables[i].table; function->name; function++) {
            Member *member = NEW(arena, Member);
            *member = (Member){function->name, function_tables[i].from, .function = function};
            map_put(&index, str_of(function->name), member);
        }
    return index;
}

Strs names_of_builtins(Context *context) {
    Strs names = {0};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (context->mode >= members[i].from)
            VEC_PUSH(context->arena, &names, str_of(members[i].name));
    for (size_t i = 0; i < COUNT_OF(function_tables); i++)
        for (const Builtin *function = function_tables[i].table; function->name; function++)
            if (context->mode >= function_tables[i].from)
                VEC_PUSH(context->arena, &names, str_of(function->name));
    return names;
}

Value names_builtin(Context *context, Name name) {
    const Member *member = map_get_hashed(&context->runtime->shared->names, name.text, name.hash);
    if (!member || context->mode < member->from)
        return UNDEFINED;
    if (member->get)
        return member->get(context);
    return member->object ? value_object(member->object) : value_builtin(context->arena, member->function, NONE);
}

bool names_resolve(Render *render, Name name, Value *out) {
    Context *context = render->host;
    *out = context->names ? dict_lookup(context->names, name.text) : UNDEFINED;
    if (out->type != TYPE_UNDEFINED)
        return true;
    if (context->mode >= MODE_NAMING) {
        MacroDef *macro = macro_named(context, name);
        Package *package = !macro || macro->package->is_builtin ? macro_package(context, name.text) : NULL;
        if (package)
            return value_give(out, package_scope(context, package));
        if (macro)
            return macro_callable(context, macro, out);
    }
    /* A unit test may give a plain value for one of dbt's own names, such as invocation_id. */
    *out = context->overridden_macros ? dict_lookup(context->overridden_macros, name.text) : UNDEFINED;
    if (out->type == TYPE_UNDEFINED)
        *out = names_builtin(context, name);
    return true;
}
