#include "manifest/manifest.h"
#include "value/number.h"

static const struct {
    const char *name, *section;
} kinds[] = {
    [NODE_MODEL] = {"model", "nodes"},
    [NODE_SEED] = {"seed", "nodes"},
    [NODE_SNAPSHOT] = {"snapshot", "nodes"},
    [NODE_TEST] = {"test", "nodes"},
    [NODE_ANALYSIS] = {"analysis", "nodes"},
    [NODE_OPERATION] = {"operation", "nodes"},
    [NODE_SQL_OPERATION] = {"sql_operation", "nodes"},
    [NODE_FUNCTION] = {"function", "functions"},
    [NODE_SOURCE] = {"source", "sources"},
    [NODE_UNIT_TEST] = {"unit_test", "unit_tests"},
    [NODE_EXPOSURE] = {"exposure", "exposures"},
    [NODE_METRIC] = {"metric", "metrics"},
    [NODE_SEMANTIC_MODEL] = {"semantic_model", "semantic_models"},
    [NODE_SAVED_QUERY] = {"saved_query", "saved_queries"},
    [NODE_GROUP] = {"group", "groups"},
};

const char *node_kind_name(NodeKind kind) { return kinds[kind].name; }
const char *node_kind_section(NodeKind kind) { return kinds[kind].section; }

bool node_kind_named(Str name, NodeKind *out) {
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (str_is(name, kinds[kind].name)) {
            *out = (NodeKind)kind;
            return true;
        }
    }
    return false;
}

Str node_materialization(const Node *node) { return dict_get_str(node->config, "materialized"); }

Str node_group(const Node *node) {
    return str_or(dict_get_str(node->fields, "group"), dict_get_str(node->config, "group"));
}

bool node_is_ephemeral(const Node *node) {
    return node->kind == NODE_MODEL && str_is(node_materialization(node), "ephemeral");
}

/* A model's materialization less any prefix that federates it: "table" for f_table or federated_table. */
static Str built_as(const Node *node) {
    Str whole = node->kind == NODE_MODEL ? node_materialization(node) : NO_STR, prefix, rest;
    bool is_federated = str_cut(whole, S("_"), &prefix, &rest) &&
                        (str_is(prefix, "f") || str_is(prefix, "federated") || str_is(prefix, "federation"));
    return is_federated ? rest : whole;
}

bool node_is_table(const Node *node) { return str_is(built_as(node), "table"); }
bool node_is_incremental(const Node *node) { return str_is(built_as(node), "incremental"); }

bool node_is_federated(const Node *node) {
    return (node_is_table(node) || node_is_incremental(node)) && !str_eq(built_as(node), node_materialization(node));
}

bool node_is_microbatch(const Node *node) {
    return node_is_incremental(node) && !node_is_federated(node) &&
           str_is(dict_get_str(node->config, "incremental_strategy"), "microbatch");
}

Manifest *manifest_new(Arena *arena) {
    Manifest *manifest = NEW(arena, Manifest);
    *manifest = (Manifest){
        .arena = arena, .docs = dict_new(arena), .selectors = dict_new(arena), .by_id = {arena}, .by_name = {arena}};
    return manifest;
}

void manifest_add(Manifest *manifest, Node *node) {
    node->index = manifest->nodes.len;
    VEC_PUSH(manifest->arena, &manifest->nodes, node);
    map_put(&manifest->by_id, node->unique_id, node);
    if (node->kind == NODE_TEST)
        return;
    Nodes *namesakes = map_get(&manifest->by_name, node->name);
    if (!namesakes) {
        namesakes = NEW(manifest->arena, Nodes);
        map_put(&manifest->by_name, node->name, namesakes);
    }
    VEC_PUSH(manifest->arena, namesakes, node);
}

void manifest_link(Manifest *manifest, Node *parent, Node *child) {
    /* A child's inputs are linked one after another, so a repeat shows at the end of the parent's list. */
    if (parent->children.len && parent->children.items[parent->children.len - 1] == child)
        return;
    VEC_PUSH(manifest->arena, &child->parents, parent);
    VEC_PUSH(manifest->arena, &parent->children, child);
}

Node *manifest_node(const Manifest *manifest, Str unique_id) { return map_get(&manifest->by_id, unique_id); }

Nodes manifest_named(const Manifest *manifest, Str name) {
    Nodes *namesakes = map_get(&manifest->by_name, name);
    return namesakes ? *namesakes : (Nodes){0};
}

int version_compare(Value a, Value b) {
    Arena *scratch = arena_new();
    Str first = value_text(scratch, a), second = value_text(scratch, b);
    double x, y;
    int order = float_parse(first, &x) && float_parse(second, &y) ? (x > y) - (x < y) : str_compare(first, second);
    arena_free(scratch);
    return order;
}

/* Versions are the same when they print the same, so 2 is '2'. */
static bool same_version(Value a, Value b) {
    if (a.type == b.type)
        return value_equal(a, b);
    Arena *scratch = arena_new();
    bool same = str_eq(value_text(scratch, a), value_text(scratch, b));
    arena_free(scratch);
    return same;
}

bool ref_matches(Ref ref, NodeKind kind, const Node *node) {
    bool is_refable = node->kind == NODE_MODEL || node->kind == NODE_SEED || node->kind == NODE_SNAPSHOT;
    if (!(kind == NODE_MODEL ? is_refable : node->kind == kind) || !str_eq(ref.name, node->name))
        return false;
    if (kind == NODE_SOURCE)
        return str_eq(ref.package, node->source_name);
    if (ref.package.len && !str_eq(ref.package, node->package->name))
        return false;
    if (!value_is_set(node->version))
        return !value_truthy(ref.version);
    return same_version(node->version, value_is_set(ref.version) ? ref.version : node->latest_version);
}

static int package_rank(const Manifest *manifest, const Package *from, const Package *package) {
    if (package == from)
        return manifest->own_package_first ? 3 : 1;
    return package->is_root ? 2 : 0;
}

Node *manifest_find(const Manifest *manifest, const Package *from, NodeKind kind, Ref ref) {
    Nodes namesakes = manifest_named(manifest, ref.name);
    Node *best = NULL;
    int best_rank = -1;
    EACH (node, namesakes) {
        int rank = package_rank(manifest, from, (*node)->package);
        /* Of a package's namesakes the last wins, as in dbt: a seed, then a snapshot, then a model. */
        bool is_better = rank > best_rank || (best && best->package == (*node)->package);
        if (is_better && ref_matches(ref, kind, *node)) {
            best = *node;
            best_rank = rank;
        }
    }
    return best;
}

Node *manifest_find_ref(const Manifest *manifest, const Package *from, Ref ref) {
    return manifest_find(manifest, from, NODE_MODEL, ref);
}

Node *manifest_find_source(const Manifest *manifest, const Package *from, Ref source) {
    return manifest_find(manifest, from, NODE_SOURCE, source);
}

Package *manifest_package(const Manifest *manifest, Str name) {
    EACH (package, manifest->packages)
        if (str_eq((*package)->name, name))
            return *package;
    return manifest->builtins && str_eq(manifest->builtins->name, name) ? manifest->builtins : NULL;
}
