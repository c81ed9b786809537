/* Which column type holds the values of two others. Reads every engine's spellings; holds no state. */
#pragma once
#include "base/str.h"

typedef enum TypeKind {
    KIND_OTHER,
    KIND_NULL,
    KIND_INTEGER,
    KIND_DECIMAL,
    KIND_FLOAT,
    KIND_TEXT,
    KIND_DATE,
    KIND_TIMESTAMP,
    KIND_ENUM,
    KIND_STRUCT,
    KIND_COLLECTION,
} TypeKind;

TypeKind type_kind(Arena *arena, Str type);
static inline bool kind_is_number(TypeKind kind) { return kind >= KIND_INTEGER && kind <= KIND_FLOAT; }
static inline bool kind_is_time(TypeKind kind) { return kind == KIND_DATE || kind == KIND_TIMESTAMP; }
/* A float's bits, or the digits of a timestamp's fraction. */
int type_size(Arena *arena, Str type);

/* A type that holds every value of both, in `stored`'s own spelling when that will do. NO_STR when there is none, and
 * only the values can tell whether anything would be lost. */
Str type_widen(Arena *arena, Str stored, Str incoming);
/* Of two exact numbers: the decimal with the most digits that has the fraction of both. */
Str type_longest_decimal(Arena *arena, Str a, Str b);
/* Of two enums: one with the labels of both, where that can be written; else `incoming`. */
Str type_of_both_enums(Arena *arena, Str stored, Str incoming);

/* Two types that have no common widening: whole ones, or like-placed parts of structs, lists or maps. */
typedef struct Clash {
    Str stored, incoming;
    Str chosen; /* what stands in their place; at first `stored` */
} Clash;
typedef VEC(Clash) Clashes;

/* type_widen, with each clash replaced by its `chosen`. Empty `clashes` are filled in first. */
Str type_settle(Arena *arena, Str stored, Str incoming, Clashes *clashes);
