#include "materialize/hook_guard.h"
#include "materialize/incremental/lineage.h"
#include "materialize/incremental/query.h"

/* `token` starts a table's name, perhaps after some of the words that can precede one. */
static bool names_target(const Build *build, const SqlToken *token) {
    static const char *const fillers[] = {"from", "into", "table", "only", "if", "exists", NULL};
    while (sql_is_one_of(*token, fillers))
        token++;
    const SqlToken *first = token;
    while (token->kind != SQL_END && sql_is_sign(token[1], '.'))
        token += 2;
    return str_eq_nocase(name_unquoted(token->text), build->target->identifier) &&
           (token == first || str_eq_nocase(name_unquoted(token[-2].text), build->target->schema));
}

/* An update that reads only its own row, as one that masks a column does, cannot mistake a row for a deleted one. */
static bool endangers_rows(const Build *build, Str statement) {
    static const char *const removers[] = {"delete", "truncate", "merge", NULL};
    SqlTokens tokens = lineage_tokens(build->arena, build->dialect, statement);
    EACH (token, tokens) {
        if (sql_is_one_of(*token, removers) && names_target(build, token + 1))
            return true;
        if (sql_is_word(*token, "update") && names_target(build, token + 1))
            return lineage_tables(build->arena, build->dialect, statement).len;
    }
    return false;
}

static Str without_dangers(void *editor, Str script) {
    Build *build = editor;
    Strs statements = sql_split(build->arena, script, build->dialect->syntax), kept = {0};
    EACH (statement, statements)
        if (!endangers_rows(build, *statement))
            VEC_PUSH(build->arena, &kept, *statement);
    if (kept.len == statements.len)
        return script;
    if (!build->hook_was_cut)
        build_notice(build, "read only part of its input, so its hooks may not delete or close stored rows");
    build->hook_was_cut = true;
    return strs_join(build->arena, kept, S("\n;\n"));
}

void hook_guard_begin(Build *build) {
    bool keeps_rows =
        build->node->kind == NODE_SNAPSHOT || (node_is_incremental(build->node) && !build->is_full_refresh);
    if (!keeps_rows || !reads_part(build->context) || !build->existing || build->existing->type != RELATION_TABLE)
        return;
    build->context->session->edit_script = without_dangers;
    build->context->session->editor = build;
}

void hook_guard_end(Build *build) { build->context->session->edit_script = NULL; }
