/* A compiled template: statements and expressions whose names are already tied to slots. */
#pragma once
#include "jinja/jinja.h"

typedef struct Function Function;
typedef struct Statement Statement;

/* Until a variable is assigned, reading it reads the one that it hides. Each such chain ends in a global. */
typedef struct Variable Variable;
struct Variable {
    Name name;
    Variable *hidden; /* NULL for a global */
    int level;        /* how many functions enclose its own */
    int slot;         /* among its function's locals, or the template's globals */
    bool is_read;
};

typedef enum ExprKind {
    EXPR_CONSTANT,  /* `constant` */
    EXPR_NAME,      /* `variable` */
    EXPR_ATTRIBUTE, /* owner; `name` */
    EXPR_ITEM,      /* owner, key */
    EXPR_SLICE,     /* owner, start, stop, step */
    EXPR_LIST,
    EXPR_TUPLE,
    EXPR_DICT, /* key, value, key, value... */
    EXPR_NOT,
    EXPR_NEGATE,
    EXPR_POSITIVE,
    EXPR_ARITHMETIC, /* left, right; `operation` */
    EXPR_CONCAT,
    EXPR_AND,
    EXPR_OR,
    EXPR_COMPARE,     /* the first operand, then each comparand */
    EXPR_COMPARAND,   /* operand; `comparison` */
    EXPR_CONDITIONAL, /* value, condition and perhaps an alternative */
    EXPR_CALL,        /* callee, arguments */
    EXPR_FILTER,      /* subject, arguments; `name` and `builtin`, which is NULL when unknown */
    EXPR_TEST,        /* the same */
    EXPR_KEYWORD,     /* an argument: operand; `name` */
    EXPR_SPREAD,      /* an argument: *operand */
    EXPR_SPREAD_KEYWORDS,
    EXPR_CAPTURED, /* the text of a set or filter block */
    EXPR_FUNCTION, /* `function` */
} ExprKind;

typedef enum Comparison {
    COMPARE_EQUAL,
    COMPARE_NOT_EQUAL,
    COMPARE_LESS,
    COMPARE_AT_MOST,
    COMPARE_GREATER,
    COMPARE_AT_LEAST,
    COMPARE_IN,
    COMPARE_NOT_IN,
} Comparison;

typedef struct Expr Expr;
typedef VEC(Expr *) Exprs;
struct Expr {
    ExprKind kind;
    int16_t height;
    /* False for what Jinja works out as it compiles. It keeps only the spelling of such a result, which shows. */
    bool varies;
    Str text; /* as written */
    Exprs operands;
    union {
        Value constant;
        struct {
            Str name;
            union {
                const Variable *variable;
                const Builtin *builtin;
            };
        };
        Operator operation;
        Comparison comparison;
        const Function *function;
    };
};

/* Statements with variables of their own, which are unassigned each time that it is entered. */
typedef struct Scope {
    Statement *first;
    int first_slot, end_slot;
} Scope;

typedef struct Branch {
    Expr *condition; /* NULL for `else` */
    Statement *first;
} Branch;

typedef struct ForLoop {
    Expr *target, *iterable;
    /* The filter may run ahead of the body, for `loop.last`, so it has its own copy of the target. */
    Expr *filter_target, *filter;
    const Variable *loop;
    Scope body, otherwise;
    bool is_recursive;
} ForLoop;

typedef enum StatementKind {
    STATEMENT_TEXT,    /* `text` */
    STATEMENT_OUTPUT,  /* `value` */
    STATEMENT_DO,      /* `value` */
    STATEMENT_SET,     /* `target`, `value` */
    STATEMENT_CAPTURE, /* `scope`, `value` and, unless the result is output, `target` */
    STATEMENT_SCOPE,   /* `scope` */
    STATEMENT_IF,      /* `branches` */
    STATEMENT_FOR,     /* `loop` */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_REFUSED, /* valid syntax that fails if it is reached; `refusal` */
} StatementKind;

struct Statement {
    StatementKind kind;
    Statement *next;
    Str text; /* for a tag, its first word */
    union {
        struct {
            Expr *target, *value;
            Scope scope;
        };
        VEC(Branch) branches;
        const ForLoop *loop;
        const char *refusal;
    };
};

typedef struct Parameter {
    const Variable *variable;
    Expr *fallback; /* NULL when it has no default */
} Parameter;

/* A macro, a call block's body or a template's own text. Each runs in a frame of its own. */
struct Function {
    Str name;
    VEC(Parameter) parameters;
    /* A macro accepts these only if its body reads them. Each is NULL when a parameter has its name. */
    const Variable *varargs, *kwargs, *caller;
    Statement *first;
    int level, slot_count;
};
Strs function_parameters(Arena *arena, const Function *function);

struct Template {
    Source source;
    Function main;
    int global_count;
    Exprs calls; /* every call of `name` or `owner.name`, in order */
    bool has_tags;
};

struct Macro {
    Template template;
    Strs languages;
};
