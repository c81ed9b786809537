/* Just enough of SQL's lexical rules to step over comments and strings. Holds no state. */
#pragma once
#include "engine/sql_syntax.h"

typedef enum SqlTokenKind {
    SQL_END,
    SQL_WORD,
    SQL_QUOTED_NAME, /* "name" or `name` */
    SQL_STRING,      /* '...', E'...' or $tag$...$tag$ */
    SQL_NUMBER,
    SQL_SIGN, /* one character */
} SqlTokenKind;

typedef struct SqlToken {
    SqlTokenKind kind;
    Str text;  /* points into the scanned text */
    int depth; /* brackets open around it; a bracket itself counts as outside */
} SqlToken;

typedef struct SqlScanner {
    Str sql;
    const SqlSyntax *syntax;
    size_t at;
    int depth;
} SqlScanner;

/* Skips white space and comments. An unclosed string or comment runs to the end. */
SqlToken sql_next(SqlScanner *scanner);
bool sql_is_word(SqlToken token, const char *word);           /* in any letter case */
bool sql_is_one_of(SqlToken token, const char *const *words); /* the list ends with NULL */
bool sql_is_sign(SqlToken token, char sign);
/* The next statement that is more than comments, without its semicolon; false at the end. */
bool sql_next_statement(SqlScanner *scanner, Str *out);
/* The statements of a script without their semicolons; those with only comments are left out. */
Strs sql_split(Arena *arena, Str script, const SqlSyntax *syntax);
/* True when there is nothing but white space, comments and semicolons. */
bool sql_is_blank(Str sql);
/* True when every statement only reads. */
bool sql_only_reads(Str script, const SqlSyntax *syntax);
/* True when `name`, such as a rendered relation, stands as whole tokens outside comments and strings. */
bool sql_mentions(Str sql, Str name, const SqlSyntax *syntax);
