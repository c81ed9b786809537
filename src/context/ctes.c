#include "context/ctes.h"
#include "engine/sql_scan.h"

Str cte_name(Arena *arena, const Node *node) {
    return str_concat(arena, S("__dbt__cte__"), str_or(node->alias, node->name));
}

/* Where the query's own first CTE starts; 0 when it has none. */
static size_t first_cte_offset(Str sql, const Dialect *dialect) {
    SqlScanner scanner = {sql, dialect->syntax};
    if (!sql_is_word(sql_next(&scanner), "with"))
        return 0;
    size_t after_with = scanner.at;
    return sql_is_word(sql_next(&scanner), "recursive") ? scanner.at : after_with;
}

static Str without_leading_space(Str text) {
    Str trimmed = str_trim(text);
    return trimmed.len ? str_skip(text, (size_t)(trimmed.ptr - text.ptr)) : trimmed;
}

Str sql_with_ctes(Arena *arena, const Dialect *dialect, Str sql, Strs ctes) {
    if (!ctes.len)
        return sql;
    size_t offset = first_cte_offset(sql, dialect);
    Buf out = {arena};
    buf_add(&out, offset ? str_take(sql, offset) : S("with"));
    buf_char(&out, ' ');
    buf_add(&out, strs_join(arena, ctes, S(",\n\n")));
    buf_cstr(&out, offset ? ",\n\n" : "\n\n");
    buf_add(&out, without_leading_space(str_skip(sql, offset)));
    return buf_str(&out);
}
