/* From a tree of criteria to the chosen nodes. */
#include "base/log.h"
#include "manifest/select/spec.h"

static Nodes members(const Search *search, NodeSet set) {
    return node_set_members(search->arena, search->manifest, set);
}

static NodeSet reach(const Search *search, NodeSet set, Direction direction, size_t depth) {
    return node_set_reach(search->arena, search->manifest, set, direction, depth);
}

static bool parents_within(const Node *test, NodeSet set, bool sources_count) {
    EACH (parent, test->parents)
        TRY(node_set_has(set, *parent) || (sources_count && (*parent)->kind == NODE_SOURCE));
    return true;
}

/* The nodes that a test may read, if it is to run along with `chosen`. */
static NodeSet readable(const Search *search, NodeSet chosen, Indirect indirect) {
    return indirect == INDIRECT_BUILDABLE ? reach(search, chosen, TO_PARENTS, ANY_DEPTH) : chosen;
}

static void add_tests(const Search *search, Spec *spec) {
    NodeSet available = readable(search, spec->chosen, spec->indirect);
    Nodes tested = members(search, spec->chosen);
    EACH (node, tested) {
        EACH (child, (*node)->children) {
            if (((*child)->kind != NODE_TEST && (*child)->kind != NODE_UNIT_TEST) ||
                node_set_has(spec->possible, *child))
                continue;
            node_set_add(spec->possible, *child);
            if (spec->indirect == INDIRECT_EAGER ||
                parents_within(*child, available, spec->indirect == INDIRECT_BUILDABLE))
                node_set_add(spec->chosen, *child);
        }
    }
}

static bool evaluate(Search *search, Spec *spec);

static bool evaluate_criterion(Search *search, Spec *spec) {
    NodeSet found = node_set_new(search->arena, search->manifest);
    TRY(spec->named ? evaluate(search, spec->named) : method_search(search, &spec->criterion, found));
    found = spec->named ? spec->named->chosen : found;
    spec->chosen = node_set_copy(search->arena, found);
    if (spec->with_childrens_parents)
        spec->chosen = reach(search, reach(search, found, TO_CHILDREN, ANY_DEPTH), TO_PARENTS, ANY_DEPTH);
    if (spec->parents_depth)
        node_set_combine(spec->chosen, SET_UNION, reach(search, found, TO_PARENTS, spec->parents_depth));
    if (spec->children_depth)
        node_set_combine(spec->chosen, SET_UNION, reach(search, found, TO_CHILDREN, spec->children_depth));
    spec->possible = node_set_copy(search->arena, spec->chosen);
    if (spec->indirect != INDIRECT_EMPTY)
        add_tests(search, spec);
    return true;
}

/* Several criteria together may have chosen all the parents of a test that each alone left waiting. */
static void admit_waiting_tests(const Search *search, const Spec *spec) {
    NodeSet available = readable(search, spec->chosen, spec->indirect);
    Nodes candidates = members(search, spec->possible);
    EACH (node, candidates)
        if ((*node)->kind == NODE_TEST && parents_within(*node, available, false))
            node_set_add(spec->chosen, *node);
}

static bool is_empty(NodeSet set) {
    for (size_t i = 0; i < set.word_count; i++)
        TRY(!set.words[i]);
    return true;
}

static bool evaluate(Search *search, Spec *spec) {
    if (spec->chosen.words)
        return true;
    if (spec->criterion.method || spec->named)
        return evaluate_criterion(search, spec);
    spec->chosen = node_set_new(search->arena, search->manifest);
    spec->possible = node_set_new(search->arena, search->manifest);
    for (size_t i = 0; i < spec->parts.len; i++) {
        Spec *part = spec->parts.items[i];
        TRY(evaluate(search, part));
        node_set_combine(spec->chosen, i ? spec->operation : SET_UNION, part->chosen);
        node_set_combine(spec->possible, i ? spec->operation : SET_UNION, part->possible);
    }
    node_set_combine(spec->possible, SET_UNION, spec->chosen);
    if (spec->indirect == INDIRECT_CAUTIOUS || spec->indirect == INDIRECT_BUILDABLE)
        admit_waiting_tests(search, spec);
    if (spec->expected.ptr && is_empty(spec->chosen))
        return log_warning(search->err, "NoNodesForSelectionCriteria", "The selector '%.*s' matches no enabled node",
                           STR_ARG(spec->expected));
    return true;
}

static bool is_wanted(const Selection *selection, const Node *node) {
    bool has_no_code = KIND_BIT(node->kind) & KINDS_WITH_CODE && !str_trim(node->raw_code).len;
    return (!selection->kinds || selection->kinds & KIND_BIT(node->kind)) && (selection->keep_empty || !has_no_code);
}

static bool select_into(Search *search, const Selection *selection, Arena *arena, Nodes *out) {
    Spec *spec;
    TRY(spec_parse(search->arena, search->manifest, selection, &spec, search->err) && evaluate(search, spec));
    Nodes chosen = members(search, spec->chosen);
    EACH (node, chosen)
        if (is_wanted(selection, *node))
            VEC_PUSH(arena, out, *node);
    return true;
}

bool select_nodes(Arena *arena, const Manifest *manifest, const Selection *selection, Nodes *out, Error *err) {
    Search search = {arena_new(), err, manifest, selection->state};
    *out = (Nodes){0};
    bool ok = select_into(&search, selection, arena, out);
    arena_free(search.arena);
    return ok;
}
