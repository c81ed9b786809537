/* The parsed project: packages, nodes, macros and the graph. Plain data in one arena. */
#pragma once
#include "base/map.h"
#include "jinja/jinja.h"

typedef struct Package {
    Str name;
    Str root;       /* absolute */
    Dict *settings; /* dbt_project.yml, rendered but for hooks, vars and query-comment */
    Dict *unrendered_settings;
    Dict *vars; /* what var() sees from this package's nodes, the command line aside */
    Map macros; /* name to MacroDef */
    bool is_root, is_builtin;
} Package;
typedef VEC(Package *) Packages;

typedef struct MacroDef MacroDef;
typedef VEC(MacroDef *) MacroDefs;
struct MacroDef {
    Str name, unique_id;
    Package *package;
    Str path; /* relative to the package */
    Block block;
    const Macro *_Atomic compiled; /* built-in macros are compiled on first use: see context/macros.h */
    const Builtin *native;         /* instead of a block, for a built-in written in C */
    MacroDefs depends_on;
    Dict *patch; /* what a properties file says of it, in the manifest's form, or NULL */
};

typedef enum NodeKind {
    NODE_MODEL,
    NODE_SEED,
    NODE_SNAPSHOT,
    NODE_TEST,
    NODE_ANALYSIS,
    NODE_OPERATION,     /* an on-run-start or on-run-end hook */
    NODE_SQL_OPERATION, /* the text of --inline */
    NODE_FUNCTION,
    NODE_SOURCE,
    NODE_UNIT_TEST,
    NODE_EXPOSURE,
    NODE_METRIC,
    NODE_SEMANTIC_MODEL,
    NODE_SAVED_QUERY,
    NODE_GROUP,
} NodeKind;

/* A ref(), source(), function() or metric() as written. For a source, `package` holds the source's name. */
typedef struct Ref {
    Str package, name;
    Value version;
} Ref;
typedef VEC(Ref) Refs;

/* Starts what `unrendered_config` holds for a computed argument of config(), under `compares_unrendered`. */
#define UNRENDERED_ARGUMENT "Keyword(key="

typedef struct Node Node;
typedef VEC(Node *) Nodes;
struct Node {
    NodeKind kind;
    size_t index; /* in Manifest.nodes */
    Str unique_id, name;
    Package *package;
    Str path, original_file_path, patch_path;
    Strs fqn, tags;
    Str database, schema, alias; /* a source's identifier is its alias */
    Str relation_name;           /* NO_STR for a node that makes no relation */
    Str source_name;
    Str description;
    Value version, latest_version;
    Str raw_code, checksum;
    int first_line; /* the line of its file that raw_code starts on; 0 means 1 */
    bool is_python;
    const Template *template; /* of raw_code; NULL when it has not been compiled */
    Dict *config;             /* merged, with every default, under the manifest's keys ("pre-hook") */
    Dict *unrendered_config;
    Dict *columns;       /* name to column, in the manifest's form; may be NULL */
    Dict *test_metadata; /* a generic test's name, namespace and kwargs; else NULL */
    /* Every other field of the node's manifest entry, in the manifest's form: "constraints", "quoting", "freshness",
     * "column_name", "attached_node", "given", "expect"... One that has its default value may be absent. */
    Dict *fields;
    Refs refs, sources, functions, metrics;
    MacroDefs macros;
    Nodes parents, children;
    Nodes companions; /* built after it, and in no list: a function's overloads, or a latest version's pointer view */
    const Node *deferred; /* its twin in the --defer state, or NULL */

    /* Filled when the node is compiled. */
    Str compiled_code, compiled_path, build_path;
    Str own_sql; /* an ephemeral model's, with nothing spliced in */
    Nodes ctes;  /* the ephemeral models spliced into compiled_code */
};

typedef struct Manifest {
    Arena *arena;
    Package *root;
    Packages packages; /* the root first; the built-in ones are in `builtins` */
    Package *builtins; /* "dbt" */
    Nodes nodes;       /* every enabled node of every kind */
    Nodes disabled;
    Nodes orphans; /* tests of something disabled or missing: manifest.json and `graph` list them, but none runs */
    MacroDefs macros;
    Dict *docs;               /* unique id to its manifest entry */
    Dict *selectors;          /* selectors.yml: name to its entry */
    bool own_package_first;   /* ref() tries the asking package before the root project */
    bool compares_unrendered; /* state:modified looks at more templates, and not at what they gave */
    Map by_id;
    Map by_name; /* private to the finders below */
} Manifest;

const char *node_kind_name(NodeKind kind);    /* "model", "unit_test" */
const char *node_kind_section(NodeKind kind); /* its part of manifest.json: "nodes", "unit_tests" */
/* False when no kind has that name. */
bool node_kind_named(Str name, NodeKind *out);
Str node_materialization(const Node *node);
Str node_group(const Node *node); /* a generic test is in the group of what it tests; NO_STR for none */
bool node_is_ephemeral(const Node *node);
/* Each of these two also holds for the federated kind: f_table, f_incremental and their longer spellings. */
bool node_is_table(const Node *node);
bool node_is_incremental(const Node *node);
bool node_is_federated(const Node *node);
bool node_is_microbatch(const Node *node);
/* Orders two versions of a model: as numbers when both read as one, else as text. */
int version_compare(Value a, Value b);

Manifest *manifest_new(Arena *arena);
/* Adds an enabled node, whose id and name are final. */
void manifest_add(Manifest *manifest, Node *node);
/* Makes `parent` an input of `child`, once. */
void manifest_link(Manifest *manifest, Node *parent, Node *child);
/* The nodes of that name, of any kind but tests. */
Nodes manifest_named(const Manifest *manifest, Str name);
/* Whether `ref` could mean `node`. NODE_MODEL stands for all that ref() reaches: models, seeds and snapshots. */
bool ref_matches(Ref ref, NodeKind kind, const Node *node);
/* Each gives NULL when there is none. `from` is the package of the node that asks. */
Node *manifest_node(const Manifest *manifest, Str unique_id);
Node *manifest_find(const Manifest *manifest, const Package *from, NodeKind kind, Ref ref);
Node *manifest_find_ref(const Manifest *manifest, const Package *from, Ref ref);
Node *manifest_find_source(const Manifest *manifest, const Package *from, Ref source);
Package *manifest_package(const Manifest *manifest, Str name);

/* The node as manifest.json, `model` and `graph` have it. Shares the node's config and columns. */
Dict *node_to_dict(Arena *arena, const Node *node);
/* The same as JSON text, without building the dict. `arena` holds only temporaries. */
void buf_node_json(Buf *out, Arena *arena, const Node *node);
Dict *macro_to_dict(Arena *arena, const MacroDef *macro);
/* `metadata` is the artifact's header, less the schema version. Masks secrets and replaces the file atomically. */
MUST_USE bool manifest_write(const Manifest *manifest, Dict *metadata, Str path, Error *err);
/* A manifest.json by drip or dbt, for --state: nodes and macros with their fields, but nothing that can be rendered. */
MUST_USE bool manifest_read(Arena *arena, Str path, Manifest **out, Error *err);
