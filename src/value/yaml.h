/* YAML 1.1 in and out, as PyYAML's safe loader and dumper have it. Any thread may call it. */
#pragma once
#include "value/value.h"

/* An empty document is none. Errors give `path`, line and column but never an excerpt, which could hold a password. */
MUST_USE bool yaml_parse(Arena *arena, Str text, Str path, Value *out, Error *err);
/* The same for a file of the user's, with a warning of each repeated key, since only its last value is kept. */
MUST_USE bool yaml_parse_file(Arena *arena, Str text, Str path, Value *out, Error *err);
/* Where `trail` leads. Each word is looked for within what the one before it found: a key (with or without a leading
 * '+'), an entry's `name` or an item of a list. A word that is not there is passed over. Gives no excerpt. */
Place yaml_place(Str text, Str path, Strs trail);
/* False when `value` holds something that YAML cannot. */
bool buf_yaml(Buf *out, Value value, bool sort_keys);
