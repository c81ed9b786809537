/* The table of flags, which drives parsing, the DBT_* variables, the project's `flags:`, --help and completion. */
#pragma once
#include "cli/commands.h"

typedef enum OptionKind {
    OPTION_SWITCH, /* also takes --no-NAME */
    OPTION_TEXT,
    OPTION_PATH, /* made absolute, since drip then moves to the project's folder */
    OPTION_NUMBER,
    OPTION_LIST,    /* takes the words up to the next flag, and may be repeated */
    OPTION_MAPPING, /* YAML */
} OptionKind;

enum OptionTrait {
    FROM_ENVIRONMENT = 1, /* DBT_ENGINE_KEY, else DBT_KEY */
    FROM_PROJECT = 2,     /* `flags:` in dbt_project.yml */
    KEPT_BY_RETRY = 4,
};

typedef struct Option {
    const char *key;       /* in `flags.all`; "full_refresh" is typed --full-refresh */
    const char *spellings; /* optional: more ways to type it, between spaces */
    OptionKind kind;
    unsigned commands; /* a bit for each CommandId that takes it */
    unsigned traits;
    const char *fallback; /* as it would be typed; NULL for off, empty or absent */
    const char *values;   /* "a|b" are the only choices; anything else only names the value in --help */
    const char *help;     /* NULL for a flag that drip accepts and ignores */
} Option;

#define ALL_COMMANDS ((1u << COMMAND_COUNT) - 1)

/* Ends with an empty row. */
extern const Option options[];

bool option_applies(const Option *option, const Subcommand *command);
bool option_has_choices(const Option *option);
/* "--full-refresh". */
Str option_name(Arena *arena, const Option *option);
/* What --help and completion offer: the name, or its "--no-" form for a switch that is on by default. */
Str option_useful_name(Arena *arena, const Option *option);
/* The option typed as `word`, of any command when `command` is NULL; NULL when there is none. */
const Option *option_find(Str word, const Subcommand *command, bool *is_negated);
/* Sets the option in `flags` from its text, or for a list adds to it. Errors say that `origin` was at fault. */
MUST_USE bool option_set(Dict *flags, const Option *option, Str text, Str origin, Error *err);
