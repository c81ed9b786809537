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

HookEffects hook_effects(Arena *arena, const Node *node, const Dialect *dialect) {
    HookEffects effects = {0};
    const List *hooks = dict_get_list(node->config, "post-hook");
    for (size_t i = 0; hooks && i < hooks->len; i++) {
        Value hook = hooks->items[i];
        Str sql = hook.type == TYPE_DICT ? dict_get_str(hook.dict, "sql") : value_text(arena, hook);
        SqlTokens tokens = lineage_tokens(arena, dialect, sql);
        EACH (token, tokens) {
            if (sql_is_word(*token, "update") && is_own_table(token + 1))
                add_set_columns(arena, token, &effects.set_columns);
            effects.deletes |=
                sql_is_word(*token, "delete") && sql_is_word(token[1], "from") && is_own_table(token + 2);
            effects.inserts |=
                sql_is_word(*token, "insert") && sql_is_word(token[1], "into") && is_own_table(token + 2);
        }
    }
    return effects;
}
