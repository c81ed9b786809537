#include "engine/sql_syntax.h"

const SqlSyntax bigquery_syntax = {"'\"`", .triple_quotes = true, .flat_comments = true, .hash_comments = true};
const SqlSyntax clickhouse_syntax = {"'\"`", .slash_comments = true, .hash_comments = true};
const SqlSyntax redshift_syntax = {"'"};
const SqlSyntax snowflake_syntax = {"'", .flat_comments = true, .slash_comments = true};
const SqlSyntax spark_syntax = {"'\"", .variables = true};
const SqlSyntax trino_syntax = {.flat_comments = true};

void buf_sql_quoted(Buf *out, const SqlSyntax *syntax, Str text, char quote) {
    if (!sql_escapes_in(syntax, quote)) {
        buf_quoted(out, text, quote);
        return;
    }
    buf_char(out, quote);
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        bool opens_variable = syntax->variables && byte == '{' && at && text.ptr[at - 1] == '$';
        if (byte == '\\' || byte == quote || byte == '\n' || byte == '\r' || opens_variable)
            buf_char(out, '\\');
        buf_char(out, byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte);
    }
    buf_char(out, quote);
}
