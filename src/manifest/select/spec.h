/* What was asked for, from the command line or selectors.yml, as a tree of criteria and set operators. */
#pragma once
#include "manifest/select.h"
#include "manifest/select/methods.h"

typedef struct Spec Spec;
struct Spec {
    Criterion criterion; /* a leaf has a method, */
    Spec *named;         /* or starts from what another selector chooses */
    size_t parents_depth, children_depth;
    bool with_childrens_parents; /* the @ operator */

    SetOperator operation; /* any other node combines its parts, from the left */
    VEC(Spec *) parts;
    Str expected; /* as typed, if matching nothing deserves a warning */

    Indirect indirect;
    /* Filled by evaluation, once, since one selector may be part of many. `possible` adds the tests that wait to
     * see whether their other parents get selected. */
    NodeSet chosen, possible;
};

/* Takes [@][[n]+][method:]value[+[n]] apart, and sets the operators of `spec`. */
void spec_split(Arena *arena, Str text, Spec *spec, Str *method, Str *value);
MUST_USE bool spec_parse(Arena *arena, const Manifest *manifest, const Selection *selection, Spec **out, Error *err);
