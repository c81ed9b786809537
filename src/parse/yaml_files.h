/* Reading a project's YAML files, and rendering the templates in their values. */
#pragma once
#include "context/context.h"

/* dbt trims all its YAML files but profiles.yml, which forgives an indented first line and shows in a final block of
 * text. Line numbers are kept. */
Str yaml_trimmed(Arena *arena, Str text);

/* Repeated keys get a warning only in the files that the user can mend, and only on their first reading. */
typedef enum Repeats { REPEATS_IGNORED, REPEATS_WARNED } Repeats;
/* A YAML file that holds a mapping. An empty file gives an empty one. `path` names it in errors. */
MUST_USE bool yaml_mapping(Arena *arena, Str text, Str path, Repeats repeats, Dict **out, Error *err);
MUST_USE bool yaml_read_mapping(Arena *arena, Str path, Repeats repeats, Dict **out, Error *err);

/* Says whether the value that `keys` lead to waits to be rendered later. A place in a list counts as an empty key. */
typedef bool Waits(Strs keys);
/* `value` with its strings rendered into `arena`. Parts that hold no template are shared, not copied. The caller
 * places a failure. */
MUST_USE bool yaml_render(Context *context, Arena *arena, Value value, Waits *waits, Value *out);
bool is_hook_key(Str key);
