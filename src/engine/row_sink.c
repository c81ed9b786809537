#include "engine/row_sink.h"
#include "engine/plain_csv.h"
#include "value/json.h"

void sink_add_field(RowSink *sink, Str name, Str type) {
    VEC_PUSH(sink->arena, &sink->reply->fields, (Field){str_copy(sink->arena, name), str_copy(sink->arena, type)});
}

static Str csv_text(Arena *scratch, CellKind kind, Value cell) {
    if (!value_is_set(cell))
        return NO_STR;
    if (cell.type == TYPE_FLOAT) /* JSON has no NaN or infinity */
        return value_text(scratch, cell);
    if (cell.type != TYPE_STR)
        return json_text(scratch, cell);
    if (kind == CELL_TIMESTAMP && str_ends_with(cell.str, S(" UTC")))
        return str_replace(scratch, cell.str, S(" UTC"), S("+00:00"));
    return cell.str;
}

static Value kept_value(Arena *arena, CellKind kind, Value cell) {
    if (cell.type == TYPE_STR)
        return cell_value(arena, kind, cell.str);
    if (cell.type == TYPE_INT && kind == CELL_FLOAT)
        return value_float((double)cell.integer);
    return value_deep_copy(arena, cell);
}

void sink_add_row(RowSink *sink, Arena *scratch, const Value *cells) {
    if (sink_is_full(sink))
        return;
    size_t width = sink_width(sink);
    if (!sink->kinds) {
        sink->kinds = NEW_ARRAY(sink->arena, CellKind, width);
        for (size_t column = 0; column < width; column++)
            sink->kinds[column] = cell_kind(sink->reply->fields.items[column].type);
    }
    sink->reply->row_count++;
    if (sink->csv) {
        Str *texts = NEW_ARRAY(scratch, Str, width);
        for (size_t column = 0; column < width; column++)
            texts[column] = csv_text(scratch, sink->kinds[column], cells[column]);
        csv_write_row(sink->csv, texts, width);
        return;
    }
    for (size_t column = 0; column < width; column++) {
        Value cell = kept_value(sink->arena, sink->kinds[column], cells[column]);
        VEC_PUSH(sink->arena, &sink->cells, cell);
    }
    sink->reply->cells = sink->cells.items;
}

bool sink_add_json_row(RowSink *sink, Arena *scratch, Value row) {
    TRY(row.type == TYPE_LIST && row.list->len == sink_width(sink));
    sink_add_row(sink, scratch, row.list->items);
    return true;
}
