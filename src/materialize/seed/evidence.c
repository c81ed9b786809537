#include "materialize/seed/evidence.h"
#include "materialize/seed/numeral.h"
#include <ctype.h>

bool seed_cell_is_null(Str text) { return !text.len || (text.len == 4 && str_eq_nocase(text, S("null"))); }

static bool is_boolean(Str text) { return str_eq_nocase(text, S("true")) || str_eq_nocase(text, S("false")); }

static int larger(int a, int b) { return a > b ? a : b; }

static NumberEvidence number_evidence(Str text, char point) {
    Numeral numeral;
    if (!numeral_read(text, point, &numeral))
        return (NumberEvidence){.has_special = true, .is_ruled_out = !numeral_special(text).len};
    return (NumberEvidence){
        .has_numeral = true,
        .has_point = numeral.has_point,
        .has_groups = numeral.has_groups,
        .has_exponent = numeral.has_exponent,
        .has_code = numeral.is_code,
        .exceeds_32_bits = !numeral_fits_bits(&numeral, 32),
        .exceeds_64_bits = !numeral_fits_bits(&numeral, 64),
        .exceeds_double = !numeral_fits_double(&numeral),
        .whole_digits = numeral_whole_digits(&numeral),
        .scale = -numeral.exponent,
    };
}

static void add_number(NumberEvidence *evidence, const NumberEvidence *more) {
    evidence->is_ruled_out |= more->is_ruled_out;
    evidence->has_special |= more->has_special;
    evidence->has_numeral |= more->has_numeral;
    evidence->has_point |= more->has_point;
    evidence->has_groups |= more->has_groups;
    evidence->has_exponent |= more->has_exponent;
    evidence->has_code |= more->has_code;
    evidence->exceeds_32_bits |= more->exceeds_32_bits;
    evidence->exceeds_64_bits |= more->exceeds_64_bits;
    evidence->exceeds_double |= more->exceeds_double;
    evidence->whole_digits = larger(evidence->whole_digits, more->whole_digits);
    evidence->scale = larger(evidence->scale, more->scale);
}

static void observe_numbers(CellEvidence *evidence, Str text) {
    NumberEvidence seen = {0};
    if (!evidence->with_stop.is_ruled_out) {
        seen = number_evidence(text, '.');
        add_number(&evidence->with_stop, &seen);
    }
    if (evidence->with_comma.is_ruled_out)
        return;
    bool reads_alike = seen.has_numeral && !seen.has_point && !seen.has_groups;
    if (!reads_alike)
        seen = number_evidence(text, ',');
    add_number(&evidence->with_comma, &seen);
}

static void add_moment(MomentEvidence *evidence, const MomentEvidence *more) {
    evidence->is_ruled_out |= more->is_ruled_out;
    evidence->shapes |= more->shapes;
    evidence->refuted_orders |= more->refuted_orders;
    evidence->orders_differ |= more->orders_differ;
    evidence->has_time |= more->has_time;
    evidence->has_short_year |= more->has_short_year;
    evidence->is_too_fine |= more->is_too_fine;
    evidence->has_offset |= more->has_offset;
    evidence->has_shift |= more->has_shift;
    evidence->has_no_offset |= more->has_no_offset;
}

static void observe_moment(MomentEvidence *evidence, Str text) {
    Moment moment;
    bool is_moment = moment_read(text, &moment);
    MomentEvidence seen = {
        .is_ruled_out = !is_moment,
        .shapes = 1u << moment.shape,
        .refuted_orders = ALL_ORDERS & ~moment.orders,
        .orders_differ = moment.has_short_year || moment.days[DAY_FIRST].day != moment.days[MONTH_FIRST].day,
        .has_time = moment.has_time,
        .has_short_year = moment.has_short_year,
        .is_too_fine = moment.is_too_fine,
        .has_offset = moment.has_offset,
        .has_shift = moment.offset_minutes != 0,
        .has_no_offset = !moment.has_offset,
    };
    add_moment(evidence, &seen);
}

static bool is_adorned_number(Str text) {
    const Str signs[] = {S("%"), S("$"), S("€"), S("£"), S("¥")};
    text = str_skip(text, str_starts_with(text, S("-")));
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (str_starts_with(text, signs[i]))
            text = str_skip(text, signs[i].len);
        else if (str_ends_with(text, signs[i]))
            text.len -= signs[i].len;
    }
    Numeral numeral;
    return numeral_read(str_trim(text), '.', &numeral) || numeral_read(str_trim(text), ',', &numeral);
}

void evidence_observe(CellEvidence *evidence, Str cell) {
    Str text = str_trim(cell);
    if (seed_cell_is_null(text))
        return;
    evidence->value_count++;
    evidence->has_empty_apostrophes |= str_eq(cell, S("''"));
    evidence->has_apostrophes |= text.len > 2 && text.ptr[0] == '\'' && text.ptr[text.len - 1] == '\'';
    evidence->not_boolean = evidence->not_boolean || !is_boolean(text);
    observe_numbers(evidence, text);
    if (evidence->with_stop.is_ruled_out && evidence->with_comma.is_ruled_out)
        evidence->not_adorned = evidence->not_adorned || !is_adorned_number(text);
    if (!evidence->moments.is_ruled_out)
        observe_moment(&evidence->moments, text);
    if (evidence->with_stop.is_ruled_out && evidence->moments.is_ruled_out && !seed_cell_is_typed(text)) {
        evidence->odd_count++;
        evidence->first_odd = str_or(evidence->first_odd, text);
    }
}

void evidence_add(CellEvidence *evidence, const CellEvidence *later) {
    evidence->value_count += later->value_count;
    evidence->not_boolean |= later->not_boolean;
    evidence->not_adorned |= later->not_adorned;
    evidence->has_apostrophes |= later->has_apostrophes;
    evidence->has_empty_apostrophes |= later->has_empty_apostrophes;
    evidence->odd_count += later->odd_count;
    evidence->first_odd = str_or(evidence->first_odd, later->first_odd);
    add_number(&evidence->with_stop, &later->with_stop);
    add_number(&evidence->with_comma, &later->with_comma);
    add_moment(&evidence->moments, &later->moments);
}

bool seed_cell_is_typed(Str cell) {
    Str text = str_trim(cell);
    if (!text.len || !isdigit((unsigned char)text.ptr[text.len - 1]))
        return is_boolean(text);
    Numeral numeral;
    Moment moment;
    return numeral_read(text, '.', &numeral) || numeral_read(text, ',', &numeral) || moment_read(text, &moment);
}
