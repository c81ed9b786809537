#include "materialize/seed/typing.h"
#include "materialize/seed/numeral.h"
#include "value/datetime.h"
#include "value/number.h"
#include <stdlib.h>

enum { MAX_PRECISION = 38, SHOWN_BYTES = 60 };

const char *seed_kind_name(SeedKind kind) {
    static const char *const names[] = {"text",    "integer", "bigint",    "decimal",     "float",
                                        "boolean", "date",    "timestamp", "timestamptz", "text"};
    return names[kind];
}

/* `hint` is the column_types entry that gives another reading, if there is one, and `gives` says which. */
static void explain(Arena *arena, SeedColumn *column, const char *reading, const char *hint, const char *gives) {
    Buf text = {arena};
    buf_format(&text, "column %.*s %s", STR_ARG(column->name), reading);
    if (hint && !column->declared.len)
        buf_format(&text, "; column_types: {%.*s: %s} %s", STR_ARG(column->name), hint, gives);
    column->notice = buf_str(&text);
}

static bool fits_stop(const SeedColumn *column) {
    return !column->seen.with_stop.is_ruled_out && column->seen.with_stop.has_numeral;
}

static bool fits_comma(const SeedColumn *column) {
    return !column->seen.with_comma.is_ruled_out && column->seen.with_comma.has_point;
}

static void choose_point(Arena *arena, SeedColumn *column, bool file_has_commas) {
    column->point = !fits_stop(column) || (fits_comma(column) && file_has_commas) ? ',' : '.';
    if (fits_stop(column) && fits_comma(column))
        explain(arena, column,
                column->point == ',' ? "has numbers like 1,234, whose comma is read as the decimal point"
                                     : "has numbers like 1,234, whose comma is read as a thousands separator",
                "text", "keeps them as written");
    else if (column->point == ',')
        explain(arena, column, "is read as numbers with a decimal comma", "text", "keeps them as written");
    else if (column->seen.with_stop.has_groups)
        explain(arena, column, "is read as numbers with thousands separators", "text", "keeps them as written");
    else if (file_has_commas && !column->seen.with_comma.is_ruled_out && column->seen.with_comma.has_groups)
        explain(arena, column, "has numbers like 1.234, whose full stop is read as the decimal point", "text",
                "keeps them as written");
}

static void settle_number(Arena *arena, SeedColumn *column) {
    const NumberEvidence *seen = column->point == ',' ? &column->seen.with_comma : &column->seen.with_stop;
    bool is_whole = !seen->scale && !seen->has_special;
    const char *dbt_type = seen->scale ? "float8" : "integer";
    column->scale = seen->scale;
    column->precision = is_whole ? MAX_PRECISION : seen->whole_digits + seen->scale;
    if (seen->has_code) {
        explain(arena, column, "stays text, since numbers would lose its leading zeros or plus signs", dbt_type,
                "reads it as dbt does");
    } else if (is_whole && !seen->exceeds_64_bits) {
        column->kind = seen->exceeds_32_bits ? SEED_BIGINT : SEED_INTEGER;
    } else if (!seen->exceeds_double && (!is_whole || seen->has_exponent)) {
        column->kind = SEED_FLOAT;
    } else {
        bool fits = !seen->has_special && seen->whole_digits + seen->scale <= MAX_PRECISION;
        column->kind = fits ? SEED_DECIMAL : SEED_TEXT;
        if (!fits || !is_whole)
            explain(arena, column,
                    fits ? "is loaded as exact decimals, since a double would round it"
                         : "stays text, since it has more digits than a number can hold",
                    "float8", "rounds it as dbt does");
    }
}

static bool is_iso_that_dbt_reads(const MomentEvidence *seen) {
    return seen->shapes == 1u << SHAPE_ISO_DATE || seen->shapes == 1u << SHAPE_ISO_SPACED ||
           seen->shapes == 1u << SHAPE_ISO_T;
}

static bool has_local_dates(const SeedColumn *column) {
    return !column->seen.moments.is_ruled_out && column->seen.moments.shapes & 1u << SHAPE_LOCAL;
}

static bool reads_several_ways(const MomentEvidence *seen) {
    return __builtin_popcount(ALL_ORDERS & ~seen->refuted_orders) > 1 && seen->orders_differ;
}

static const char *reason_to_keep_text(const MomentEvidence *seen) {
    if (seen->refuted_orders == ALL_ORDERS)
        return "stays text, since some of its dates put the day first and others the month";
    if (seen->has_short_year)
        return "stays text, since its dates do not give their century; write them as YYYY-MM-DD";
    if (reads_several_ways(seen))
        return "stays text, since its dates read both day first and month first; write them as YYYY-MM-DD";
    if (seen->is_too_fine)
        return "stays text, since a timestamp would drop its digits below a microsecond";
    if (seen->has_shift && seen->has_no_offset)
        return "stays text, since only some of its times have a UTC offset";
    return NULL;
}

static SeedKind moment_kind(const MomentEvidence *seen) {
    return seen->has_shift ? SEED_TIMESTAMPTZ : seen->has_time ? SEED_TIMESTAMP : SEED_DATE;
}

static void settle_moment(Arena *arena, SeedColumn *column) {
    const MomentEvidence *seen = &column->seen.moments;
    const char *reason = reason_to_keep_text(seen);
    if (reason) {
        explain(arena, column, reason, has_local_dates(column) ? NULL : "timestamp", "reads it as dbt does");
        return;
    }
    column->kind = moment_kind(seen);
    column->order = (DateOrder)__builtin_ctz(ALL_ORDERS & ~seen->refuted_orders);
    if (has_local_dates(column))
        explain(arena, column, "is read as dates, though they are not ISO", "text", "keeps it as text, as dbt does");
    else if (seen->has_shift)
        explain(arena, column, "keeps its UTC offsets, in a timestamp with time zone", "timestamp", "gives dbt's type");
}

static bool declared_as(const SeedColumn *column, const char *words) {
    Str word, rest = str_of(words);
    for (bool more = true; more;) {
        more = str_cut(rest, S(" "), &word, &rest);
        if (str_find_nocase(column->declared, word) != NOT_FOUND)
            return true;
    }
    return false;
}

static void settle_declared_dates(Arena *arena, SeedColumn *column, bool day_first) {
    static const char *const readings[] = {
        "has dates that read several ways, and they are read year first; write them as YYYY-MM-DD to be sure",
        "has dates that read several ways, and they are read day first; write them as YYYY-MM-DD to be sure",
        "has dates that read several ways, and they are read month first; write them as YYYY-MM-DD to be sure"};
    unsigned orders = ALL_ORDERS & ~column->seen.moments.refuted_orders;
    column->kind = moment_kind(&column->seen.moments);
    column->order = !day_first && orders & 1u << MONTH_FIRST ? MONTH_FIRST : (DateOrder)__builtin_ctz(orders);
    if (reads_several_ways(&column->seen.moments))
        explain(arena, column, readings[column->order], NULL, NULL);
}

/* The engine reads the cells as the declared type. They are respelt only where it could not. */
static void settle_declared(Arena *arena, SeedColumn *column, SeedHabits habits, bool file_has_commas) {
    if (declared_as(column, "char text string"))
        return;
    column->kind = SEED_AS_WRITTEN;
    if (declared_as(column, "int num dec float double real") &&
        (fits_comma(column) || (fits_stop(column) && column->seen.with_stop.has_groups))) {
        column->kind = SEED_FLOAT;
        choose_point(arena, column, file_has_commas && !declared_as(column, "int"));
    } else if (declared_as(column, "date timestamp") && has_local_dates(column) &&
               column->seen.moments.refuted_orders != ALL_ORDERS) {
        settle_declared_dates(arena, column, habits.day_first);
    }
}

static void explain_odd_value(Arena *arena, SeedColumn *column) {
    Str shown = column->seen.first_odd.len <= SHOWN_BYTES ? value_repr(arena, value_str(column->seen.first_odd))
                                                          : S("a long text");
    explain(
        arena, column,
        str_format(arena, "stays text because of %.*s, though most of its values are numbers or dates", STR_ARG(shown))
            .ptr,
        "text", "says that this is meant");
}

static void settle(Arena *arena, SeedColumn *column, bool file_has_commas) {
    if (!column->seen.value_count) {
        column->kind = SEED_INTEGER;
    } else if (fits_stop(column) || fits_comma(column)) {
        choose_point(arena, column, file_has_commas);
        settle_number(arena, column);
    } else if (has_local_dates(column) ||
               (!column->seen.moments.is_ruled_out && is_iso_that_dbt_reads(&column->seen.moments))) {
        settle_moment(arena, column);
    } else if (!column->seen.not_boolean) {
        column->kind = SEED_BOOLEAN;
    } else if (column->seen.has_apostrophes) {
        explain(arena, column, "keeps the apostrophes round its values; only double quotes wrap a cell", NULL, NULL);
    } else if (column->seen.has_empty_apostrophes) {
        explain(arena, column, "has cells of just '', which are read as NULL; write \"''\" to keep one", NULL, NULL);
    } else if (column->seen.with_stop.is_ruled_out && column->seen.with_comma.is_ruled_out &&
               !column->seen.not_adorned) {
        explain(arena, column, "stays text, since its numbers have currency or percent signs, or mixed separators",
                NULL, NULL);
    } else if (column->seen.odd_count && column->seen.odd_count * 3 <= column->seen.value_count) {
        explain_odd_value(arena, column);
    }
}

void seed_columns_settle(Arena *arena, SeedColumns columns, SeedHabits habits) {
    bool shows_commas = false, shows_stops = false;
    EACH (column, columns) {
        shows_commas |= fits_comma(column) && !fits_stop(column);
        shows_stops |= fits_stop(column) && column->seen.with_stop.has_point && column->seen.with_comma.is_ruled_out;
    }
    bool file_has_commas = !shows_stops && (shows_commas || habits.has_semicolons);
    EACH (column, columns) {
        column->blanks_are_null = habits.blanks_are_null;
        if (column->declared.len)
            settle_declared(arena, column, habits, file_has_commas);
        else
            settle(arena, column, file_has_commas);
    }
}

static void buf_plain_text(Buf *out, Str text, bool is_escaped) {
    if (!is_escaped) {
        buf_quoted(out, text, '"');
        return;
    }
    buf_char(out, '"');
    buf_add(out, text);
    buf_char(out, '"');
}

static void buf_plain_moment(Buf *out, const SeedColumn *column, Str text) {
    Moment moment;
    moment_read(text, &moment);
    buf_moment(out, &moment, column->order, column->kind != SEED_DATE);
    int minutes = abs(moment.offset_minutes);
    if (column->kind == SEED_TIMESTAMPTZ)
        buf_format(out, "%c%02d:%02d", moment.offset_minutes < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

/* Text keeps its spaces. A bare '' is SQL's way to write an empty cell. */
static Str content(const SeedColumn *column, SplitCell cell) {
    if (!column->seen.has_apostrophes && !column->declared.len && !cell.is_quoted && str_eq(cell.text, S("''")))
        return S("");
    bool keeps_spaces =
        column->kind == SEED_TEXT && !(column->blanks_are_null && seed_cell_is_null(str_trim(cell.text)));
    return keeps_spaces ? cell.text : str_trim(cell.text);
}

static bool is_plain_date(const SeedColumn *column, Str text) {
    return column->kind == SEED_DATE && column->seen.moments.shapes == 1u << SHAPE_ISO_DATE &&
           text.len == strlen("YYYY-MM-DD") && !str_contains(text, S(" "));
}

void buf_seed_cell(Buf *out, const SeedColumn *column, SplitCell cell) {
    Str text = content(column, cell);
    Numeral numeral;
    if (seed_cell_is_null(text))
        return;
    if (column->kind == SEED_TEXT || column->kind == SEED_AS_WRITTEN)
        buf_plain_text(out, text, cell.is_quoted);
    else if (column->kind == SEED_BOOLEAN)
        buf_add(out, text.len == 4 ? S("true") : S("false"));
    else if (is_plain_date(column, text))
        buf_add(out, text);
    else if (column->kind >= SEED_DATE)
        buf_plain_moment(out, column, text);
    else if (numeral_read(text, column->point, &numeral))
        buf_numeral(out, &numeral);
    else
        buf_add(out, numeral_special(text));
}

Value seed_cell_value(Arena *arena, const SeedColumn *column, SplitCell cell) {
    if (seed_cell_is_null(content(column, cell)))
        return NONE;
    if (column->kind == SEED_TEXT || column->kind == SEED_AS_WRITTEN)
        return value_str(split_cell_text(arena, cell));
    Buf plain = {arena};
    buf_seed_cell(&plain, column, cell);
    Value value = value_str(buf_str(&plain)), read;
    int64_t micros;
    if (column->kind == SEED_BOOLEAN)
        return value_bool(str_is(value.str, "true"));
    if (column->kind < SEED_BOOLEAN)
        return decimal_parse(arena, value.str, &read) ? read : value;
    if (!datetime_parse_iso(arena, value.str, &read))
        return value;
    return column->kind == SEED_DATE && value_to_micros(read, &micros) ? value_date(arena, micros / MICROS_PER_DAY)
                                                                       : read;
}
