#include "materialize/seed/seed.h"
#include "base/map.h"
#include "base/parallel.h"
#include "materialize/seed/layout.h"

enum { STRETCH_ROWS = 2048 };

typedef struct Reading {
    Arena *arena;
    Error *err;
    SeedOptions options;
    Seed *seed;
    size_t named_width; /* up to the header's last name */
    size_t width;       /* of every row: the first may differ from the header in empty cells at its end */
    size_t bare_rows;   /* rows of nothing but separators since the last one with a value */
    int bare_line, first_null_line;
    bool dropped_bare_rows;
} Reading;

#define NOTICE(reading, ...)                                                                                           \
    VEC_PUSH((reading)->arena, &(reading)->seed->notices, str_format((reading)->arena, __VA_ARGS__))
#define broken(reading, line, ...)                                                                                     \
    fail_at((reading)->err, ERROR_COMPILATION, ((Place){(reading)->options.path, line}), __VA_ARGS__)

static bool check_step(Reading *reading, SplitStep step, int line) {
    if (step == SPLIT_UNCLOSED_QUOTE)
        return broken(reading, line, "the quote that opens on line %d never closes", line);
    if (step == SPLIT_TEXT_AFTER_QUOTE)
        return broken(reading, line,
                      "the quoted cell that starts on line %d has text after its closing quote; close it, and write "
                      "each quote inside it twice (\"\")",
                      line);
    return true;
}

static void add_column(Reading *reading, Str written) {
    SeedColumns *columns = &reading->seed->columns;
    Str name = str_trim(written);
    Value declared = dict_lookup(reading->options.column_types, name);
    if (!value_is_set(declared))
        declared = dict_lookup(reading->options.column_types, written);
    SeedColumn column = {name, columns->len, value_is_set(declared) ? value_text(reading->arena, declared) : NO_STR};
    VEC_PUSH(reading->arena, columns, column);
    if (name.len)
        reading->named_width = columns->len;
}

static void note_layout(Reading *reading, const Layout *layout) {
    const Splitter *reader = &layout->reader;
    if (layout->has_title)
        NOTICE(reading, "the header is taken from line %d, and the text above it is skipped", reader->line);
    if (!reading->options.delimiter.len && !str_is(reader->delimiter, ","))
        NOTICE(reading, "cells are taken to be separated by %s; set `delimiter` to choose",
               str_is(reader->delimiter, "\t") ? "tabs"
                                               : str_format(reading->arena, "'%.*s'", STR_ARG(reader->delimiter)).ptr);
    if (reader->trims_start || reader->trims_end)
        NOTICE(reading, "spaces round the separators are dropped, as in the header; quote a cell to keep them");
}

static bool read_header(Reading *reading, Str text) {
    Layout layout = layout_find(reading->arena, text, reading->options.delimiter);
    note_layout(reading, &layout);
    SplitRow header = {0};
    SplitStep step = split_next(reading->arena, &layout.reader, &header);
    TRY(check_step(reading, step, header.line));
    EACH (cell, header)
        add_column(reading, split_cell_text(reading->arena, *cell));
    reading->seed->body = layout.reader;
    return reading->named_width || broken(reading, 1, "this seed is empty; it needs at least a line of column names");
}

static bool check_width(Reading *reading, const SplitRow *row) {
    size_t header_width = reading->seed->columns.len, used = row->len;
    while (used > header_width && !str_trim(row->items[used - 1].text).len)
        used--;
    if (!reading->width)
        reading->width = row->len >= reading->named_width && used <= header_width ? row->len : header_width;
    if (row->len == reading->width && used <= header_width)
        return true;
    size_t wanted = used > header_width ? header_width : reading->width;
    return broken(reading, row->line, "line %d has %zu cell%s instead of %zu; %s", row->line, row->len,
                  row->len == 1 ? "" : "s", wanted,
                  row->len > wanted ? "put quotes round a value that holds the separator"
                                    : "an empty cell still needs its separator");
}

/* In a file of one column, an empty line is all that a row of NULLs can look like. */
static bool is_skipped(const Seed *seed, const SplitRow *row) { return split_is_empty_line(row) && seed->is_wide; }

static void settle_bare_rows(Reading *reading, const Splitter *row_start) {
    Seed *seed = reading->seed;
    if (!seed->row_count) {
        seed->body = *row_start;
        reading->dropped_bare_rows = reading->bare_rows && seed->is_wide;
    } else if (reading->bare_rows) {
        seed->row_count += reading->bare_rows;
        reading->first_null_line = reading->first_null_line ? reading->first_null_line : reading->bare_line;
    }
    reading->bare_rows = 0;
}

/* With no data for them to stand before or after, bare rows are the data. */
static void keep_only_bare_rows(Reading *reading) {
    Seed *seed = reading->seed;
    VEC_PUSH(reading->arena, &seed->stretches, (SeedStretch){seed->body});
    seed->row_count = reading->bare_rows;
    reading->first_null_line = reading->bare_line;
    reading->bare_rows = 0;
}

static bool read_rows(Reading *reading) {
    Seed *seed = reading->seed;
    SplitRow row = {0};
    for (Splitter reader = seed->body;;) {
        Splitter row_start = reader;
        SplitStep step = split_next(reading->arena, &reader, &row);
        if (step != SPLIT_ROW)
            return check_step(reading, step, row.line);
        if (is_skipped(seed, &row))
            continue;
        if (!str_trim(row.items->text).len && !split_filled(&row)) {
            reading->bare_line = reading->bare_rows++ ? reading->bare_line : row.line;
            continue;
        }
        TRY(check_width(reading, &row));
        settle_bare_rows(reading, &row_start);
        if (seed->row_count >= seed->stretches.len * STRETCH_ROWS)
            VEC_PUSH(reading->arena, &seed->stretches, (SeedStretch){row_start, seed->row_count});
        seed->row_count++;
    }
}

static void next_row(Arena *arena, const Seed *seed, Splitter *reader, SplitRow *row) {
    while (split_next(arena, reader, row) == SPLIT_ROW && is_skipped(seed, row))
        continue;
}

static SplitCell cell_of(const SplitRow *row, const SeedColumn *column) {
    return column->position < row->len ? row->items[column->position] : (SplitCell){0};
}

static SeedStretch stretch_after(const Seed *seed, size_t index) {
    return index + 1 < seed->stretches.len ? seed->stretches.items[index + 1]
                                           : (SeedStretch){.first_row = seed->row_count};
}

/* For each stretch, what it shows of each column. */
typedef struct Survey {
    const Seed *seed;
    CellEvidence *seen;
} Survey;

static void survey_stretch(void *data, size_t index, Arena *arena) {
    const Survey *survey = data;
    const Seed *seed = survey->seed;
    SeedStretch own = seed->stretches.items[index];
    CellEvidence *seen = survey->seen + index * seed->columns.len;
    SplitRow row = {0};
    for (size_t i = own.first_row, end = stretch_after(seed, index).first_row; i < end; i++) {
        next_row(arena, seed, &own.start, &row);
        for (size_t place = 0; place < row.len && place < seed->columns.len; place++)
            evidence_observe(&seen[place], row.items[place].text);
    }
}

static void survey_cells(Arena *arena, Seed *seed) {
    size_t width = seed->columns.len, count = seed->stretches.len * width;
    Survey survey = {seed, NEW_ARRAY(arena, CellEvidence, count)};
    parallel_for(arena, seed->stretches.len, survey_stretch, &survey);
    for (size_t i = 0; i < count; i++)
        evidence_add(&seed->columns.items[i % width].seen, &survey.seen[i]);
}

/* As dbt names them: a column with no name gets the letter of its place, and a repeated name gets a number. */
static void name_column(Reading *reading, SeedColumn *column, Map *taken) {
    Arena *arena = reading->arena;
    Str written = column->name, base = written;
    if (!base.len) {
        Buf letters = {arena};
        buf_repeat(&letters, (char)('a' + column->position % 26), column->position / 26 % 8 + 1);
        base = column->name = buf_str(&letters);
    }
    size_t *uses = map_get(taken, str_lower(arena, base));
    while (map_get(taken, str_lower(arena, column->name)))
        column->name = str_format(arena, "%.*s_%zu", STR_ARG(base), ++*uses + 1);
    map_put(taken, str_lower(arena, column->name), NEW(arena, size_t));
    if (!str_eq(column->name, written))
        NOTICE(reading, "column %zu has %s, so it is called %.*s", column->position + 1,
               written.len ? "the name of an earlier one" : "no name", STR_ARG(column->name));
}

static void name_columns(Reading *reading) {
    SeedColumns *columns = &reading->seed->columns;
    Map taken = {reading->arena};
    size_t kept = 0;
    EACH (column, *columns) {
        if (column->name.len || column->seen.value_count) {
            name_column(reading, column, &taken);
            columns->items[kept++] = *column;
        }
    }
    columns->len = kept;
}

bool seed_read(Arena *arena, Str text, SeedOptions options, Seed *out, Error *err) {
    *out = (Seed){0};
    Reading reading = {arena, err, options, out};
    size_t nul = str_find(text, (Str){"", 1});
    if (nul != NOT_FOUND)
        return broken(&reading, place_at(options.path, text, nul).line,
                      "this file holds NUL bytes, so it is not UTF-8 text; save it as CSV in UTF-8");
    TRY(read_header(&reading, text));
    out->is_wide = out->columns.len > 1;
    TRY(read_rows(&reading));
    if (!out->row_count && reading.bare_rows)
        keep_only_bare_rows(&reading);
    if (reading.first_null_line)
        NOTICE(&reading, "line %d has no values, and is loaded as a row of NULLs", reading.first_null_line);
    if (reading.dropped_bare_rows || (reading.bare_rows && out->is_wide))
        NOTICE(&reading, "rows of bare separators before or after the data are skipped; write null in one to keep it");
    survey_cells(arena, out);
    name_columns(&reading);
    seed_columns_settle(arena, out->columns,
                        (SeedHabits){str_is(out->body.delimiter, ";"), options.day_first, options.blanks_are_null});
    EACH (column, out->columns) {
        if (column->notice.len)
            VEC_PUSH(arena, &out->notices, column->notice);
    }
    return true;
}

typedef struct Conversion {
    const Seed *seed;
    Strs parts;
} Conversion;

static void convert_stretch(void *data, size_t index, Arena *arena) {
    const Conversion *conversion = data;
    const Seed *seed = conversion->seed;
    SeedStretch own = seed->stretches.items[index];
    SeedStretch next = stretch_after(seed, index);
    Buf out = {arena};
    buf_reserve(&out, own.start.rest.len - next.start.rest.len + (next.first_row - own.first_row) * seed->columns.len);
    SplitRow row = {0};
    for (size_t i = own.first_row; i < next.first_row; i++) {
        next_row(arena, seed, &own.start, &row);
        EACH (column, seed->columns) {
            buf_seed_cell(&out, column, cell_of(&row, column));
            buf_char(&out, column + 1 == column_end ? '\n' : ',');
        }
    }
    conversion->parts.items[index] = buf_str(&out);
}

Strs seed_plain_csv(Arena *arena, const Seed *seed) {
    Conversion conversion = {seed, {NEW_ARRAY(arena, Str, seed->stretches.len), seed->stretches.len}};
    parallel_for(arena, seed->stretches.len, convert_stretch, &conversion);
    return conversion.parts;
}

Value *seed_values(Arena *arena, const Seed *seed) {
    Value *values = NEW_ARRAY(arena, Value, seed->row_count * seed->columns.len), *next = values;
    Splitter reader = seed->body;
    SplitRow row = {0};
    for (size_t i = 0; i < seed->row_count; i++) {
        next_row(arena, seed, &reader, &row);
        EACH (column, seed->columns)
            *next++ = seed_cell_value(arena, column, cell_of(&row, column));
    }
    return values;
}
