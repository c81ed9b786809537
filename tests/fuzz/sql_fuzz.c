/* The scanner always moves on, and its tokens lie within the text. */
#include "engine/sql_scan.h"
#include "fuzz.h"

void fuzz(Arena *arena, Str input) {
    const SqlSyntax *syntaxes[] = {NULL, &bigquery_syntax, &snowflake_syntax};
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
        const SqlSyntax *syntax = syntaxes[i];
        SqlScanner scanner = {input, syntax};
        const char *end = input.ptr;
        for (SqlToken token; (token = sql_next(&scanner)).kind != SQL_END; end = token.text.ptr + token.text.len)
            if (!token.text.len || token.text.ptr < end || token.text.ptr + token.text.len > input.ptr + input.len)
                __builtin_trap();
        sql_split(arena, input, syntax);
        sql_only_reads(input, syntax);
        sql_mentions(input, str_take(input, 8), syntax);
    }
    sql_is_blank(input);
}
