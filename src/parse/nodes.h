/* Nodes with code of their own: made from files, rendered once to learn their inputs, then configured and named. */
#pragma once
#include "parse/parser.h"

Str unique_id_of(Arena *arena, const char *kind, const Package *package, Str name);
/* A node of the task's package, defined in `file`, with the usual id and path. */
Node *node_new(const Task *task, NodeKind kind, const File *file, Str name);
Str patch_path_of(Arena *arena, const Property *property);
void node_set_field(const Task *task, Node *node, const char *key, Value value);
/* Sets every entry of a shaped mapping as a field. */
void node_set_fields(const Task *task, Node *node, const Dict *fields);
static inline bool node_is_enabled(const Node *node) { return dict_get_bool(node->config, "enabled", true); }
/* Adds the ref(), source(), metric() or function() that `call` spells to the node's inputs, without rendering. */
MUST_USE bool node_add_input(const Task *task, Node *node, Str call);
/* The same for any number of calls, which it counts. */
MUST_USE bool node_add_inputs(const Task *task, Node *node, Str calls, size_t *count);
void node_add_inputs_of(const Task *task, Node *node, const Node *other);

/* Fills the file's drafts from its text. */
MUST_USE bool drafts_read(const Task *task, File *file);
MUST_USE bool draft_yaml_snapshot(const Task *task, const Property *property);
/* Adds the project's on-run-start and on-run-end hooks to the parser's drafts. */
MUST_USE bool draft_project_hooks(const Task *task);

/* The first pass: finds the node's inputs and config() calls. Adds the calls to the draft's. */
MUST_USE bool draft_render(const Task *task, Draft *draft);
/* Settles the config and the names, and finds the inputs of hooks. */
MUST_USE bool draft_configure(const Task *task, const Draft *draft, const Dict *described);

/* Chooses the project's generate_schema_name and its kin. */
void naming_prepare(Parser *parser, Project *project);
/* Sets database, schema and alias from the node's config. */
MUST_USE bool naming_apply(const Task *task, Node *node, Output *output);
/* Names the view that points at `model`, a latest version. */
MUST_USE bool naming_apply_to_pointer(const Task *task, const Node *model, Str configured, Node *view);
void naming_set_relation(const Task *task, Node *node, Output *output);

/* The dbt.ref, dbt.source and dbt.config calls of a Python model, as a template that makes the same calls. */
MUST_USE bool python_calls_as_template(Arena *arena, Str code, Str *out, Error *err);
