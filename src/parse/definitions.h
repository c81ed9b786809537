/* Macros and docs blocks: what nodes can call on. */
#pragma once
#include "parse/parser.h"

/* Each fills the file from its text. */
MUST_USE bool macros_read(const Task *task, File *file);
MUST_USE bool docs_read(const Task *task, File *file);
/* Moves every file's macros and docs blocks into the manifest, and adds the built-in macros. */
MUST_USE bool definitions_register(Parser *parser);
/* Applies an entry of a `macros:` section. */
MUST_USE bool macro_describe(const Task *task, const Property *property);
/* A macro's parameters, as the `arguments` of its manifest entry. */
Value arguments_defined(Arena *arena, const Macro *macro);
/* Warns where the two lists of arguments disagree, and of unknown types. */
MUST_USE bool arguments_check(const Task *task, Str macro, List described, List defined);

/* A description with its doc() calls filled in. The ids of those blocks are added to `doc_blocks`, unless it is NULL.
 */
MUST_USE bool description_render(const Task *task, Str written, Str *out, List *doc_blocks);
/* The same in place, for the "description" of a mapping in the manifest's form. */
MUST_USE bool description_render_in(const Task *task, Dict *owner);
/* Sets a node's description and, where the manifest has them, its doc_blocks. */
MUST_USE bool description_set(const Task *task, Node *node, Value written);
