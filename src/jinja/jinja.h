/* The template language. Knows nothing of dbt: a host supplies every global name. A compiled template is immutable,
 * so any thread may render it; a Render belongs to one thread. */
#pragma once
#include "value/object.h"

typedef struct Template Template;
typedef struct Macro Macro;

/* A stretch of a file, so that errors give the file's own lines. `text` must outlive what is compiled from it. */
typedef struct Source {
    Str path;
    Str text;
    int first_line; /* the line that `text` starts on; 0 means 1 */
    bool is_secret; /* it may hold a password, so errors quote none of it */
    bool is_hidden; /* it is not the user's, so errors point at the line that called it */
} Source;

/* A name as a template spells it, with its str_hash. */
typedef struct Name {
    Str text;
    uint64_t hash;
} Name;

/* Zero it, then set the host's fields. Nested renders and calls on the same Render are fine. */
struct Render {
    Arena *arena;
    Error *err;
    void *host;
    /* Finds a name that is no local. Leaving `out` UNDEFINED falls back on Jinja's globals, such as `range`. */
    bool (*resolve)(Render *render, Name name, Value *out);
    /* Optional: told of each host macro that is entered from outside any other, with the owner given to macro_value. */
    void (*on_macro)(Render *render, void *owner);
    /* An unknown name in a template's own text, not in a macro, survives any attribute, index or call. */
    bool lenient_undefined;

    /* The engine's own. */
    int depth; /* how many host macros are running */
    bool returning;
    Value returned;
};

/* False when `text` has no tag at all, so that rendering would give it back. */
bool jinja_has_tags(Str text);
/* Keeps a final line break, unlike stock Jinja, only when `text` has no tags. */
MUST_USE bool template_compile(Arena *arena, Source source, const Template **out, Error *err);
MUST_USE bool template_render(Render *render, const Template *template, Str *out);
/* dbt's native rendering: a lone expression keeps its type, and as_bool, as_number and as_native convert. A final
 * line break is dropped even from text with no tags. */
MUST_USE bool template_render_native(Render *render, const Template *template, Value *out);

/* Calls a macro, a builtin or a callable object. */
MUST_USE bool jinja_call(Render *render, Value callable, Args args, Value *out);
/* `value.name` as a template sees it: methods first, then items. */
MUST_USE bool jinja_attribute(Render *render, Value value, Str name, Value *out);
/* A member of one of Python's string enums: text, whose `value` is the same text. */
Value jinja_enum_member(Str text);
/* For the host's return(): `return jinja_return(render, value);` unwinds to the nearest macro call. */
bool jinja_return(Render *render, Value value);
/* `modules`: datetime, pytz, re and itertools. */
Value jinja_modules(Arena *arena);

/* One top-level `{% KIND name ... %}...{% endKIND %}` of a file: macro, test, data_test, materialization, snapshot or
 * docs. Text between blocks is dropped. */
typedef struct Block {
    Str kind, name;
    Source whole; /* with both tags */
    Source body;  /* between them */
} Block;
typedef VEC(Block) Blocks;
MUST_USE bool jinja_blocks(Arena *arena, Source file, Blocks *out, Error *err);
/* The same for one kind. Tags of the other kinds are plain text, as when documentation shows a macro. */
MUST_USE bool jinja_blocks_of_kind(Arena *arena, Source file, Str kind, Blocks *out, Error *err);

/* The name that a macro, test or materialization block defines, without compiling its body: "cents", "test_unique",
 * "materialization_table_default". */
Str block_macro_name(Arena *arena, const Block *block);
MUST_USE bool macro_compile(Arena *arena, const Block *block, const Macro **out, Error *err);
/* A callable value. `owner` comes back in Render.on_macro. */
Value macro_value(Arena *arena, const Macro *macro, void *owner);
/* A materialization's `supported_languages`; empty when not given. */
Strs macro_languages(const Macro *macro);
Strs macro_parameters(Arena *arena, const Macro *macro);

/* A call as written, for finding dependencies without running anything. */
typedef struct CallSite {
    Str owner, name; /* `owner.name(...)`, or `name(...)` with no owner */
    Args args;       /* each literal's value; UNDEFINED for anything computed */
} CallSite;
typedef VEC(CallSite) CallSites;
CallSites macro_call_sites(Arena *arena, const Macro *macro);
CallSites template_call_sites(Arena *arena, const Template *template);
