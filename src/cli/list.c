/* `drip ls`. */
#include "cli/choose.h"
#include "manifest/select.h"
#include "run/events.h"
#include "run/report.h"
#include "value/json.h"
#include <stdlib.h>

#define LISTABLE_KINDS ~(KIND_BIT(NODE_OPERATION) | KIND_BIT(NODE_SQL_OPERATION) | KIND_BIT(NODE_GROUP))
#define USUAL_KEYS                                                                                                     \
    "name resource_type package_name original_file_path unique_id source_name alias config tags depends_on"

static Str selector_of(Arena *arena, const Node *node) {
    if (str_is(str_of(node_kind_section(node->kind)), "nodes") || node->kind == NODE_FUNCTION)
        return strs_join(arena, node->fqn, S("."));
    return str_format(arena, "%s:%.*s.%.*s", node_kind_name(node->kind), STR_ARG(node->package->name),
                      STR_ARG(node_full_name(arena, node)));
}

static Str json_of(Arena *arena, const Node *node, Strs keys) {
    Dict *whole = node_to_dict(arena, node), *shown = dict_new(arena);
    EACH (key, keys) {
        Value value = value_dict(whole);
        Strs path = str_split(arena, *key, S("."));
        EACH (part, path)
            value = value.type == TYPE_DICT ? dict_lookup(value.dict, *part) : UNDEFINED;
        if (path.len > 1 ? value_is_set(value) : value.type != TYPE_UNDEFINED)
            dict_put(shown, value_str(*key), value);
    }
    return json_text(arena, value_dict(shown));
}

static Str line_of(Arena *arena, const Node *node, Str output, Strs keys) {
    if (str_is(output, "json"))
        return json_of(arena, node, keys);
    if (str_is(output, "path"))
        return node->original_file_path;
    return str_is(output, "name") ? node_full_name(arena, node) : selector_of(arena, node);
}

static int compare_ids(const void *a, const void *b) {
    return str_compare((*(Node *const *)a)->unique_id, (*(Node *const *)b)->unique_id);
}

static void print_nodes(const Invocation *invocation, Nodes nodes) {
    Arena *arena = invocation->arena;
    Str asked_keys = strs_join(arena, value_to_strs(arena, dict_get(flags_of(invocation), "output_keys")), S(" "));
    Strs keys = str_split(arena, str_or(asked_keys, S(USUAL_KEYS)), S(" "));
    qsort(nodes.items, nodes.len, sizeof(Node *), compare_ids);
    Buf lines = {arena};
    Dict *data = dict_new(arena);
    for (size_t i = 0; i < nodes.len; i++) {
        Arena *scratch = arena_new();
        buf_add(&lines, line_of(scratch, nodes.items[i], dict_get_str(flags_of(invocation), "output"), keys));
        arena_free(scratch);
        /* The JSON log has an event for each node; plain lines go out in one write. */
        if (i + 1 < nodes.len && !events_carry_data()) {
            buf_char(&lines, '\n');
            continue;
        }
        dict_set(data, "msg", value_str(buf_str(&lines)));
        event_emit((LogEvent){LOG_INFO, "PrintEvent", buf_str(&lines), .plain = true}, data);
        lines.len = 0;
    }
}

bool command_list(Invocation *invocation, Error *err) {
    Dict *flags = invocation->runtime->flags.all;
    unsigned possible_kinds = LISTABLE_KINDS;
    if (dict_get_list(flags, "models")->len) {
        if (dict_get_list(flags, "select")->len)
            return fail_as(err, ERROR_USAGE, "give --models or --select, not both");
        dict_set(flags, "select", dict_get(flags, "models"));
        possible_kinds = KIND_BIT(NODE_MODEL);
    }
    TRY(choose_nodes(invocation, LISTABLE_KINDS & ~KIND_BIT(NODE_ANALYSIS), possible_kinds, err));
    if (!invocation->runtime->selected.len)
        return log_warning(err, "NoNodesSelected", "No nodes selected");
    print_nodes(invocation, invocation->runtime->selected);
    return true;
}
