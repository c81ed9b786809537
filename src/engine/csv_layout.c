#include "engine/csv_layout.h"
#include "engine/plain_csv.h"
#include <errno.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 18, PART_BYTES = 32 << 20, USUAL_BUFFER_BYTES = 16 << 20, SPARE_BYTES = 1 << 16 };

typedef struct Survey {
    Arena *arena;
    CsvLayout *layout;
    bool in_quotes;
    int64_t row_start; /* the latest that is known */
} Survey;

static void note_row_start(Survey *survey, int64_t offset) {
    CsvLayout *layout = survey->layout;
    if (offset - survey->row_start > layout->row_bound)
        layout->row_bound = offset - survey->row_start;
    if (survey->row_start - layout->part_starts.items[layout->part_starts.len - 1] >= PART_BYTES)
        VEC_PUSH(survey->arena, &layout->part_starts, survey->row_start);
    survey->row_start = offset;
}

/* Goes from quote to quote, and looks only for the last line end between them. */
static void survey_block(Survey *survey, const char *block, size_t size) {
    for (const char *at = block, *end = block + size; at < end;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        const char *line_end = memrchr(at, '\n', (size_t)((quote ? quote : end) - at));
        if (line_end && survey->in_quotes)
            survey->layout->has_line_breaks = true;
        else if (line_end)
            note_row_start(survey, survey->layout->size + (line_end - block) + 1);
        survey->in_quotes ^= quote != NULL;
        at = quote ? quote + 1 : end;
    }
    survey->layout->size += (int64_t)size;
}

bool csv_layout_of(Arena *arena, Str path, CsvLayout *out, Error *err) {
    CsvReader reader;
    TRY(csv_open(arena, path, &reader, err));
    *out = (CsvLayout){0};
    VEC_PUSH(arena, &out->part_starts, 0);
    Survey survey = {arena, out};
    char *block = arena_alloc(arena, BLOCK_BYTES);
    for (size_t size; (size = fread(block, 1, BLOCK_BYTES, reader.file));)
        survey_block(&survey, block, size);
    if (survey.row_start < out->size)
        note_row_start(&survey, out->size);
    return !ferror(reader.file) || fail(err, "could not read %.*s: %s", STR_ARG(path), strerror(errno));
}

/* The whole buffer is allocated at once, which is most of a small file's cost. */
Str csv_duckdb_options(Arena *arena, const CsvLayout *layout) {
    long long row = layout->row_bound + SPARE_BYTES;
    long long usual = layout->size < USUAL_BUFFER_BYTES ? layout->size + SPARE_BYTES : USUAL_BUFFER_BYTES;
    return str_format(
        arena,
        "header = false, auto_detect = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', "
        "allow_quoted_nulls = false, compression = 'none', max_line_size = %lld, buffer_size = %lld, "
        "parallel = %s",
        row, row > usual ? row : usual, layout->has_line_breaks ? "false" : "true");
}

static bool copy_tail(FILE *from, off_t start, Str path, Error *err) {
    FILE *to;
    TRY(csv_create(path, &to, err));
    ssize_t sent;
    while ((sent = sendfile(fileno(to), fileno(from), &start, PART_BYTES)) > 0)
        continue;
    return csv_finish(to, path, !sent || fail(err, "could not write %.*s: %s", STR_ARG(path), strerror(errno)), err);
}

/* From the end, so that only one part is ever on disk twice. */
bool csv_parts(Arena *arena, Str path, const CsvLayout *layout, Strs *out, Error *err) {
    *out = (Strs){0};
    size_t count = layout->has_line_breaks ? layout->part_starts.len : 1;
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, out, i ? str_format(arena, "%.*s.%zu", STR_ARG(path), i) : path);
    CsvReader whole;
    TRY(csv_open(arena, path, &whole, err));
    for (size_t i = count - 1; i > 0; i--) {
        TRY(copy_tail(whole.file, layout->part_starts.items[i], out->items[i], err));
        if (truncate(str_cstr(arena, path), layout->part_starts.items[i]) != 0)
            return fail(err, "could not write %.*s: %s", STR_ARG(path), strerror(errno));
    }
    return true;
}
