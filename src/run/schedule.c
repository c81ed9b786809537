#include "run/schedule.h"

typedef struct Step Step;
typedef VEC(Step *) Steps;
struct Step {
    Node *node; /* set when this step runs a selected node; any other step passes as soon as it is ready */
    Steps next;
    size_t waiting_for, depth;
    bool is_blocked;
    bool only_waits; /* a failure before it is not passed on */
};

/* The steps on either side of a node stand for "may start" and "built and tested", which keeps the number of edges
 * from growing with tests times descendants. */
typedef struct NodeSteps {
    Step entry, work, tested;
} NodeSteps;

struct Schedule {
    Arena *arena;
    NodeSteps *steps; /* by Node.index */
    Steps ready;      /* a binary heap */
    Steps passing;
    size_t untaken;
};

enum { TESTS_PER_SWEEP = 64 };

static bool comes_before(const Step *a, const Step *b) {
    return a->depth != b->depth ? a->depth < b->depth : str_compare(a->node->unique_id, b->node->unique_id) < 0;
}

static void push_ready(Schedule *schedule, Step *step) {
    VEC_PUSH(schedule->arena, &schedule->ready, step);
    Step **heap = schedule->ready.items;
    size_t at = schedule->ready.len - 1;
    for (; at > 0 && comes_before(step, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = step;
}

static Step *pop_ready(Schedule *schedule) {
    Step **heap = schedule->ready.items;
    size_t count = --schedule->ready.len, at = 0;
    Step *first = heap[0], *last = heap[count];
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

static void make_ready(Schedule *schedule, Step *step) {
    if (step->node)
        push_ready(schedule, step);
    else
        VEC_PUSH(schedule->arena, &schedule->passing, step);
}

static void pass_steps(Schedule *schedule) {
    while (schedule->passing.len) {
        const Step *step = schedule->passing.items[--schedule->passing.len];
        size_t depth = step->depth + (step->node != NULL);
        EACH (next, step->next) {
            (*next)->is_blocked |= step->is_blocked && !step->only_waits;
            (*next)->depth = depth > (*next)->depth ? depth : (*next)->depth;
            if (--(*next)->waiting_for == 0)
                make_ready(schedule, *next);
        }
    }
}

static NodeSteps *steps_of(const Schedule *schedule, const Node *node) { return &schedule->steps[node->index]; }

static void add_edge(Schedule *schedule, Step *from, Step *to) {
    VEC_PUSH(schedule->arena, &from->next, to);
    to->waiting_for++;
}

static bool waits_for_tests(const Node *node) {
    return node->kind == NODE_MODEL || node->kind == NODE_SNAPSHOT || node->kind == NODE_SEED ||
           node->kind == NODE_FUNCTION;
}

static void link_node(Schedule *schedule, const Node *node, bool with_tests) {
    NodeSteps *own = steps_of(schedule, node);
    add_edge(schedule, &own->entry, &own->work);
    add_edge(schedule, &own->work, &own->tested);
    if (with_tests && node->kind == NODE_UNIT_TEST && node->parents.len) {
        NodeSteps *model = steps_of(schedule, node->parents.items[0]);
        add_edge(schedule, &model->entry, &own->entry);
        add_edge(schedule, &own->work, &model->work);
        return;
    }
    EACH (parent, node->parents) {
        NodeSteps *before = steps_of(schedule, *parent);
        add_edge(schedule, waits_for_tests(node) ? &before->tested : &before->work, &own->entry);
    }
    if (with_tests && node->kind == NODE_TEST && node->parents.len == 1)
        add_edge(schedule, &own->work, &steps_of(schedule, node->parents.items[0])->tested);
}

static Nodes parents_first(Arena *arena, const Manifest *manifest) {
    size_t *unplaced_parents = NEW_ARRAY(arena, size_t, manifest->nodes.len);
    Nodes order = {0};
    EACH (node, manifest->nodes) {
        unplaced_parents[(*node)->index] = (*node)->parents.len;
        if (!(*node)->parents.len)
            VEC_PUSH(arena, &order, *node);
    }
    for (size_t i = 0; i < order.len; i++)
        EACH (child, order.items[i]->children)
            if (--unplaced_parents[(*child)->index] == 0)
                VEC_PUSH(arena, &order, *child);
    return order;
}

static uint64_t bits_of_parents(const Node *node, const uint64_t *bits) {
    uint64_t all = 0;
    EACH (parent, node->parents)
        all |= bits[(*parent)->index];
    return all;
}

/* Sets bit i of `covered` on each node that descends from every parent of test i. Sweep n follows each test's nth
 * parent down the graph. */
static void find_covered(Nodes order, Nodes tests, uint64_t *covered, uint64_t *reached, size_t node_count) {
    size_t sweeps = 0;
    EACH (test, tests)
        sweeps = (*test)->parents.len > sweeps ? (*test)->parents.len : sweeps;
    memset(covered, 0xff, node_count * sizeof *covered);
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        memset(reached, 0, node_count * sizeof *reached);
        for (size_t i = 0; i < tests.len; i++) {
            Nodes parents = tests.items[i]->parents;
            reached[parents.items[sweep % parents.len]->index] |= UINT64_C(1) << i;
        }
        EACH (node, order) {
            uint64_t from_above = bits_of_parents(*node, reached);
            covered[(*node)->index] &= from_above;
            reached[(*node)->index] |= from_above;
        }
    }
}

/* A test of several nodes holds back what descends from all of them. Only the topmost such nodes need an edge. */
static void link_shared_tests(Schedule *schedule, const Manifest *manifest, Nodes tests) {
    Nodes order = parents_first(schedule->arena, manifest);
    uint64_t *covered = NEW_ARRAY(schedule->arena, uint64_t, manifest->nodes.len);
    uint64_t *reached = NEW_ARRAY(schedule->arena, uint64_t, manifest->nodes.len);
    for (size_t first = 0; first < tests.len; first += TESTS_PER_SWEEP) {
        Nodes group = {tests.items + first, tests.len - first < TESTS_PER_SWEEP ? tests.len - first : TESTS_PER_SWEEP};
        find_covered(order, group, covered, reached, manifest->nodes.len);
        EACH (node, order) {
            uint64_t topmost = waits_for_tests(*node) ? covered[(*node)->index] & ~bits_of_parents(*node, covered) : 0;
            for (; topmost; topmost &= topmost - 1)
                add_edge(schedule, &steps_of(schedule, group.items[__builtin_ctzll(topmost)])->work,
                         &steps_of(schedule, *node)->entry);
        }
    }
}

static Str relation_key(Arena *arena, const Node *node) {
    return str_lower(arena, str_format(arena, "%.*s\n%.*s\n%.*s", STR_ARG(node->database), STR_ARG(node->schema),
                                       STR_ARG(node->alias)));
}

/* Many projects read their seeds as sources. The graph does not say so, and the readers would race the load. */
static void link_seeds_to_sources(Schedule *schedule, const Manifest *manifest) {
    Map loads = {schedule->arena};
    EACH (node, manifest->nodes)
        if ((*node)->kind == NODE_SEED && steps_of(schedule, *node)->work.node)
            map_put(&loads, relation_key(schedule->arena, *node), &steps_of(schedule, *node)->work);
    EACH (node, manifest->nodes) {
        Step *load = (*node)->kind == NODE_SOURCE ? map_get(&loads, relation_key(schedule->arena, *node)) : NULL;
        if (!load)
            continue;
        Step *source = &steps_of(schedule, *node)->entry;
        source->only_waits = true;
        add_edge(schedule, load, source);
    }
}

static void link_graph(Schedule *schedule, const Manifest *manifest, bool with_tests) {
    Nodes shared_tests = {0};
    EACH (node, manifest->nodes) {
        bool is_selected = steps_of(schedule, *node)->work.node != NULL;
        if (!is_selected && ((*node)->kind == NODE_TEST || (*node)->kind == NODE_UNIT_TEST))
            continue;
        link_node(schedule, *node, with_tests);
        if (with_tests && (*node)->kind == NODE_TEST && (*node)->parents.len > 1)
            VEC_PUSH(schedule->arena, &shared_tests, *node);
    }
    link_seeds_to_sources(schedule, manifest);
    if (shared_tests.len)
        link_shared_tests(schedule, manifest, shared_tests);
    EACH (node, manifest->nodes)
        if (!steps_of(schedule, *node)->entry.waiting_for)
            make_ready(schedule, &steps_of(schedule, *node)->entry);
    pass_steps(schedule);
}

Schedule *schedule_new(Arena *arena, const Manifest *manifest, Nodes selected, Ordering ordering) {
    Schedule *schedule = NEW(arena, Schedule);
    *schedule = (Schedule){arena, NEW_ARRAY(arena, NodeSteps, manifest->nodes.len), .untaken = selected.len};
    EACH (node, selected)
        steps_of(schedule, *node)->work.node = *node;
    if (ordering == ORDER_NONE || selected.len == 1) {
        EACH (node, selected)
            push_ready(schedule, &steps_of(schedule, *node)->work);
    } else {
        link_graph(schedule, manifest, ordering == ORDER_BY_PARENTS_AND_TESTS);
    }
    return schedule;
}

Node *schedule_take(Schedule *schedule, bool *is_blocked) {
    if (!schedule->ready.len)
        return NULL;
    const Step *step = pop_ready(schedule);
    schedule->untaken--;
    *is_blocked = step->is_blocked;
    return step->node;
}

void schedule_finish(Schedule *schedule, const Node *node, bool blocks_descendants) {
    Step *step = &steps_of(schedule, node)->work;
    step->is_blocked |= blocks_descendants;
    VEC_PUSH(schedule->arena, &schedule->passing, step);
    pass_steps(schedule);
}

size_t schedule_ready_count(const Schedule *schedule) { return schedule->ready.len; }
bool schedule_is_drained(const Schedule *schedule) { return schedule->untaken == 0; }
