/* A node's config: the layers from dbt_project.yml, properties files and config() calls, merged in dbt's order. */
#pragma once
#include "parse/parser.h"
#include "parse/shape.h"

/* The keys, defaults and merge rules of a kind's config. */
const Rule *config_shape(NodeKind kind);
extern const Rule docs_shape[], freshness_shape[], quoting_shape[], column_constraint_shape[], model_constraint_shape[];
/* The kind's section of dbt_project.yml; NULL when it has none. */
const char *config_section_name(NodeKind kind);

/* Merges each folder of every dbt_project.yml once, for all the nodes under it. */
MUST_USE bool config_prepare(Parser *parser);
/* Only what some layer sets, unchecked. `described` and `calls` may be NULL. */
Dict *config_merge(const Task *task, Arena *arena, const Node *node, const Dict *described, const List *calls);
/* Sets the node's `config` to that, checked and with its defaults. */
MUST_USE bool config_complete(const Task *task, Arena *arena, Node *node, const Dict *merged);
/* Sets the node's `config` and `unrendered_config`, and adds the configured tags to its own. */
MUST_USE bool config_resolve(const Task *task, Node *node, const Dict *described, const List *calls);
/* Finds the deepest folder of the package's dbt_project.yml that sets `key` for the node, and the keys that lead there.
 */
bool config_find_setting(Arena *arena, const Package *package, const Node *node, Str key, Strs *trail);
/* Warns of the root project's config paths that no node lies under. */
MUST_USE bool config_warn_unused(Parser *parser);
/* `written` with this engine's words for `database` and `schema`, such as `project` and `dataset`, put into dbt's. */
Dict *config_translate(const Task *task, Dict *written);
