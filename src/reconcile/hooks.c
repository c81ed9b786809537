#include "reconcile/hooks.h"
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"

/* `token` starts `{{ this }}`. */
static bool is_own_table(const SqlToken *token) {
    TRY(sql_is_sign(token[0], '{') && sql_is_sign(token[1], '{'));
    token += sql_is_sign(token[2], '-') ? 3 : 2;
    return sql_is_word(*token, "this") && !sql_is_sign(token[1], '.');
}

static void add_set_columns(Arena *arena, const SqlToken *update, Strs *names) {
    for (const SqlToken *token = update + 1; token->kind != SQL_END && !sql_is_sign(*token, ';'); token++) {
        bool starts_item = sql_is_word(token[-1], "set") || sql_is_sign(token[-1], ',');
        if (token->depth == update->depth && starts_item && sql_is_sign(token[1], '='))
            VEC_PUSH(arena, names, name_unquoted(token->text));
    }
}

static Strs hook_texts(const Build *build, const char *key) {
    const List *hooks = dict_get_list(build->config, key);
    Strs texts = {0};
    for (size_t i = 0; hooks && i < hooks->len; i++) {
        Value hook = hooks->items[i];
        VEC_PUSH(build->arena, &texts,
                 hook.type == TYPE_DICT ? dict_get_str(hook.dict, "sql") : value_text(build->arena, hook));
    }
    return texts;
}

HookEffects hooks_effects(const Build *build) {
    HookEffects effects = {0};
    Strs hooks = hook_texts(build, "post-hook");
    EACH (hook, hooks) {
        SqlTokens tokens = lineage_tokens(build->arena, build->dialect, *hook);
        EACH (token, tokens) {
            if (sql_is_word(*token, "update") && is_own_table(token + 1))
                add_set_columns(build->arena, token, &effects.set_columns);
            effects.deletes |=
                sql_is_word(*token, "delete") && sql_is_word(token[1], "from") && is_own_table(token + 2);
            effects.inserts |=
                sql_is_word(*token, "insert") && sql_is_word(token[1], "into") && is_own_table(token + 2);
        }
    }
    return effects;
}

static bool sets_session(const Build *build, Str statement) {
    SqlScanner scanner = {statement, build->dialect->syntax};
    SqlToken first = sql_next(&scanner), second = sql_next(&scanner);
    return sql_is_word(first, "set") || (sql_is_word(first, "alter") && sql_is_word(second, "session"));
}

bool hooks_set_session(Build *build) {
    Strs hooks = hook_texts(build, "pre-hook");
    EACH (hook, hooks) {
        /* A template's block may span statements. */
        Strs statements =
            str_contains(*hook, S("{%")) ? (Strs){0} : sql_split(build->arena, *hook, build->dialect->syntax);
        EACH (statement, statements) {
            Str sql;
            if (sets_session(build, *statement))
                TRY(context_render(build->context, *statement, build->node->original_file_path, &sql) &&
                    build_change(build, sql, NULL));
        }
    }
    return true;
}
