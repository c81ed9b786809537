/* Saying where a failure lies. The keys round a bad value are noted on the way out, and whoever knows the file then
 * looks their line up, so a sound project pays nothing for places. Every bool function gives false. */
#pragma once
#include "manifest/manifest.h"

/* Notes that the failure lies under `key`: a key, an entry's name or an item of a list. The innermost comes first. */
bool blame_key(Error *err, Str key);
#define refuse_key(err, key, ...) (error_set(err, ERROR_PARSING, __VA_ARGS__), blame_key(err, (Str){key, strlen(key)}))
/* For a failure in a string of a file: its line was counted within the string, and would mislead. */
void forget_place(Error *err);
/* The same, but a place in another file, such as that of a macro, is kept. */
void forget_place_in(Error *err, Str path);

/* Places the failure in a YAML file, at the keys that were noted. */
bool blame_yaml(Error *err, Str path);
/* Places it where the noted key is set for the node: its code, its properties or dbt_project.yml. Failing that, where
 * its code says `word`, which may be NO_STR, or else where the node is defined. */
bool blame_node(Error *err, const Manifest *manifest, const Node *node, Str word);
/* "path:line" of a key in a YAML file, for a warning. */
Str yaml_line_of(Arena *arena, Str path, Strs trail);

/* The path of a package's file as a person would type it in the project folder. */
Str shown_path(Arena *arena, const Manifest *manifest, const Package *package, Str path);
