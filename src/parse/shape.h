/* Shapes: tables that turn what a user wrote into a mapping of the manifest, checked and with every default. */
#pragma once
#include "value/value.h"

typedef enum Form {
    FORM_ANY,
    FORM_TEXT,
    FORM_BOOL,
    FORM_INT,
    FORM_TEXTS, /* one text or a list of them; always gives a list */
    FORM_LIST,
    FORM_MAPPING,
    FORM_DROPPED, /* read elsewhere, and left out of the result */
} Form;

/* How a stronger layer of config meets a weaker one. */
typedef enum Merge { MERGE_REPLACE, MERGE_APPEND, MERGE_UPDATE, MERGE_GRANTS } Merge;

/* A table of these ends with an empty row, or with KEEP_OTHER_KEYS. */
typedef struct Rule {
    const char *key;
    Form form;
    Value fallback;           /* when undefined: an empty list or mapping for those forms, else none */
    const struct Rule *inner; /* the shape of a mapping, or of each item of a list */
    const char *choices;      /* "a, b, c": the texts allowed */
    Value (*expand)(Arena *arena, Value written); /* rewrites a shorthand; applies to each item of a list */
    Merge merge;
    bool required, nullable, any_case, keeps_other_keys;
    bool takes_constants; /* a number, true or false may stand for text */
} Rule;

#define KEEP_OTHER_KEYS                                                                                                \
    { .keeps_other_keys = true }
#define DEFAULT_TEXT(literal) .fallback = {.type = TYPE_STR, .str = {literal, sizeof(literal) - 1}}
#define DEFAULT_BOOL(flag) .fallback = {.type = TYPE_BOOL, .boolean = flag}
#define DEFAULT_INT(number) .fallback = {.type = TYPE_INT, .integer = number}
#define DEFAULT_NONE .fallback = {.type = TYPE_NONE}

/* `written` may be NULL. The result shares only the values that no inner shape rebuilds. */
MUST_USE bool shape_apply(Arena *arena, const Rule *shape, const Dict *written, Dict **out, Error *err);
/* The same, but quicker: the keys are copied from `model`, an earlier result that has no other keys. */
MUST_USE bool shape_apply_like(Arena *arena, const Rule *shape, const Dict *model, const Dict *written, Dict **out,
                               Error *err);
/* One value, by one row. */
MUST_USE bool rule_apply(Arena *arena, const Rule *rule, Value written, Value *out, Error *err);
const Rule *shape_rule(const Rule *shape, Str key);
/* Whether `word` is among `words`, which are written "a, b, c". */
bool is_listed(const char *words, Str word);

/* The list under `key`, or an empty one. */
List list_at(const Dict *dict, const char *key);
/* A new mapping with the entries of both; either may be NULL. */
Dict *dict_merged(Arena *arena, const Dict *weaker, const Dict *stronger);
/* A mapping of one entry. */
Dict *dict_of(Arena *arena, const char *key, Value value);
/* For walking in key order only: the keys become text, each `hash` is the entry's first position, and the result
 * cannot be searched. */
Dict sorted_entries(Arena *arena, const Dict *dict);
/* Adds each text of `value`, one or a list, that `texts` lacks. */
void strs_add_new(Arena *arena, Strs *texts, Value value);

/* The name of a Python dataclass whose repr() dbt hashes, and of the enum in one of its fields. */
typedef struct Record {
    const char *name, *enum_key, *enum_name;
    Str (*member_name)(Str value); /* optional; else the value itself */
} Record;
/* Prints a shaped mapping, a list of them or none as that repr() would, so that checksums equal dbt's. */
void buf_records(Buf *out, Value value, const Record *record);
