/* Finding macros as dbt does, and calling them from C. */
#pragma once
#include "context/context.h"

/* Fills the manifest's built-in package from macros/common, the folders of `runtime->output`'s engine, and
 * `runtime->natives`. Nothing is compiled yet. */
MUST_USE bool macros_load_builtins(Runtime *runtime, Error *err);
/* Fills every user macro's `depends_on`, and fails where an adapter.dispatch has no candidate. */
MUST_USE bool macros_link(Runtime *runtime, Error *err);

/* What a bare name, or "package.name", means to this context's node. NULL when there is no such macro. */
MacroDef *macro_find(const Context *context, Str name);
/* What adapter.dispatch(name, namespace) picks; `namespace` may be NO_STR. NULL when there is no candidate. */
MacroDef *macro_dispatch(const Context *context, Str name, Str namespace);
/* The macro that builds nodes of this materialization, by dbt's order of preference; NULL when there is none. */
MacroDef *macro_for_materialization(const Context *context, Str materialization);
/* The macro that a project or package supplies for `name`, or for what it dispatches to; NULL when none does. */
const MacroDef *macro_override(const Context *context, Str name);
static inline bool macro_is_overridden(const Context *context, const char *name) {
    return macro_override(context, str_of(name));
}
/* Says once of each override that this built-in materialization will not call it. */
void macros_warn_of_bypassed(const Context *context, Str materialization);

/* The macro's compiled form, made on first use. Any thread may ask. */
MUST_USE bool macro_compiled(Runtime *runtime, MacroDef *macro, const Macro **out, Error *err);
/* The macro as a template's callable, or as the unit test overrides it. */
MUST_USE bool macro_callable(Context *context, MacroDef *macro, Value *out);
/* macro_dispatch, failing with the names that were tried. */
MUST_USE bool macro_require_dispatch(Context *context, Str name, Str namespace, MacroDef **out);
/* What a bare name means here, for a caller that has its hash. */
MacroDef *macro_named(const Context *context, Name name);
MacroDef *macro_of_package(const Context *context, const Package *package, Str name);
/* What `depends_on` lists for a bare name. As in dbt, any package's macro comes before a built-in one. */
MacroDef *macro_listed_for(const Context *context, Str name);
/* A package by the name that templates call it, "dbt" included; NULL when there is none. */
Package *macro_package(const Context *context, Str name);

MUST_USE bool macro_invoke(Context *context, MacroDef *macro, Args args, Value *out);
/* Calls the macro that `name` means here. With no macro of that bare name, it dispatches, so drip's own SQL needs only
 * default__NAME and ENGINE__NAME. `out` may be NULL. */
MUST_USE bool macro_call(Context *context, const char *name, Args args, Value *out);
/* The same, giving its trimmed text. */
MUST_USE bool macro_text(Context *context, const char *name, Args args, Str *out);
