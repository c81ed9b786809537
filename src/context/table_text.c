#include "context/table_text.h"
#include "value/number.h"
#include "value/unicode.h"

static Str cell_text(Arena *arena, Value cell) { return value_is_set(cell) ? value_text(arena, cell) : S(""); }

static Str shortened(Arena *arena, Str text, size_t width) {
    text = str_replace(arena, text, S("\n"), S("↵"));
    if (width <= 3 || unicode_length(text) <= width)
        return text;
    return str_concat(arena, unicode_slice(text, 0, width - 3), S("..."));
}

/* A column's heading, rule and cells, all of one width. */
static Strs laid_out_column(Arena *arena, const Reply *table, size_t column, size_t rows, size_t max_width) {
    Strs lines = {0};
    Side padding = SIDE_LEFT;
    VEC_PUSH(arena, &lines, shortened(arena, table->fields.items[column].name, max_width));
    VEC_PUSH(arena, &lines, S("-"));
    for (size_t row = 0; row < rows; row++) {
        Value cell = table_cell(table, row, column);
        padding = cell.type == TYPE_STR ? SIDE_RIGHT : padding;
        VEC_PUSH(arena, &lines, shortened(arena, cell_text(arena, cell), value_is_number(cell) ? SIZE_MAX : max_width));
    }
    if (rows < table->row_count)
        VEC_PUSH(arena, &lines, S("..."));
    size_t width = 0;
    EACH (line, lines)
        width = unicode_length(*line) > width ? unicode_length(*line) : width;
    EACH (line, lines)
        *line = unicode_pad(arena, *line, width, line == &lines.items[1] ? S("-") : S(" "), padding);
    return lines;
}

Str table_layout_within(Arena *arena, const Reply *table, Layout limits) {
    size_t rows = table->row_count < limits.max_rows ? table->row_count : limits.max_rows;
    size_t count = table->fields.len < limits.max_columns ? table->fields.len : limits.max_columns;
    Strs *columns = NEW_ARRAY(arena, Strs, count);
    for (size_t column = 0; column < count; column++)
        columns[column] = laid_out_column(arena, table, column, rows, limits.max_column_width);
    Buf out = {arena};
    for (size_t line = 0; count && line < columns[0].len; line++) {
        buf_cstr(&out, line ? "\n|" : "|");
        for (size_t column = 0; column < count; column++)
            buf_format(&out, " %.*s |", STR_ARG(columns[column].items[line]));
        if (count < table->fields.len)
            buf_cstr(&out, line == 1 ? " --- |" : " ... |");
    }
    return buf_str(&out);
}

Str table_layout(Arena *arena, const Reply *table, size_t max_rows) {
    enum { WIDEST_CELL = 40 };
    return table_layout_within(arena, table, (Layout){max_rows, SIZE_MAX, WIDEST_CELL});
}

static void add_csv_cell(Buf *out, Str text, size_t column) {
    buf_cstr(out, column ? "," : "");
    if (str_contains(text, S(",")) || str_contains(text, S("\"")) || str_contains(text, S("\n")) ||
        str_contains(text, S("\r")))
        buf_quoted(out, text, '"');
    else
        buf_add(out, text);
}

Str table_csv(Arena *arena, const Reply *table) {
    Buf out = {arena};
    for (size_t column = 0; column < table->fields.len; column++)
        add_csv_cell(&out, table->fields.items[column].name, column);
    buf_char(&out, '\n');
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t column = 0; column < table->fields.len; column++)
            add_csv_cell(&out, cell_text(arena, table_cell(table, row, column)), column);
        buf_char(&out, '\n');
    }
    return buf_str(&out);
}

List *table_records(Arena *arena, const Reply *table) {
    List *records = list_new(arena);
    for (size_t row = 0; row < table->row_count; row++) {
        Dict *record = dict_new(arena);
        for (size_t column = 0; column < table->fields.len; column++)
            dict_put(record, value_str(table->fields.items[column].name), table_cell(table, row, column));
        list_push(records, value_dict(record));
    }
    return records;
}
