/* Filters that fit text to lines. */
#include "jinja/eval/access.h"
#include "jinja/filters/filters.h"
#include "jinja/limits.h"
#include "value/ops.h"
#include "value/unicode.h"

static bool require_text(Call *call, const char *filter) {
    TRY(require_defined(call->err, call->self));
    if (call->self.type != TYPE_STR)
        return fail(call->err, "the %s filter needs text, not '%s'; put '| string' before it", filter,
                    value_type_name(call->self));
    return value_check_size(call, call->self.str.len, sizeof(Str)); /* each byte may be a line */
}

static bool filter_indent(Call *call, Value *out) {
    Value margin = call->args[0].type == TYPE_UNDEFINED ? value_int(4) : call->args[0];
    TRY(require_text(call, "indent"));
    if (margin.type != TYPE_STR)
        TRY(value_operate(call, OP_MULTIPLY, value_cstr(" "), margin, &margin));
    Strs lines = unicode_splitlines(call->arena, str_concat(call->arena, call->self.str, S("\n")), false);
    TRY(value_check_size(call, lines.len, margin.str.len + 1));
    Buf text = {call->arena};
    for (size_t i = 0; i < lines.len; i++) {
        if (i)
            buf_char(&text, '\n');
        if (i ? lines.items[i].len || value_truthy(call->args[2]) : value_truthy(call->args[1]))
            buf_add(&text, margin.str);
        buf_add(&text, lines.items[i]);
    }
    return value_give(out, value_str(buf_str(&text)));
}

static bool filter_truncate(Call *call, Value *out) {
    int64_t length = argument_int(call->args[0], 255), leeway = argument_int(call->args[3], 5);
    Str ending = value_is_set(call->args[2]) ? call->args[2].str : S("...");
    size_t ending_length = unicode_length(ending), actual;
    if (length < (int64_t)ending_length || leeway < 0)
        return fail(call->err, "truncate needs a length of at least %zu, and a leeway of at least 0", ending_length);
    *out = call->self;
    TRY(value_length(call, *out, &actual));
    if (actual <= (size_t)length + (size_t)leeway)
        return true;
    TRY(require_text(call, "truncate"));
    Str kept = unicode_slice(out->str, 0, (size_t)length - ending_length);
    if (!value_truthy(call->args[1]))
        kept = str_take(kept, str_find_last(kept, S(" ")));
    return value_give(out, value_str(str_concat(call->arena, kept, ending)));
}

typedef struct Wrap {
    size_t width;
    bool break_long_words, break_on_hyphens;
} Wrap;

static bool is_blank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static bool is_letter(int32_t point) { return unicode_is_word(point) && !unicode_is_decimal(point); }

/* Whether two letters, perhaps with a hyphen between, lie next to `at` in the direction that `step` goes. */
static bool two_letters(Str text, size_t at, size_t limit, int32_t (*step)(Str text, size_t *offset)) {
    TRY(at != limit && is_letter(step(text, &at)) && at != limit);
    int32_t point = step(text, &at);
    return is_letter(point == '-' && at != limit ? step(text, &at) : point);
}

/* The end of the run of blanks, or of the word or hyphenated part, that starts at `start`. */
static size_t chunk_end(Str text, size_t start, Wrap wrap) {
    bool blank = is_blank(text.ptr[start]);
    size_t end = start + 1;
    for (; end < text.len && is_blank(text.ptr[end]) == blank; end++)
        if (wrap.break_on_hyphens && text.ptr[end] == '-' && two_letters(text, end, 0, unicode_previous) &&
            two_letters(text, end + 1, text.len, unicode_next))
            return end + 1;
    return end;
}

/* How many bytes of a `word` too long for any line go on this one, which has `room` left. */
static size_t long_word_share(Str word, size_t room, Wrap wrap) {
    if (!wrap.break_long_words)
        return word.len;
    Str fitting = unicode_slice(word, 0, room);
    size_t hyphen = wrap.break_on_hyphens ? str_find_last(fitting, S("-")) : NOT_FOUND;
    bool after_hyphen = hyphen != NOT_FOUND && unicode_strip(str_take(fitting, hyphen), S("-"), SIDE_LEFT).len;
    return after_hyphen ? hyphen + 1 : fitting.len;
}

/* The line that starts at `*at`, which moves past it, less its last chunk if that is blank. `*chunk` is the end of the
 * chunk that `*at` is in, or `*at` between two. */
static Str take_line(Str text, size_t *at, size_t *chunk, Wrap wrap) {
    size_t start = *at, last = *at;
    for (size_t room = wrap.width; *at < text.len; last = *at, *at = *chunk) {
        if (*chunk <= *at)
            *chunk = chunk_end(text, *at, wrap);
        Str word = str_slice(text, *at, *chunk);
        size_t length = unicode_length(unicode_slice(word, 0, wrap.width + 1));
        if (length <= room) {
            room -= length;
            continue;
        }
        if (length > wrap.width && (wrap.break_long_words || room == wrap.width)) {
            last = *at;
            *at += long_word_share(word, room, wrap);
        }
        break;
    }
    return str_slice(text, start, last < *at && is_blank(text.ptr[last]) ? last : *at);
}

static void wrap_paragraph(Str text, Wrap wrap, List *lines) {
    size_t before = lines->len;
    for (size_t at = 0, chunk = 0; at < text.len;) {
        while (lines->len > before && at < text.len && is_blank(text.ptr[at]))
            at++;
        Str line = take_line(text, &at, &chunk, wrap);
        if (line.len)
            list_push(lines, value_str(line));
    }
    if (lines->len == before)
        list_push(lines, value_cstr(""));
}

static bool filter_wordwrap(Call *call, Value *out) {
    int64_t width = argument_int(call->args[0], 79);
    TRY(require_text(call, "wordwrap"));
    if (width < 1)
        return fail(call->err, "wordwrap needs a width of at least 1");
    Wrap wrap = {(size_t)width, flag_or(call->args[1], true), flag_or(call->args[3], true)};
    Strs paragraphs = unicode_splitlines(call->arena, call->self.str, false);
    List *lines = list_new(call->arena);
    EACH (paragraph, paragraphs)
        wrap_paragraph(*paragraph, wrap, lines);
    return join_values(call, lines, value_is_set(call->args[2]) ? call->args[2].str : S("\n"), out);
}

enum { PRETTY_WIDTH = 80 };

/* Python's pprint: on one line if that fits, else an item to a line. `closers` must fit after it too. */
static bool pretty_print(Call *call, Buf *out, Value value, size_t column, size_t closers, int depth, bool one_line) {
    bool is_dict = value.type == TYPE_DICT;
    if ((!is_dict && !value_is_sequence(value)) || !value_truthy(value)) {
        buf_value_repr(out, value);
        return value_check_size(call, out->len, 1);
    }
    if (depth > MAX_NESTING)
        return fail(call->err, "pprint cannot show a value nested more than %d deep", MAX_NESTING);
    if (!one_line) {
        size_t start = out->len;
        TRY(pretty_print(call, out, value, column, closers, depth, true));
        if (column + unicode_length(str_skip(buf_str(out), start)) + closers <= PRETTY_WIDTH)
            return true;
        out->len = start;
    }
    const Dict *sorted = is_dict ? value.dict : NULL;
    if (is_dict)
        dict_sort_keys(call->arena, &sorted);
    const List *items = is_dict ? dict_keys(call->arena, sorted) : value.list;
    const char *closer = is_dict ? "}" : value.type == TYPE_LIST ? "]" : items->len == 1 ? ",)" : ")";
    buf_char(out, is_dict ? '{' : value.type == TYPE_LIST ? '[' : '(');
    for (size_t i = 0; i < items->len; i++) {
        if (i) {
            buf_cstr(out, one_line ? "," : ",\n");
            buf_repeat(out, ' ', one_line ? 1 : column + 1);
        }
        Str key = is_dict ? str_concat(call->arena, value_repr(call->arena, items->items[i]), S(": ")) : S("");
        buf_add(out, key);
        Value item = is_dict ? sorted->items[i].value : items->items[i];
        TRY(pretty_print(call, out, item, column + 1 + unicode_length(key),
                         i + 1 < items->len ? 1 : closers + strlen(closer), depth + 1, one_line));
    }
    buf_cstr(out, closer);
    return true;
}

static bool filter_pprint(Call *call, Value *out) {
    Buf text = {call->arena};
    TRY(pretty_print(call, &text, call->self, 0, 0, 0, false));
    return value_give(out, value_str(buf_str(&text)));
}

const Builtin layout_filters[] = {
    {"indent",
     filter_indent,
     {{"width", TYPE_ANY, OPTIONAL}, {"first", TYPE_ANY, OPTIONAL}, {"blank", TYPE_ANY, OPTIONAL}}},
    {"truncate",
     filter_truncate,
     {{"length", TYPE_INT, OPTIONAL},
      {"killwords", TYPE_ANY, OPTIONAL},
      {"end", TYPE_STR, OPTIONAL},
      {"leeway", TYPE_INT, OPTIONAL}}},
    {"wordwrap",
     filter_wordwrap,
     {{"width", TYPE_INT, OPTIONAL},
      {"break_long_words", TYPE_ANY, OPTIONAL},
      {"wrapstring", TYPE_STR, OPTIONAL},
      {"break_on_hyphens", TYPE_ANY, OPTIONAL}}},
    {"pprint", filter_pprint},
    {0},
};
