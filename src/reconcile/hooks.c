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

/* A template's block may span statements, or leave them out. */
static bool has_blocks(Str hook) { return str_contains(hook, S("{%")); }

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

/* NO_STR unless it reads alike on the full query's rows, as one that names the table or an alias of it would not. */
static Str purge_condition(const Build *build, const SqlToken *table) {
    while (table->kind != SQL_END && !sql_is_sign(*table, '}'))
        table++;
    if (table->kind == SQL_END || !sql_is_sign(table[1], '}') || !sql_is_word(table[2], "where"))
        return NO_STR;
    const SqlToken *first = table + 3, *end = first;
    for (; end->kind != SQL_END && !sql_is_sign(*end, ';'); end++)
        if (sql_is_word(*end, "this") || str_eq_nocase(name_unquoted(end->text), build->node->alias))
            return NO_STR;
    return end > first ? lineage_text_between(first, end - 1) : NO_STR;
}

static void add_effects(const Build *build, Str hook, HookEffects *effects) {
    SqlTokens tokens = lineage_tokens(build->arena, build->dialect, hook);
    EACH (token, tokens) {
        if (sql_is_word(*token, "update") && is_own_table(token + 1))
            add_set_columns(build->arena, token, &effects->set_columns);
        effects->inserts |= sql_is_word(*token, "insert") && sql_is_word(token[1], "into") && is_own_table(token + 2);
        if (!sql_is_word(*token, "delete") || !sql_is_word(token[1], "from") || !is_own_table(token + 2))
            continue;
        Str condition = has_blocks(hook) ? NO_STR : purge_condition(build, token + 2);
        if (condition.ptr)
            VEC_PUSH(build->arena, &effects->purges, condition);
        else
            effects->deletes = true;
    }
}

HookEffects hooks_effects(const Build *build) {
    HookEffects effects = {0};
    Strs hooks = hook_texts(build, "post-hook");
    EACH (hook, hooks)
        add_effects(build, *hook, &effects);
    return effects;
}

static bool render_part(Build *build, Str text, Str *out) {
    Session *session = build->context->session;
    session->read_only = true;
    bool ok = context_render(build->context, text, build->node->original_file_path, out);
    session->read_only = false;
    return ok;
}

/* A hook that fails when it is rendered here, as one that writes does, shows nothing. */
HookEffects hooks_hidden_effects(Build *build) {
    HookEffects effects = {0};
    Str own_name = relation_render(build->arena, build->target), sql;
    Strs hooks = hook_texts(build, "post-hook");
    EACH (hook, hooks)
        if (render_part(build, *hook, &sql))
            add_effects(build, str_replace(build->arena, sql, own_name, S("{{ this }}")), &effects);
    return effects;
}

bool hooks_add_scope(Build *build, const HookEffects *effects, Strs *scope) {
    EACH (purge, effects->purges) {
        Str condition;
        TRY(render_part(build, *purge, &condition));
        VEC_PUSH(build->arena, scope, str_format(build->arena, "not coalesce((%.*s\n), false)", STR_ARG(condition)));
    }
    return true;
}

static bool sets_session(const Build *build, Str statement) {
    SqlScanner scanner = {statement, build->dialect->syntax};
    SqlToken first = sql_next(&scanner), second = sql_next(&scanner);
    return sql_is_word(first, "set") || (sql_is_word(first, "alter") && sql_is_word(second, "session"));
}

bool hooks_set_session(Build *build) {
    Strs hooks = hook_texts(build, "pre-hook");
    EACH (hook, hooks) {
        Strs statements = has_blocks(*hook) ? (Strs){0} : sql_split(build->arena, *hook, build->dialect->syntax);
        EACH (statement, statements) {
            Str sql;
            if (sets_session(build, *statement))
                TRY(render_part(build, *statement, &sql) && build_change(build, sql, NULL));
        }
    }
    return true;
}
