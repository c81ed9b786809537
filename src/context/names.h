/* The names that dbt gives to templates, and the files that supply them. Private to this layer. */
#pragma once
#include "context/context.h"

#define fail_call(call, ...) fail_as((call)->err, ERROR_COMPILATION, __VA_ARGS__)

/* Ends a builtin with its optional `default` argument as the result. */
static inline bool give_default(Value fallback, Value *out) {
    return value_give(out, fallback.type == TYPE_UNDEFINED ? NONE : fallback);
}
static inline const Dict *config_of(const Context *context) { return context->node ? context->node->config : NULL; }
static inline Str text_arg(Call *call, int index) { return value_text(call->arena, call->args[index]); }
#define BLANK value_str(S(""))
/* An optional parameter of any type. */
#define OPTION(name)                                                                                                   \
    { name, TYPE_ANY, OPTIONAL }

/* names.c */
Map names_index(Arena *arena);
/* Render.resolve: the context's extra names, then macros and packages, then dbt's own. */
bool names_resolve(Render *render, Name name, Value *out);
/* One of dbt's own names, whatever hides it; UNDEFINED when this mode has none such. */
Value names_builtin(Context *context, Name name);
Strs names_of_builtins(Context *context);

/* Functions, by the first mode that has them. */
extern const Builtin basic_functions[];                   /* functions.c */
extern const Builtin result_functions[];                  /* results.c */
extern const Builtin docs_functions[], graph_functions[]; /* refs.c */
/* Built-in macros written in C: build_state.c. */
extern const Builtin build_kind_macros[], test_setting_macros[];

/* Names that hold no state: they ask the context of each call. */
extern Object adapter_object, config_object, exceptions_object, ref_object, source_object, var_object;

Value this_value(Context *context);
Value defer_relation_value(Context *context);
Value graph_value(Context *context);
Value memory_value(Context *context);
Value model_value(Context *context);
Value selected_resources_value(Context *context);
bool node_is_selected(Runtime *runtime, const Node *node);

/* invocation.c: `flags`, `adapter.behavior`, and dbt's RuntimeConfig, which is `adapter.config` and `ref.config`. */
extern Object flags_object, behaviors_object;
Value settings_value(Context *context);

/* scopes.c: `context`, `builtins` and a package's macros, as mappings. */
Value context_scope(Context *context);
Value builtins_scope(Context *context);
Value package_scope(Context *context, Package *package);

/* query_comment.c: sets the comment of the context's session. */
void query_comment_apply(Context *context);

/* context.c: a copy of `value` with each string at any depth put through `render`. */
typedef bool (*StringRenderer)(Context *context, Str text, Str path, Value *out);
MUST_USE bool context_map_strings(Context *context, Value value, Str path, StringRenderer render, Value *out);
