#include "materialize/incremental/keys.h"
#include "base/interrupt.h"
#include "engine/sql_scan.h"
#include "materialize/incremental/query.h"

static void split_at_commas(Arena *arena, const Dialect *dialect, Str text, Strs *parts) {
    SqlScanner scanner = {text, dialect->syntax};
    for (size_t start = 0; start < text.len;) {
        SqlToken token = sql_next(&scanner);
        if (token.kind != SQL_END && (token.depth || !str_is(token.text, ",")))
            continue;
        size_t end = token.kind == SQL_END ? text.len : (size_t)(token.text.ptr - text.ptr);
        Str part = str_trim(str_slice(text, start, end));
        if (part.len && !strs_contain(*parts, part))
            VEC_PUSH(arena, parts, part);
        start = end + 1;
    }
}

Strs key_parts(Arena *arena, const Dialect *dialect, Value unique_key) {
    Strs given = value_truthy(unique_key) ? value_to_strs(arena, unique_key) : (Strs){0}, parts = {0};
    EACH (text, given)
        split_at_commas(arena, dialect, *text, &parts);
    return parts;
}

Strs key_resolve(Build *build, Strs parts, Columns columns) {
    Strs resolved = {0};
    EACH (part, parts) {
        const Column *column = columns_find(columns, name_unquoted(*part));
        VEC_PUSH(build->arena, &resolved, column ? dialect_quote(build->arena, build->dialect, column->name) : *part);
    }
    return resolved;
}

/* A word is no column where it is a function, a field, a type, a unit or the start of a typed literal. */
static bool stands_for_value(SqlToken before, SqlToken after) {
    return !str_is(before.text, ".") && !str_is(before.text, ":") && !sql_is_word(before, "as") &&
           before.kind != SQL_NUMBER && !str_is(after.text, "(") && after.kind != SQL_STRING &&
           !sql_is_word(after, "from");
}

Str key_qualified(Arena *arena, const Dialect *dialect, Str expression, Str alias, Columns columns) {
    SqlScanner scanner = {expression, dialect->syntax};
    Buf out = {arena};
    size_t copied = 0, token_count = 0;
    SqlToken before = {0};
    for (SqlToken token = sql_next(&scanner), after; token.kind != SQL_END; before = token, token = after) {
        after = sql_next(&scanner);
        bool is_alone = !token_count++ && after.kind == SQL_END;
        bool is_name = token.kind == SQL_WORD || token.kind == SQL_QUOTED_NAME;
        if (is_name && (is_alone || columns_find(columns, name_unquoted(token.text))) &&
            stands_for_value(before, after)) {
            size_t at = (size_t)(token.text.ptr - expression.ptr);
            buf_format(&out, "%.*s%.*s.", STR_ARG(str_slice(expression, copied, at)), STR_ARG(alias));
            copied = at;
        }
    }
    buf_add(&out, str_skip(expression, copied));
    return token_count > 1 ? str_format(arena, "(%s)", buf_str(&out).ptr) : buf_str(&out);
}

static Str bracketed_if_several(Arena *arena, Strs texts) {
    Str joined = strs_join(arena, texts, S(", "));
    return texts.len > 1 ? str_format(arena, "(%s)", joined.ptr) : joined;
}

Str key_text(Arena *arena, Strs keys) {
    Strs names = {0};
    EACH (key, keys)
        VEC_PUSH(arena, &names, name_unquoted(*key));
    return bracketed_if_several(arena, names);
}

Str key_values_text(Arena *arena, const Value *cells, size_t count) {
    Strs texts = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &texts, value_is_set(cells[i]) ? value_text(arena, cells[i]) : S("NULL"));
    return bracketed_if_several(arena, texts);
}

bool key_survey(Build *build, Value rows, Strs keys, Columns columns, KeySurvey *out) {
    Reply reply;
    Column *column = keys.len == 1 ? columns_find(columns, name_unquoted(keys.items[0])) : NULL;
    Args args = ARGS(rows, value_of_strs(build->arena, keys), column ? value_column(column) : NONE);
    if (!build_ask(build, "drip_key_survey_sql", args, &reply))
        return !interrupt_requested() &&
               fail_as(
                   build->err, build->err->kind,
                   "The key %s cannot be worked out from the model's own rows; check that the model selects it.\n%s",
                   key_text(build->arena, keys).ptr, build->err->message);
    *out = (KeySurvey){keys, reply_int(&reply, 0, 0), reply_int(&reply, 0, 1), reply_int(&reply, 0, 2)};
    for (size_t i = 0; i < keys.len; i++)
        if (reply_int(&reply, 0, 3 + i))
            VEC_PUSH(build->arena, &out->null_keys, keys.items[i]);
    return true;
}

static bool key_allows_duplicates(Build *build, bool *out) {
    Value setting = dict_get(build->config, "on_duplicate_key");
    Str text = value_is_set(setting) ? value_text(build->arena, setting) : S("fail");
    *out = str_is(text, "allow");
    return *out || str_is(text, "fail") ||
           fail_as(build->err, ERROR_COMPILATION, "on_duplicate_key is '%.*s'; use 'fail' or 'allow'", STR_ARG(text));
}

bool key_refuse_collisions(Build *build, Value rows, const KeySurvey *survey) {
    bool is_allowed;
    TRY(key_allows_duplicates(build, &is_allowed));
    if (is_allowed || survey->rows == survey->distinct_keys)
        return true;
    Reply reply;
    size_t width = survey->keys.len;
    TRY(build_ask(build, "drip_colliding_keys_sql", ARGS(rows, value_of_strs(build->arena, survey->keys)), &reply));
    Buf samples = {build->arena};
    for (size_t row = 0; row < reply.row_count; row++)
        buf_format(&samples, "\n  %s is in %lld rows",
                   key_values_text(build->arena, &reply.cells[row * (width + 1)], width).ptr,
                   (long long)reply_int(&reply, row, width));
    return fail(
        build->err,
        "The key %s is not unique in the incoming rows (%lld rows, %lld keys):%s\nKeep one row for each key, or "
        "add columns to the key. on_duplicate_key='allow' turns this check off.",
        key_text(build->arena, survey->keys).ptr, (long long)survey->rows, (long long)survey->distinct_keys,
        buf_str(&samples).ptr);
}

bool key_refuse_quoted_as_text(Build *build, Strs keys, Columns columns) {
    EACH (key, keys)
        if (key->ptr[0] == '\'' && columns_find(columns, str_slice(*key, 1, key->len - 1)))
            return fail_as(
                build->err, ERROR_COMPILATION,
                "The key %.*s is a text, not the column, so it would match every stored row. Remove its quotes.",
                STR_ARG(*key));
    return true;
}

static const Column *first_column_read(const Build *build, Strs keys, Columns columns) {
    EACH (key, keys) {
        SqlScanner scanner = {*key, build->dialect->syntax};
        for (SqlToken before = {0}, token = sql_next(&scanner), after; token.kind != SQL_END;
             before = token, token = after) {
            after = sql_next(&scanner);
            const Column *column = columns_find(columns, name_unquoted(token.text));
            if (column && stands_for_value(before, after))
                return column;
        }
    }
    return NULL;
}

bool key_refuse_new_columns(Build *build, Strs keys, Columns added) {
    const Column *column = first_column_read(build, keys, added);
    int64_t stored = 0;
    if (column)
        TRY(count_rows(build, value_relation(build->target), no_items(build->arena), &stored));
    return !stored ||
           fail(build->err,
                "The key %s reads %.*s, which the table lacks, so none of its %lld rows could be matched and they "
                "would be stored again.\nAdd that column to the table and fill it in%s.",
                key_text(build->arena, keys).ptr, STR_ARG(column->name), (long long)stored,
                build->node->kind == NODE_SNAPSHOT ? "" : ", or rebuild the table with --full-refresh");
}

void key_match_nulls(Build *build, Strs null_keys) {
    context_set(build->context, "drip_null_keys", value_of_strs(build->arena, null_keys));
}
