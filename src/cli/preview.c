/* `compile`, `show` and `seed --show`, which print a node's SQL or its rows. */
#include "cli/choose.h"
#include "cli/node_commands.h"
#include "parse/parse.h"
#include "run/events.h"
#include "run/show.h"
#include "value/json.h"
#include <ctype.h>

static bool is_name_character(char character) { return isalnum((unsigned char)character) || character == '_'; }

/* The whole words of --select, so that "+orders" and "models/orders.sql" both name `orders`. */
static Map selected_words(const Invocation *invocation) {
    Map words = {invocation->arena};
    Strs criteria = value_to_strs(invocation->arena, dict_get(flags_of(invocation), "select"));
    EACH (criterion, criteria) {
        for (size_t start = 0, end = 0; start < criterion->len; start = ++end) {
            while (end < criterion->len && is_name_character(criterion->ptr[end]))
                end++;
            map_put(&words, str_slice(*criterion, start, end), criterion);
        }
    }
    return words;
}

static bool is_named(const Map *words, const Node *node) {
    return node->kind == NODE_SQL_OPERATION || map_get(words, node->name);
}

static bool choose_inline_or_selected(Invocation *invocation, Error *err) {
    Runtime *runtime = invocation->runtime;
    Str sql = dict_get_str(flags_of(invocation), "inline");
    unsigned kinds = invocation->arguments.command->job->kinds;
    if (!sql.ptr)
        return choose_nodes(invocation, kinds, kinds, err);
    /* The query is no part of the project, so the manifest is written before it joins. */
    TRY(invocation_write_manifest(invocation, err));
    Node *node;
    TRY(parse_inline(runtime, sql, &node, err));
    VEC_PUSH(runtime->arena, &runtime->selected, node);
    return choose_deferred(invocation, err);
}

typedef struct Answer {
    const char *event, *json_key, *data_key;
    const Node *node; /* NULL for --inline-direct */
    Str heading, text;
    Value json;
} Answer;

static void print_answer(const Invocation *invocation, Answer answer) {
    Arena *arena = invocation->arena;
    const Dict *flags = flags_of(invocation);
    bool is_inline = !answer.node || answer.node->kind == NODE_SQL_OPERATION;
    bool is_json = str_is(dict_get_str(flags, "output"), "json"), is_quiet = dict_get_bool(flags, "quiet", false);
    Buf message = {arena};
    if (is_json) {
        Dict *whole = dict_new(arena);
        if (!is_inline)
            dict_set(whole, "node", value_str(answer.node->name));
        dict_set(whole, answer.json_key, answer.json);
        buf_json(&message, value_dict(whole), (JsonStyle){.indent = 2});
    } else {
        buf_format(&message, "%.*s%s%.*s", STR_ARG(is_quiet ? S("") : answer.heading), is_quiet ? "" : "\n",
                   STR_ARG(answer.text));
    }
    Dict *data = dict_new(arena);
    dict_set(data, answer.data_key,
             value_str(is_json && answer.json.type != TYPE_STR ? json_text(arena, answer.json) : answer.text));
    dict_set(data, "is_inline", value_bool(is_inline));
    dict_set(data, "node_name", value_str(answer.node ? answer.node->name : S("direct-query")));
    dict_set(data, "output_format", value_cstr(is_json ? "json" : "text"));
    dict_set(data, "quiet", value_bool(is_quiet));
    dict_set(data, "unique_id", value_str(answer.node ? answer.node->unique_id : S("direct-query")));
    event_emit((LogEvent){LOG_INFO, answer.event, buf_str(&message), .plain = true}, data);
}

static Str subject(Arena *arena, const Node *node) {
    bool is_inline = !node || node->kind == NODE_SQL_OPERATION;
    return is_inline ? S("inline node") : str_format(arena, "node '%.*s'", STR_ARG(node->name));
}

bool command_compile(Invocation *invocation, Error *err) {
    Arena *arena = invocation->arena;
    TRY(choose_inline_or_selected(invocation, err));
    Run run;
    TRY(work_on_selected(invocation, &run, err));
    Map words = selected_words(invocation);
    EACH (result, run.results) {
        const Node *node = (*result)->node;
        if (node->compiled_code.ptr && is_named(&words, node))
            print_answer(invocation, (Answer){"CompiledNode", "compiled", "compiled", node,
                                              str_format(arena, "Compiled %.*s is:", STR_ARG(subject(arena, node))),
                                              node->compiled_code, value_str(node->compiled_code)});
    }
    return true;
}

static void print_rows(const Invocation *invocation, const Node *node, const Dict *preview) {
    Arena *arena = invocation->arena;
    print_answer(invocation, (Answer){"ShowNode", "show", "preview", node,
                                      str_format(arena, "Previewing %.*s:", STR_ARG(subject(arena, node))),
                                      dict_get_str(preview, "text"), dict_get(preview, "rows")});
}

bool preview_seeds(const Invocation *invocation, Results results, Error *err) {
    EACH (result, results) {
        Node *node = (*result)->node;
        if (node->kind != NODE_SEED || (*result)->outcome.status != STATUS_SUCCESS)
            continue;
        Dict *preview;
        Str sql = str_concat(invocation->arena, S("select * from "), node->relation_name);
        TRY(show_sql(invocation->runtime, node, sql, &preview, err));
        print_rows(invocation, node, preview);
    }
    return true;
}

/* A selection brings tests and relatives along, which are shown only when it names no node itself. */
static void keep_named(Invocation *invocation) {
    Map words = selected_words(invocation);
    Nodes named = {0};
    EACH (node, invocation->runtime->selected)
        if (is_named(&words, *node))
            VEC_PUSH(invocation->arena, &named, *node);
    if (named.len)
        invocation->runtime->selected = named;
}

bool command_show(Invocation *invocation, Error *err) {
    const Dict *flags = flags_of(invocation);
    Str direct = dict_get_str(flags, "inline_direct");
    if (direct.ptr) {
        Dict *preview;
        TRY(show_sql(invocation->runtime, NULL, direct, &preview, err));
        print_rows(invocation, NULL, preview);
        return true;
    }
    if (!dict_get_list(flags, "select")->len && !dict_get_str(flags, "inline").ptr &&
        !dict_get_str(flags, "selector").ptr)
        return fail_as(err, ERROR_USAGE, "say what to show, with --select or --inline");
    TRY(choose_inline_or_selected(invocation, err));
    keep_named(invocation);
    Run run;
    TRY(work_on_selected(invocation, &run, err));
    EACH (result, run.results)
        if ((*result)->details)
            print_rows(invocation, (*result)->node, (*result)->details);
    return true;
}
