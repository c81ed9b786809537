#include "engine/clickhouse/answer.h"
#include "value/json.h"

enum { REST_BYTES = 1 << 16 };

Answer answer_new(Arena *scratch, RowSink *sink) {
    return (Answer){.sink = sink, .line = {scratch}, .rest = {scratch}};
}

static bool read_heading(Answer *answer, Arena *scratch, Value row) {
    Arena *arena = answer->line.arena;
    Strs texts = value_to_strs(scratch, row);
    if (answer->lines_read == 0) {
        EACH (name, texts)
            VEC_PUSH(arena, &answer->names, str_copy(arena, *name));
        return true;
    }
    TRY(texts.len == answer->names.len);
    for (size_t column = 0; column < texts.len; column++)
        sink_add_field(answer->sink, answer->names.items[column], texts.items[column]);
    return true;
}

static bool read_line(Answer *answer, Arena *scratch, Str line) {
    TRY(!answer_is_garbled(answer) && str_starts_with(line, S("[")) && str_ends_with(line, S("]\n")));
    bool is_row = answer->lines_read >= 2;
    if (is_row && sink_is_full(answer->sink))
        return true;
    Value row;
    Error ignored;
    TRY(json_parse(scratch, line, S("a row"), &row, &ignored));
    return is_row ? sink_add_json_row(answer->sink, scratch, row) : read_heading(answer, scratch, row);
}

static void keep_rest(Answer *answer, Str text) {
    if (answer->rest.len > REST_BYTES && !str_contains(buf_str(&answer->rest), S("DB::Exception")))
        answer->rest.len = 0;
    buf_add(&answer->rest, text);
}

void answer_consume(void *data, Str piece) {
    Answer *answer = data;
    Arena *scratch = arena_new();
    for (size_t end; (end = str_find(piece, S("\n"))) != NOT_FOUND; piece = str_skip(piece, end + 1)) {
        buf_add(&answer->line, str_take(piece, end + 1));
        Str line = buf_str(&answer->line);
        if (read_line(answer, scratch, line))
            answer->lines_read++;
        else
            keep_rest(answer, line);
        answer->line.len = 0;
    }
    buf_add(&answer->line, piece);
    arena_free(scratch);
}

Str answer_finish(Answer *answer, const HttpReply *reply) {
    keep_rest(answer, buf_str(&answer->line));
    Str text = str_or(buf_str(&answer->rest), reply->body);
    size_t exception = str_find(text, S(". DB::"));
    if (exception == NOT_FOUND && !http_header(reply, "X-ClickHouse-Exception-Code").ptr)
        return NO_STR;
    size_t start = str_find_last(str_take(text, exception), S("Code: "));
    text = str_skip(text, start == NOT_FOUND ? 0 : start);
    text = str_take(text, str_find(text, S("Stack trace")));
    if (str_contains(text, S("throwIf(")))
        text = str_take(text, str_find(text, S(": while executing 'FUNCTION ")));
    return str_or(str_trim(str_take(text, str_find(text, S(" (version ")))), S("ClickHouse failed, giving no reason"));
}
