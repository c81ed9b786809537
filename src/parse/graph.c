#include "parse/graph.h"
#include "base/log.h"
#include "base/suggest.h"
#include "parse/nodes.h"
#include "parse/semantic.h"
#include "parse/shape.h"

typedef struct Inputs {
    NodeKind kind;
    Refs refs;
} Inputs;
enum { INPUT_KINDS = 4 };

static void inputs_of(const Node *node, Inputs out[INPUT_KINDS]) {
    out[0] = (Inputs){NODE_SOURCE, node->sources};
    out[1] = (Inputs){NODE_MODEL, node->refs};
    out[2] = (Inputs){NODE_METRIC, node->metrics};
    out[3] = (Inputs){NODE_FUNCTION, node->functions};
}

static Str path_of(const Parser *parser, const Node *node) {
    return shown_path(parser->arena, parser->manifest, node->package, node->original_file_path);
}

bool graph_add(Parser *parser, Node *node) {
    if (!node_is_enabled(node)) {
        VEC_PUSH(parser->arena, &parser->manifest->disabled, node);
        manifest_add(parser->shelf, node);
        return true;
    }
    const Node *twin = manifest_node(parser->manifest, node->unique_id);
    if (twin) {
        error_set(parser->err, ERROR_COMPILATION, "Two %ss are named '%.*s', in %.*s and %.*s; %s",
                  node_kind_name(node->kind), STR_ARG(node->name), STR_ARG(path_of(parser, twin)),
                  STR_ARG(path_of(parser, node)),
                  node->test_metadata ? "remove one, or give it a `name`" : "rename or disable one");
        return blame_node(parser->err, parser->manifest, node, NO_STR);
    }
    manifest_add(parser->manifest, node);
    return true;
}

static Str spelling_of(Arena *arena, NodeKind kind, Ref ref) {
    Buf text = {arena};
    buf_format(&text, "%s(", kind == NODE_MODEL ? "ref" : node_kind_name(kind));
    if (ref.package.len)
        buf_format(&text, "'%.*s', ", STR_ARG(ref.package));
    buf_format(&text, "'%.*s'", STR_ARG(ref.name));
    if (value_is_set(ref.version))
        buf_format(&text, ", v=%.*s", STR_ARG(value_text(arena, ref.version)));
    buf_char(&text, ')');
    return buf_str(&text);
}

static bool is_shelved(const Parser *parser, const Node *node, NodeKind kind, Ref ref) {
    return manifest_find(parser->shelf, node->package, kind, ref);
}

static Str nearest_name(const Parser *parser, NodeKind kind, Ref ref) {
    Strs names = {0}, owners = {0};
    EACH (each, parser->manifest->nodes) {
        const Node *node = *each;
        Ref any = {kind == NODE_SOURCE ? node->source_name : NO_STR, node->name, node->version};
        if (!ref_matches(any, kind, node))
            continue;
        Str owner = kind == NODE_SOURCE ? node->source_name : node->package->name;
        if (!ref.package.len || str_eq(ref.package, owner))
            VEC_PUSH(parser->arena, &names, node->name);
        else if (str_eq(node->name, ref.name))
            VEC_PUSH(parser->arena, &owners, owner);
    }
    if (strs_contain(names, ref.name))
        return S("; it has no such version");
    return str_or(suggestion(parser->arena, ref.name, names), suggestion(parser->arena, ref.package, owners));
}

static bool refuse_missing(Parser *parser, const Node *node, NodeKind kind, Ref ref) {
    Str call = spelling_of(parser->arena, kind, ref);
    if (is_shelved(parser, node, kind, ref))
        error_set(parser->err, ERROR_COMPILATION,
                  "%.*s depends on %s, which is disabled; enable it, or disable '%.*s' too", STR_ARG(node->unique_id),
                  call.ptr, STR_ARG(node->name));
    else
        error_set(parser->err, ERROR_COMPILATION, "%.*s depends on %s, which was not found%.*s",
                  STR_ARG(node->unique_id), call.ptr, STR_ARG(nearest_name(parser, kind, ref)));
    return blame_node(parser->err, parser->manifest, node, ref.name);
}

static bool check_unambiguous(Parser *parser, const Node *node, Ref ref, const Node *found) {
    if (ref.package.len || found->package == node->package)
        return true;
    if (found->package->is_root)
        return parser->manifest->own_package_first ||
               log_warning(parser->err, "PackageNodeDependsOnRootProjectNode",
                           "ref('%.*s') in %.*s means the root project's %.*s; to look in its own package first, set "
                           "the flag require_ref_searches_node_package_before_root",
                           STR_ARG(ref.name), STR_ARG(node->unique_id), STR_ARG(found->unique_id));
    Nodes namesakes = manifest_named(parser->manifest, ref.name);
    EACH (other, namesakes)
        if ((*other)->package != found->package && ref_matches(ref, NODE_MODEL, *other))
            return fail_as(parser->err, ERROR_COMPILATION, "ref('%.*s') could mean %.*s or %.*s; name the package too",
                           STR_ARG(ref.name), STR_ARG(found->unique_id), STR_ARG((*other)->unique_id));
    return true;
}

static bool check_access(Parser *parser, const Node *node, const Node *model) {
    Str access = dict_get_str(model->fields, "access");
    if (model->kind != NODE_MODEL || node->kind == NODE_SQL_OPERATION || str_is(access, "public"))
        return true;
    if (node->package != model->package && dict_get_bool(model->package->settings, "restrict-access", false))
        return fail_as(parser->err, ERROR_PARSING, "%.*s may not read %.*s, which is %.*s to the package '%.*s'",
                       STR_ARG(node->unique_id), STR_ARG(model->unique_id), STR_ARG(access),
                       STR_ARG(model->package->name));
    if (str_is(access, "private") && !(node_group(node).len && str_eq(node_group(node), node_group(model))))
        return fail_as(parser->err, ERROR_PARSING, "%.*s may not read %.*s, which is private to the group '%.*s'",
                       STR_ARG(node->unique_id), STR_ARG(model->unique_id), STR_ARG(node_group(model)));
    return true;
}

bool graph_link_node(Parser *parser, Node *node) {
    Inputs inputs[INPUT_KINDS];
    inputs_of(node, inputs);
    for (const Inputs *each = inputs; each < inputs + INPUT_KINDS; each++) {
        EACH (ref, each->refs) {
            Node *parent = manifest_find(parser->manifest, node->package, each->kind, *ref);
            if (!parent)
                return refuse_missing(parser, node, each->kind, *ref);
            if (each->kind == NODE_MODEL &&
                !(check_unambiguous(parser, node, *ref, parent) && check_access(parser, node, parent)))
                return blame_node(parser->err, parser->manifest, node, ref->name);
            manifest_link(parser->manifest, parent, node);
        }
    }
    return true;
}

static bool nodes_contain(Nodes nodes, const Node *node) {
    EACH (each, nodes)
        if (*each == node)
            return true;
    return false;
}

/* A test whose input is gone is set aside, with a warning unless the input was disabled on purpose. */
static bool add_test(Parser *parser, Node *test) {
    Inputs inputs[INPUT_KINDS];
    inputs_of(test, inputs);
    Nodes found = {0};
    bool is_orphan = false;
    for (const Inputs *each = inputs; node_is_enabled(test) && each < inputs + INPUT_KINDS; each++) {
        EACH (ref, each->refs) {
            Node *parent = manifest_find(parser->manifest, test->package, each->kind, *ref);
            is_orphan = is_orphan || !parent;
            if (parent && !nodes_contain(found, parent))
                VEC_PUSH(parser->arena, &found, parent);
            if (!parent && !is_shelved(parser, test, each->kind, *ref))
                TRY(log_warning(parser->err, "NodeNotFoundOrDisabled",
                                "The test %.*s (%.*s) will not run: %s was not found", STR_ARG(test->name),
                                STR_ARG(path_of(parser, test)), spelling_of(parser->arena, each->kind, *ref).ptr));
        }
    }
    if (!is_orphan)
        return graph_add(parser, test);
    dict_set(test->config, "enabled", value_bool(false));
    test->parents = found;
    VEC_PUSH(parser->arena, &parser->manifest->orphans, test);
    return true;
}

bool graph_build(Parser *parser) {
    Nodes all = {0};
    EACH (draft, parser->drafts)
        VEC_PUSH(parser->arena, &all, (*draft)->node);
    EACH (property, parser->properties)
        EACH (node, (*property)->nodes)
            VEC_PUSH(parser->arena, &all, *node);
    EACH (node, all)
        if ((*node)->kind != NODE_TEST && (*node)->kind != NODE_UNIT_TEST)
            TRY(graph_add(parser, *node));
    EACH (node, all)
        if ((*node)->kind == NODE_TEST || (*node)->kind == NODE_UNIT_TEST)
            TRY((*node)->kind == NODE_TEST ? add_test(parser, *node) : unit_test_add(parser, *node));
    EACH (node, parser->manifest->nodes)
        TRY(graph_link_node(parser, *node));
    infer_primary_keys(parser);
    return companions_add(parser) && semantics_link(parser);
}
