#include "engine/sql_scan.h"
#include "base/error.h"
#include <ctype.h>

static bool is_word_start(char byte) { return isalpha((unsigned char)byte) || byte == '_' || (byte & 0x80); }
static bool is_word_part(char byte) { return is_word_start(byte) || isdigit((unsigned char)byte); }
static char peek(const SqlScanner *scanner, size_t ahead) {
    return scanner->at + ahead < scanner->sql.len ? scanner->sql.ptr[scanner->at + ahead] : '\0';
}
static bool at_end(const SqlScanner *scanner) { return scanner->at >= scanner->sql.len; }

/* Moves past the next `closer`, or to the end. */
static void skip_past(SqlScanner *scanner, Str closer) {
    size_t found = str_find(str_skip(scanner->sql, scanner->at), closer);
    scanner->at = found == NOT_FOUND ? scanner->sql.len : scanner->at + found + closer.len;
}

static void skip_block_comment(SqlScanner *scanner) {
    bool nests = !scanner->syntax || !scanner->syntax->flat_comments;
    int open = 0;
    do {
        bool opens = peek(scanner, 0) == '/' && peek(scanner, 1) == '*' && (!open || nests);
        bool closes = peek(scanner, 0) == '*' && peek(scanner, 1) == '/';
        open += opens - closes;
        scanner->at += opens || closes ? 2 : 1;
    } while (open && !at_end(scanner));
}

static bool at_line_comment(const SqlScanner *scanner) {
    const SqlSyntax *syntax = scanner->syntax;
    char byte = peek(scanner, 0);
    if (byte == '-')
        return peek(scanner, 1) == '-';
    if (byte == '#')
        return syntax && syntax->hash_comments;
    if (byte != '/' || peek(scanner, 1) != '/' || !syntax || !syntax->slash_comments)
        return false;
    /* Snowflake's PUT takes a bare file:///path. */
    return !scanner->at || !strchr(":/", scanner->sql.ptr[scanner->at - 1]);
}

static void skip_blanks(SqlScanner *scanner) {
    while (!at_end(scanner)) {
        char byte = peek(scanner, 0);
        if (isspace((unsigned char)byte))
            scanner->at++;
        else if (at_line_comment(scanner))
            skip_past(scanner, S("\n"));
        else if (byte == '/' && peek(scanner, 1) == '*')
            skip_block_comment(scanner);
        else
            return;
    }
}

static bool at_three(const SqlScanner *scanner, char quote) {
    return peek(scanner, 0) == quote && peek(scanner, 1) == quote && peek(scanner, 2) == quote;
}

static bool skip_triple_quoted(SqlScanner *scanner) {
    char quote = peek(scanner, 0);
    TRY(scanner->syntax && scanner->syntax->triple_quotes && at_three(scanner, quote));
    for (scanner->at += 3; !at_end(scanner) && !at_three(scanner, quote);)
        scanner->at += peek(scanner, 0) == '\\' && peek(scanner, 1) ? 2 : 1;
    scanner->at += at_end(scanner) ? 0 : 3;
    return true;
}

static void skip_quoted(SqlScanner *scanner, bool escapes) {
    char quote = scanner->sql.ptr[scanner->at++];
    while (!at_end(scanner)) {
        char byte = scanner->sql.ptr[scanner->at++];
        bool takes_next = byte == quote ? peek(scanner, 0) == quote : escapes && byte == '\\';
        if (takes_next && !at_end(scanner))
            scanner->at++;
        else if (byte == quote)
            return;
    }
}

static bool skip_dollar_quoted(SqlScanner *scanner) {
    size_t length = 1;
    if (is_word_start(peek(scanner, length)))
        while (is_word_part(peek(scanner, length)))
            length++;
    if (peek(scanner, length) != '$')
        return false;
    Str tag = str_slice(scanner->sql, scanner->at, scanner->at + length + 1);
    scanner->at += tag.len;
    skip_past(scanner, tag);
    return true;
}

static SqlTokenKind skip_token(SqlScanner *scanner) {
    char byte = peek(scanner, 0);
    bool escape_string = (byte == 'e' || byte == 'E') && peek(scanner, 1) == '\'';
    if ((byte == '\'' || byte == '"') && skip_triple_quoted(scanner))
        return SQL_STRING;
    if (byte == '\'' || escape_string) {
        scanner->at += escape_string;
        skip_quoted(scanner, escape_string || sql_escapes_in(scanner->syntax, '\''));
        return SQL_STRING;
    }
    if (byte == '"' || byte == '`') {
        skip_quoted(scanner, sql_escapes_in(scanner->syntax, byte));
        return SQL_QUOTED_NAME;
    }
    if (byte == '$' && skip_dollar_quoted(scanner))
        return SQL_STRING;
    if (is_word_part(byte)) {
        char also = is_word_start(byte) ? '$' : '.';
        while (is_word_part(peek(scanner, 0)) || peek(scanner, 0) == also)
            scanner->at++;
        return is_word_start(byte) ? SQL_WORD : SQL_NUMBER;
    }
    scanner->at++;
    return SQL_SIGN;
}

SqlToken sql_next(SqlScanner *scanner) {
    skip_blanks(scanner);
    size_t start = scanner->at;
    SqlTokenKind kind = at_end(scanner) ? SQL_END : skip_token(scanner);
    SqlToken token = {kind, str_slice(scanner->sql, start, scanner->at), scanner->depth};
    char sign = kind == SQL_SIGN ? token.text.ptr[0] : '\0';
    if (sign == '(' || sign == '[' || sign == '{')
        scanner->depth++;
    else if ((sign == ')' || sign == ']' || sign == '}') && scanner->depth)
        token.depth = --scanner->depth;
    return token;
}

bool sql_is_word(SqlToken token, const char *word) {
    return token.kind == SQL_WORD && str_eq_nocase(token.text, str_of(word));
}

bool sql_is_sign(SqlToken token, char sign) { return token.kind == SQL_SIGN && token.text.ptr[0] == sign; }

bool sql_is_one_of(SqlToken token, const char *const *words) {
    for (; *words; words++)
        if (sql_is_word(token, *words))
            return true;
    return false;
}

bool sql_next_statement(SqlScanner *scanner, Str *out) {
    size_t start = scanner->at;
    bool has_tokens = false;
    for (;;) {
        SqlToken token = sql_next(scanner);
        if (token.kind != SQL_END && !(sql_is_sign(token, ';') && token.depth == 0)) {
            has_tokens = true;
        } else if (has_tokens) {
            *out = str_trim(str_slice(scanner->sql, start, scanner->at - token.text.len));
            return true;
        } else if (token.kind == SQL_END) {
            return false;
        } else {
            start = scanner->at;
        }
    }
}

Strs sql_split(Arena *arena, Str script, const SqlSyntax *syntax) {
    SqlScanner scanner = {script, syntax};
    Strs statements = {0};
    for (Str statement; sql_next_statement(&scanner, &statement);)
        VEC_PUSH(arena, &statements, statement);
    return statements;
}

bool sql_is_blank(Str sql) {
    SqlScanner scanner = {sql};
    SqlToken token = sql_next(&scanner);
    while (sql_is_sign(token, ';'))
        token = sql_next(&scanner);
    return token.kind == SQL_END;
}

/* A query can still write: `with gone as (delete ...)`, `select ... into`, `explain analyze insert`. */
static bool statement_only_reads(Str statement, const SqlSyntax *syntax) {
    static const char *const readers[] = {"select", "with",    "from",      "values", "table",   "show",   "describe",
                                          "desc",   "explain", "summarize", "pivot",  "unpivot", "exists", NULL};
    static const char *const writers[] = {"insert", "update", "delete", "merge", "create",
                                          "drop",   "alter",  "copy",   NULL};
    SqlScanner scanner = {statement, syntax};
    SqlToken previous = sql_next(&scanner);
    while (sql_is_sign(previous, '('))
        previous = sql_next(&scanner);
    if (!sql_is_one_of(previous, readers))
        return false;
    bool selects_into = sql_is_word(previous, "select") || sql_is_word(previous, "with");
    bool explains = sql_is_word(previous, "explain");
    for (SqlToken token; (token = sql_next(&scanner)).kind != SQL_END; previous = token) {
        bool starts_clause = explains || sql_is_sign(previous, '(') || sql_is_sign(previous, ')');
        SqlScanner ahead = scanner;
        if (starts_clause && sql_is_one_of(token, writers) && sql_next(&ahead).kind != SQL_SIGN)
            return false;
        if (selects_into && token.depth == 0 && sql_is_word(token, "into"))
            return false;
    }
    return true;
}

bool sql_only_reads(Str script, const SqlSyntax *syntax) {
    SqlScanner scanner = {script, syntax};
    for (Str statement; sql_next_statement(&scanner, &statement);)
        TRY(statement_only_reads(statement, syntax));
    return true;
}

bool sql_mentions(Str sql, Str name, const SqlSyntax *syntax) {
    SqlScanner scanner = {sql, syntax};
    for (SqlToken token; (token = sql_next(&scanner)).kind != SQL_END;) {
        size_t start = scanner.at - token.text.len;
        if (token.kind == SQL_STRING || !str_starts_with_nocase(str_skip(sql, start), name))
            continue;
        SqlScanner ahead = scanner;
        while (ahead.at < start + name.len)
            sql_next(&ahead);
        if (ahead.at == start + name.len)
            return true;
    }
    return false;
}
