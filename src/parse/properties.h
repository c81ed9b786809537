/* Properties files: their entries, what those say of other nodes, and the nodes that they define. */
#pragma once
#include "parse/parser.h"
#include "parse/shape.h"

/* Fills the file's properties, rendered but for what waits, and the drafts of its YAML snapshots. */
MUST_USE bool properties_read(const Task *task, File *file);
/* Gives each draft the entry that describes it, and each source its override. Follows the first pass. */
MUST_USE bool properties_bind(Parser *parser);
/* Configures a draft, with all that its entry says of it. */
MUST_USE bool draft_finish(Task *task, Draft *draft);
/* Puts templates back into the `unrendered_config` of a draft that has been configured. */
MUST_USE bool unrendered_restore(const Task *task, const Draft *draft);
/* Fills the property's nodes. Follows draft_finish. */
MUST_USE bool property_define(const Task *task, Property *property);
const char *section_name(Section section);
/* Places a failure in the entry, and gives false. */
bool blame_property(const Task *task, const Property *property);
/* The list under `key`, each of whose items must be a mapping that has `label`. Empty when there is none. */
MUST_USE bool entries_under(const Task *task, const Dict *owner, const char *key, const char *label, List *out);
/* The entry's `config`; fails unless it is absent or a mapping. */
MUST_USE bool property_config(const Task *task, const Dict *entry, Dict **out);

/* The `versions` of a model's entry, checked; and the one that a plain ref() means. */
MUST_USE bool versions_read(const Task *task, const Property *property, List *out, Value *latest);
/* The columns as written that one version has. `version` may be NULL. */
MUST_USE bool version_columns(const Task *task, const Property *property, const Dict *version, List *out);
/* Sets the node's columns from those written. */
MUST_USE bool columns_set(const Task *task, Node *node, List written);
/* A column's or a table's tags, from beside its name and from its `config`. */
Strs tags_of(Arena *arena, const Dict *entry);
/* Sets what only a model has: constraints, the contract's checksum, a deprecation date and a time spine. */
MUST_USE bool model_describe(const Task *task, const Draft *draft);

MUST_USE bool function_describe(const Task *task, const Draft *draft);
/* Makes the files that hold a function's overloads part of it, and no nodes of their own. Serial. */
MUST_USE bool function_absorb_overloads(const Task *task, const Draft *draft);

/* What generic tests are about. */
typedef struct Subject {
    Str name; /* "orders", "orders_v2" or "raw_orders" */
    Ref ref;  /* to the model, or to the source's table */
    bool is_source;
    const Node *node; /* NULL for a source, or when there is no such model */
    Strs tags;
    bool quotes_columns;
} Subject;
/* Adds the tests of each column, then those under `owner`'s own `data_tests`, to the property's nodes. */
MUST_USE bool generic_tests_define(const Task *task, Property *property, const Subject *subject, List columns,
                                   const Dict *owner);

MUST_USE bool source_define(const Task *task, Property *property);
MUST_USE bool exposure_define(const Task *task, Property *property);
MUST_USE bool group_define(const Task *task, Property *property);
MUST_USE bool unit_test_define(const Task *task, Property *property);
/* A node that only YAML defines, configured, described and added to the property's nodes. */
MUST_USE bool property_add_node(const Task *task, Property *property, NodeKind kind, const Dict *entry, Node **out);
