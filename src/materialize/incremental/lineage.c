#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"

enum { DEEPEST_SELECT = 64 };

static const char *const list_enders[] = {"from",  "where", "group", "having", "qualify",   "window",
                                          "order", "limit", "union", "except", "intersect", NULL};
static const char *const aggregate_functions[] = {"count",
                                                  "count_if",
                                                  "countif",
                                                  "sum",
                                                  "avg",
                                                  "min",
                                                  "max",
                                                  "median",
                                                  "string_agg",
                                                  "array_agg",
                                                  "list",
                                                  "listagg",
                                                  "bool_or",
                                                  "bool_and",
                                                  "stddev",
                                                  "variance",
                                                  "arg_min",
                                                  "arg_max",
                                                  "min_by",
                                                  "max_by",
                                                  "mode",
                                                  "row_number",
                                                  "rank",
                                                  "dense_rank",
                                                  "approx_count_distinct",
                                                  "quantile_cont",
                                                  "percentile_cont",
                                                  NULL};

/* One entry of a select list, or of a `replace (...)` inside one, as a range of tokens. */
typedef struct Item {
    size_t first, end;
    Str name; /* in lower case */
} Item;
typedef VEC(Item) Items;

SqlTokens lineage_tokens(Arena *arena, const Dialect *dialect, Str sql) {
    SqlScanner scanner = {sql, dialect->syntax};
    SqlTokens tokens = {0};
    do
        VEC_PUSH(arena, &tokens, sql_next(&scanner));
    while (tokens.items[tokens.len - 1].kind != SQL_END);
    return tokens;
}

static bool is_name(SqlToken token) { return token.kind == SQL_WORD || token.kind == SQL_QUOTED_NAME; }

Str lineage_text_between(const SqlToken *first, const SqlToken *last) {
    return (Str){first->text.ptr, (size_t)(last->text.ptr - first->text.ptr) + last->text.len};
}

/* Not so in `is distinct from`, `within group` and `* except (...)`. */
static bool ends_list(SqlToken before, SqlToken token) {
    if (sql_is_word(before, "distinct") || sql_is_word(before, "within") ||
        (sql_is_sign(before, '*') && sql_is_word(token, "except")))
        return false;
    return sql_is_one_of(token, list_enders) || sql_is_sign(token, ';');
}

/* Not so in `... end`, `...::date` and `interval 3 day`. */
static bool ends_with_its_name(const SqlToken *first, const SqlToken *last) {
    return is_name(*last) && !sql_is_word(*last, "end") && !sql_is_sign(last[-1], ':') &&
           (last - first < 2 || !sql_is_word(last[-2], "interval"));
}

/* DuckDB also takes `name: expression`. An item with no name is called by its text. */
static Str item_name(const SqlToken *first, const SqlToken *last) {
    if (last - first >= 2 && is_name(*first) && sql_is_sign(first[1], ':') && !sql_is_sign(first[2], ':'))
        return name_unquoted(first->text);
    if (ends_with_its_name(first, last))
        return name_unquoted(last->text);
    return lineage_text_between(first, last);
}

static Items read_list(Arena *arena, SqlTokens tokens, size_t first, int depth) {
    Items items = {0};
    for (size_t at = first;; at++) {
        SqlToken token = tokens.items[at];
        bool is_last = token.kind == SQL_END || token.depth < depth ||
                       (token.depth == depth && ends_list(tokens.items[at - 1], token));
        if (!is_last && (token.depth > depth || !sql_is_sign(token, ',')))
            continue;
        if (at > first) {
            Item item = {first, at, str_lower(arena, item_name(&tokens.items[first], &tokens.items[at - 1]))};
            VEC_PUSH(arena, &items, item);
        }
        if (is_last)
            return items;
        first = at + 1;
    }
}

static bool follows_union(SqlTokens tokens, size_t at) {
    static const char *const modifiers[] = {"all", "distinct", NULL};
    while (at && (sql_is_sign(tokens.items[at - 1], '(') || sql_is_one_of(tokens.items[at - 1], modifiers)))
        at--;
    return at && sql_is_word(tokens.items[at - 1], "union");
}

static bool starts_replace_list(SqlTokens tokens, size_t at) {
    return at && sql_is_word(tokens.items[at], "replace") && sql_is_sign(tokens.items[at + 1], '(') &&
           (sql_is_sign(tokens.items[at - 1], '*') || sql_is_sign(tokens.items[at - 1], ')'));
}

/* The items of a union's later branches go by the names in its first. */
static Items select_items(Arena *arena, SqlTokens tokens) {
    Items items = {0}, latest[DEEPEST_SELECT] = {0};
    for (size_t at = 0; at + 1 < tokens.len; at++) {
        int depth = tokens.items[at].depth;
        Items list = {0};
        if (depth < 0 || depth >= DEEPEST_SELECT)
            continue;
        if (sql_is_word(tokens.items[at], "select")) {
            list = read_list(arena, tokens, at + 1, depth);
            if (list.len == latest[depth].len && follows_union(tokens, at))
                for (size_t i = 0; i < list.len; i++)
                    list.items[i].name = latest[depth].items[i].name;
            latest[depth] = list;
        } else if (starts_replace_list(tokens, at)) {
            list = read_list(arena, tokens, at + 2, depth + 1);
        }
        EACH (item, list)
            VEC_PUSH(arena, &items, *item);
    }
    return items;
}

static bool is_followed(const Map *names, SqlToken token) {
    return names->len && is_name(token) && map_get(names, str_lower(names->arena, name_unquoted(token.text)));
}

/* A word that it does not know counts as a column. */
static bool may_read_column(const SqlToken *token) {
    static const char *const keywords[] = {"as",       "at",   "time",     "zone", "with",      "without",
                                           "interval", "hour", "distinct", "day",  "timestamp", NULL};
    return is_name(*token) && !sql_is_one_of(*token, keywords) && !sql_is_word(token[-1], "as") &&
           !sql_is_sign(token[-1], ':') && !sql_is_sign(token[1], '(') && !sql_is_sign(token[1], '.');
}

static bool is_computed_from(const Map *names, SqlTokens tokens, const bool *is_marked, const Item *item, Share share) {
    bool reads_them = false, reads_others = false;
    for (size_t at = item->first; at < item->end; at++) {
        if (is_marked[at] || is_followed(names, tokens.items[at]))
            reads_them = true;
        else if (share == SHARE_WHOLLY)
            reads_others |= may_read_column(&tokens.items[at]);
    }
    return reads_them && !reads_others;
}

void lineage_follow(Map *names, SqlTokens tokens, const bool *is_marked, Share share) {
    if (!names->len && !memchr(is_marked, true, tokens.len))
        return;
    Items items = select_items(names->arena, tokens);
    for (size_t known = SIZE_MAX; known != names->len;) {
        known = names->len;
        EACH (item, items)
            if (!map_get(names, item->name) && is_computed_from(names, tokens, is_marked, item, share))
                map_put(names, item->name, item);
    }
}

Strs lineage_columns_in(Arena *arena, const Map *names, Columns columns) {
    Strs found = {0};
    EACH (column, columns)
        if (names->len && map_get(names, str_lower(names->arena, (*column)->name)))
            VEC_PUSH(arena, &found, (*column)->name);
    return found;
}

Strs lineage_aggregates(Arena *arena, const Dialect *dialect, Str sql, Columns columns) {
    SqlTokens tokens = lineage_tokens(arena, dialect, sql);
    bool *is_aggregate = NEW_ARRAY(arena, bool, tokens.len);
    for (size_t at = 0; at + 1 < tokens.len; at++)
        is_aggregate[at] =
            sql_is_sign(tokens.items[at + 1], '(') && sql_is_one_of(tokens.items[at], aggregate_functions);
    Map names = {arena};
    lineage_follow(&names, tokens, is_aggregate, SHARE_PARTLY);
    return lineage_columns_in(arena, &names, columns);
}

/* Not so in `is distinct from` and `extract(day from ...)`. */
static bool opens_from_clause(SqlTokens tokens, size_t at) {
    return sql_is_word(tokens.items[at], "from") && (at < 1 || !sql_is_word(tokens.items[at - 1], "distinct")) &&
           (at < 3 || !sql_is_word(tokens.items[at - 3], "extract"));
}

/* Where each entry of a FROM clause starts. */
static bool *table_starts(Arena *arena, SqlTokens tokens) {
    bool *starts = NEW_ARRAY(arena, bool, tokens.len), in_clause[DEEPEST_SELECT + 1] = {0};
    for (size_t at = 0; at + 1 < tokens.len; at++) {
        SqlToken token = tokens.items[at];
        if (token.depth < 0 || token.depth >= DEEPEST_SELECT)
            continue;
        bool opens = opens_from_clause(tokens, at) || sql_is_word(token, "join");
        if (opens || sql_is_word(token, "select") || sql_is_one_of(token, list_enders))
            in_clause[token.depth] = opens;
        in_clause[token.depth + 1] = false;
        starts[at + 1] = opens || (in_clause[token.depth] && sql_is_sign(token, ','));
    }
    return starts;
}

TableNames lineage_tables(Arena *arena, const Dialect *dialect, Str sql) {
    SqlTokens tokens = lineage_tokens(arena, dialect, sql);
    const bool *starts = table_starts(arena, tokens);
    TableNames names = {0};
    for (size_t first = 0; first < tokens.len; first++) {
        Strs parts = {0};
        const SqlToken *token = &tokens.items[first];
        for (bool goes_on = starts[first]; goes_on && is_name(*token); token += goes_on) {
            VEC_PUSH(arena, &parts, name_unquoted(token->text));
            goes_on = sql_is_sign(*++token, '.');
        }
        if (parts.len && !sql_is_sign(*token, '('))
            VEC_PUSH(arena, &names, parts);
    }
    return names;
}

/* The last token of the file's name, or of the call that reads it, that starts at `first`; or NULL. */
static const SqlToken *end_of_file_read(const SqlToken *first) {
    if (first->kind == SQL_STRING)
        return str_contains(first->text, S(".")) ? first : NULL;
    bool is_reader = str_starts_with_nocase(first->text, S("read_")) || str_ends_with(first->text, S("_scan"));
    if (!is_reader || !sql_is_sign(first[1], '('))
        return NULL;
    const SqlToken *last = first + 2;
    while (last->kind != SQL_END && last->depth > first->depth)
        last++;
    return last->kind == SQL_END ? NULL : last;
}

Strs lineage_files(Arena *arena, const Dialect *dialect, Str sql) {
    SqlTokens tokens = lineage_tokens(arena, dialect, sql);
    const bool *starts = table_starts(arena, tokens);
    Strs reads = {0};
    for (size_t at = 0; at + 1 < tokens.len; at++) {
        const SqlToken *last = starts[at] ? end_of_file_read(&tokens.items[at]) : NULL;
        if (last)
            VEC_PUSH(arena, &reads, lineage_text_between(&tokens.items[at], last));
    }
    return reads;
}
