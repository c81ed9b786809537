#include "materialize/incremental/volatile.h"
#include "context/catalog.h"
#include "context/macros.h"
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"
#include "materialize/incremental/rendering.h"

enum { UPSTREAM_STEPS = 5 };

static const char *const volatile_keywords[] = {"current_timestamp", "current_date",   "current_time",
                                                "localtime",         "localtimestamp", "sysdate",
                                                "current_user",      "session_user",   NULL};
static const char *const volatile_functions[] = {"now",
                                                 "now64",
                                                 "today",
                                                 "yesterday",
                                                 "getdate",
                                                 "get_current_time",
                                                 "get_current_timestamp",
                                                 "current_localtime",
                                                 "current_localtimestamp",
                                                 "current_datetime",
                                                 "transaction_timestamp",
                                                 "statement_timestamp",
                                                 "clock_timestamp",
                                                 "systimestamp",
                                                 "random",
                                                 "rand",
                                                 "rand32",
                                                 "rand64",
                                                 "randn",
                                                 "uuid",
                                                 "uuidv4",
                                                 "uuidv7",
                                                 "gen_random_uuid",
                                                 "generate_uuid",
                                                 "generateuuidv4",
                                                 "uuid_string",
                                                 "uuid_generate_v4",
                                                 "nextval",
                                                 "current_timestamp_backcompat",
                                                 "current_timestamp_in_utc_backcompat",
                                                 NULL};

static const char *const collectors[] = {
    "string_agg", "listagg",   "group_concat", "array_agg",   "list", "json_group_array",
    "json_agg",   "jsonb_agg", "collect_list", "collect_set", NULL};
static const char *const accumulators[] = {"sum",        "avg",        "mean",     "stddev",  "stddev_samp",
                                           "stddev_pop", "variance",   "var_samp", "var_pop", "corr",
                                           "covar_pop",  "covar_samp", NULL};

typedef struct Taint {
    Arena *arena;
    Context *context;
    Share share;
    bool follows_order; /* it looks for what depends on the order of rows, not on the run */
    bool reads_catalog; /* for the SQL of views that are no models */
    Map names;          /* in lower case */
    Map visited;
} Taint;

static SqlTokens tokenize(const Taint *taint, Str sql) {
    return lineage_tokens(taint->arena, taint->context->output->dialect, sql);
}

/* A call with an `order by`, in its brackets or in a clause after them, collects in that order. */
static bool depends_on_order(const SqlToken *name) {
    static const char *const clauses[] = {"within", "group", "over", NULL};
    if (!sql_is_sign(name[1], '(') || !sql_is_one_of(*name, collectors))
        return sql_is_sign(name[1], '(') && sql_is_one_of(*name, accumulators);
    for (const SqlToken *token = name + 1; token->kind != SQL_END && token->depth >= name->depth; token++) {
        if (token->depth > name->depth && sql_is_word(*token, "order"))
            return false;
        if (token->depth == name->depth && !sql_is_sign(*token, '(') && !sql_is_sign(*token, ')') &&
            !sql_is_one_of(*token, clauses))
            break;
    }
    return true;
}

static bool is_volatile_itself(const Taint *taint, SqlTokens tokens, size_t at) {
    SqlToken token = tokens.items[at];
    if (taint->follows_order)
        return depends_on_order(&tokens.items[at]);
    if (token.kind == SQL_STRING)
        return str_contains(token.text, taint->context->runtime->invocation_id) ||
               (str_contains(token.text, S("{{")) &&
                (str_contains(token.text, S("invocation_id")) || str_contains(token.text, S("run_started_at"))));
    bool is_template_name = sql_is_word(token, "invocation_id") || sql_is_word(token, "run_started_at");
    if (is_template_name)
        return at && str_is(tokens.items[at - 1].text, "{");
    return sql_is_one_of(token, volatile_keywords) ||
           (str_is(tokens.items[at + 1].text, "(") && sql_is_one_of(token, volatile_functions));
}

/* `other` is the same query rendered for another run, or NO_STR: where its tokens differ, they are volatile. */
static void taint_query(Taint *taint, Str sql, Str other) {
    SqlTokens tokens = tokenize(taint, sql),
              others = other.ptr && !taint->follows_order ? tokenize(taint, other) : tokens;
    bool *is_volatile = NEW_ARRAY(taint->arena, bool, tokens.len);
    for (size_t at = 0; at + 1 < tokens.len; at++)
        is_volatile[at] = is_volatile_itself(taint, tokens, at) ||
                          (others.len == tokens.len && !str_eq(tokens.items[at].text, others.items[at].text));
    lineage_follow(&taint->names, tokens, is_volatile, taint->share);
}

static bool uses_volatile_macro(const Taint *taint, const Node *model) {
    MacroDefs macros = template_macros(taint->arena, model);
    EACH (macro, macros) {
        SqlTokens tokens = tokenize(taint, (*macro)->block.body.text);
        for (size_t at = 0; at + 1 < tokens.len; at++)
            if (is_volatile_itself(taint, tokens, at))
                return true;
    }
    return false;
}

static bool tells_the_time(Str template) {
    return str_contains(template, S("run_started_at")) || str_contains(template, S("invocation_id")) ||
           str_contains(template, S("modules.datetime"));
}

static bool can_tell_runs_apart(Arena *arena, const Node *model) {
    bool can_tell = tells_the_time(model->raw_code);
    MacroDefs macros = template_macros(arena, model);
    EACH (macro, macros)
        can_tell |= tells_the_time((*macro)->block.body.text);
    return can_tell && !model->is_python;
}

/* A template that fails when it is rendered again shows nothing. */
static Str render_for_another_run(Context *context) {
    if (!can_tell_runs_apart(context->arena, context->node))
        return NO_STR;
    Context *other = context_fork(context->arena, context);
    context_freeze_run(other);
    Str sql;
    return render_without_writing(other, &sql) ? sql : NO_STR;
}

/* A model's own template shows most of it; it is rendered only when that could hide something. */
static void taint_model(Taint *taint, const Node *model) {
    taint_query(taint, model->raw_code, NO_STR);
    if (!uses_volatile_macro(taint, model) && !can_tell_runs_apart(taint->arena, model))
        return;
    Context *own = context_new(taint->context->arena, taint->context->runtime, MODE_EXECUTE, (Node *)model,
                               NEW(taint->context->arena, Error));
    Str sql;
    if (render_without_writing(own, &sql) && sql.ptr)
        taint_query(taint, sql, render_for_another_run(own));
    else if (model->compiled_code.ptr)
        taint_query(taint, model->compiled_code, NO_STR);
    session_release(own->session);
}

/* What an incremental model or a snapshot has stored stays as it is. */
static bool is_rebuilt_each_run(const Node *node) {
    return node->kind == NODE_MODEL && !node->is_python && !node_is_incremental(node);
}

/* False when the name has been seen before. */
static bool visit(Taint *taint, Str name) {
    bool is_new = !map_get(&taint->visited, name);
    map_put(&taint->visited, name, taint);
    return is_new;
}

static void taint_views_read_by(Taint *taint, Str sql, const Relation *reader);

/* A view that cannot be looked into shows nothing. */
static void taint_view(Taint *taint, const Relation *relation) {
    Context *context = taint->context;
    Relation *found;
    Str sql;
    if (!taint->reads_catalog || !visit(taint, relation_render(taint->arena, relation)) ||
        !catalog_find(context, relation, &found) || !found || found->type != RELATION_VIEW ||
        !macro_text(context, "drip_view_sql", ARGS(value_relation(found)), &sql))
        return;
    taint_views_read_by(taint, sql, found);
    taint_query(taint, sql, NO_STR);
}

/* `reader` is the view whose SQL it is, or NULL. A bare name there may be in the view's schema or the default one. */
static void taint_views_read_by(Taint *taint, Str sql, const Relation *reader) {
    const Output *output = taint->context->output;
    TableNames tables = lineage_tables(taint->arena, output->dialect, sql);
    EACH (parts, tables) {
        Relation *named = relation_of_parts(taint->arena, output, *parts);
        taint_view(taint, named);
        if (reader && parts->len == 1)
            taint_view(taint, relation_new(taint->arena, output, reader->database, reader->schema, named->identifier,
                                           RELATION_UNTYPED));
    }
}

static void taint_upstream(Taint *taint, const Node *node, int steps) {
    EACH (parent, node->parents) {
        if ((*parent)->kind == NODE_SOURCE && taint->reads_catalog)
            taint_view(taint, context_relation_of(taint->context, *parent));
        if (!steps || !is_rebuilt_each_run(*parent) || !visit(taint, (*parent)->unique_id))
            continue;
        taint_upstream(taint, *parent, steps - 1);
        taint_model(taint, *parent);
    }
}

/* `sql` is NO_STR for a node that is not being rendered. */
static Strs find_tainted(Taint taint, const Node *node, Str sql, Columns columns) {
    Context *context = taint.context;
    taint.arena = taint.names.arena = taint.visited.arena = arena_new();
    taint_upstream(&taint, node, UPSTREAM_STEPS);
    if (taint.reads_catalog)
        taint_views_read_by(&taint, sql, NULL);
    if (sql.ptr)
        taint_query(&taint, sql, render_for_another_run(context));
    else
        taint_model(&taint, node);
    Strs names = lineage_columns_in(context->arena, &taint.names, columns);
    arena_free(taint.arena);
    return names;
}

Strs volatile_columns(Context *context, Str sql, Columns columns) {
    return find_tainted((Taint){.context = context}, context->node, str_or(sql, S("")), columns);
}

Strs volatile_columns_thoroughly(Context *context, Str sql, Columns columns) {
    return find_tainted((Taint){.context = context, .reads_catalog = true}, context->node, str_or(sql, S("")), columns);
}

Strs wholly_volatile_columns(Context *context, const Node *node, Columns columns) {
    Taint taint = {.context = context, .share = SHARE_WHOLLY};
    return is_rebuilt_each_run(node) ? find_tainted(taint, node, NO_STR, columns) : (Strs){0};
}

Strs order_dependent_columns(Context *context, Str sql, Columns columns) {
    return find_tainted((Taint){.context = context, .follows_order = true}, context->node, sql, columns);
}
