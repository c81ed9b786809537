/* What the cells of a seed's column show of its type. */
#pragma once
#include "materialize/seed/moment.h"

enum { ALL_ORDERS = (1 << DATE_ORDERS) - 1 };

/* What the cells so far come to as numbers, with one sign for the decimal point. */
typedef struct NumberEvidence {
    bool is_ruled_out, has_point, has_groups, has_exponent, has_code, has_special, has_numeral;
    bool exceeds_32_bits, exceeds_64_bits, exceeds_double;
    int whole_digits, scale;
} NumberEvidence;

typedef struct MomentEvidence {
    bool is_ruled_out, orders_differ, has_time, has_short_year, is_too_fine;
    bool has_offset, has_shift, has_no_offset; /* a shift is an offset other than zero */
    unsigned shapes, refuted_orders;
} MomentEvidence;

/* Starts as zeros. */
typedef struct CellEvidence {
    size_t value_count;                          /* of cells that are not NULL */
    bool not_boolean, not_adorned;               /* adorned: a number with a currency or percent sign */
    bool has_apostrophes, has_empty_apostrophes; /* round some text, and round none */
    size_t odd_count;                            /* of values that are no number, date or boolean */
    Str first_odd;
    NumberEvidence with_stop, with_comma;
    MomentEvidence moments;
} CellEvidence;

void evidence_observe(CellEvidence *evidence, Str cell);
/* Adds what later cells have shown. */
void evidence_add(CellEvidence *evidence, const CellEvidence *later);

bool seed_cell_is_null(Str text);
/* Whether the text looks like a number, a date or a boolean. */
bool seed_cell_is_typed(Str cell);
