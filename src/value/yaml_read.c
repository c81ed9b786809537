/* libyaml's events, built into values. An alias gives a copy, so no two places in a document share a container. */
#include "base/log.h"
#include "base/map.h"
#include "value/number.h"
#include "value/ops.h"
#include "value/yaml.h"
#include "value/yaml_scalar.h"
#include <yaml.h>

enum { MAX_YAML_DEPTH = 200, MAX_ALIAS_BYTES = 128 << 20, NODE_BYTES = 64 };

typedef struct Anchor {
    Value value; /* UNDEFINED until its node has ended */
    size_t bytes;
    int height;
} Anchor;

typedef struct Reader {
    Arena *arena;
    Str path;
    Error *err;
    bool warns_of_repeats;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors;
    size_t bytes, alias_bytes; /* roughly what the nodes so far take, and the share that aliases made */
    int depth, deepest;
} Reader;

static Place place_of(const Reader *reader, yaml_mark_t mark) {
    return (Place){reader->path, (int)mark.line + 1, (int)mark.column + 1};
}

#define fail_here(reader, ...)                                                                                         \
    fail_at((reader)->err, ERROR_PARSING, place_of(reader, (reader)->event.start_mark), __VA_ARGS__)

static bool advance(Reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return true;
    Place place = place_of(reader, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) {
        Str before = {(const char *)parser->input.string.start, parser->problem_offset};
        place = place_at(reader->path, before, before.len);
        place.line_text = NO_STR;
    }
    Str context = !parser->context ? NO_STR
                                   : str_format(reader->arena, " (%s from line %zu)", parser->context,
                                                parser->context_mark.line + 1);
    return fail_at(reader->err, ERROR_PARSING, place, "this is not valid YAML: %s%.*s",
                   parser->problem ? parser->problem : "out of memory", STR_ARG(context));
}

/* "int" for `!!int`; all of any other tag. */
static Str tag_name(const yaml_char_t *tag) {
    Str name = str_of((const char *)tag), standard = S("tag:yaml.org,2002:");
    return str_starts_with(name, standard) ? str_skip(name, standard.len) : name;
}

static bool fail_tag(Reader *reader) {
    return fail_here(reader, "this YAML tag is unknown or does not suit its value; quote text that starts with '!'");
}

static bool read_tagged(Reader *reader, Str tag, Str text, Value *out) {
    Value plain = yaml_resolve(reader->arena, text);
    double real;
    if (str_is(tag, "null"))
        return value_give(out, NONE);
    if (str_is(tag, "float") && (value_to_double(plain, &real) || float_parse(text, &real)))
        return value_give(out, value_float(real));
    bool suits = (str_is(tag, "int") && value_is_integer(plain)) || (str_is(tag, "bool") && plain.type == TYPE_BOOL) ||
                 (str_is(tag, "timestamp") && plain.type == TYPE_OBJECT && !value_is_number(plain));
    return suits ? value_give(out, plain) : fail_tag(reader);
}

static Str scalar_text(const yaml_event_t *event) {
    return (Str){(const char *)event->data.scalar.value, event->data.scalar.length};
}

static bool read_scalar(Reader *reader, Value *out) {
    Str text = scalar_text(&reader->event), tag = tag_name(reader->event.data.scalar.tag);
    reader->bytes += text.len;
    *out = UNDEFINED;
    if (reader->event.data.scalar.plain_implicit)
        *out = yaml_resolve(reader->arena, text);
    else if (tag.len && !str_is(tag, "str"))
        return read_tagged(reader, tag, text, out);
    if (out->type == TYPE_UNDEFINED)
        *out = value_str(str_copy(reader->arena, text));
    return true;
}

static bool reach_depth(Reader *reader, int depth) {
    reader->deepest = depth > reader->deepest ? depth : reader->deepest;
    return depth <= MAX_YAML_DEPTH ||
           fail_here(reader, "this YAML is nested deeper than the limit of %d levels; flatten it", MAX_YAML_DEPTH);
}

static bool read_alias(Reader *reader, Value *out) {
    const Anchor *anchor = map_get(&reader->anchors, str_of((const char *)reader->event.data.alias.anchor));
    if (!anchor)
        return fail_here(reader, "no anchor above has this alias's name; quote text that starts with '*'");
    if (anchor->value.type == TYPE_UNDEFINED)
        return fail_here(reader, "this alias is inside the anchor that it names, so it would never end");
    reader->bytes += anchor->bytes;
    reader->alias_bytes += anchor->bytes;
    if (reader->alias_bytes > MAX_ALIAS_BYTES)
        return fail_here(reader, "this file's aliases expand past the limit of %d MB; use fewer nested aliases",
                         MAX_ALIAS_BYTES >> 20);
    TRY(reach_depth(reader, reader->depth + anchor->height));
    return value_give(out, value_deep_copy(reader->arena, anchor->value));
}

static bool read_node(Reader *reader, Value *out);

static bool read_sequence(Reader *reader, Value *out) {
    Str tag = tag_name(reader->event.data.sequence_start.tag);
    if (tag.len && !str_is(tag, "seq") && !str_is(tag, "!"))
        return fail_tag(reader);
    *out = value_list(list_new(reader->arena));
    for (Value item;;) {
        TRY(advance(reader));
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        TRY(read_node(reader, &item));
        list_push(out->list, item);
    }
}

static bool at_merge_key(const yaml_event_t *event) {
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.plain_implicit && str_eq(scalar_text(event), S("<<"));
}

/* Of several mappings, the first wins. */
static bool read_merge(Reader *reader, Dict *merged) {
    Value source;
    TRY(advance(reader) && read_node(reader, &source));
    const List *sources = source.type == TYPE_LIST ? source.list : &(List){&source, 1};
    for (size_t i = sources->len; i--;) {
        if (sources->items[i].type != TYPE_DICT)
            return fail_here(reader, "`<<` merges only a mapping or a list of mappings");
        dict_update(merged, sources->items[i].dict);
    }
    return true;
}

static bool read_entry(Reader *reader, Dict *dict) {
    Place place = place_of(reader, reader->event.start_mark);
    Value key, value;
    TRY(read_node(reader, &key));
    if (!value_is_hashable(key))
        return fail_at(reader->err, ERROR_PARSING, place,
                       "a list or mapping cannot be a YAML key; quote a value that starts with '{{'");
    TRY(advance(reader) && read_node(reader, &value));
    size_t count = dict->len;
    dict_put(dict, key, value);
    return dict->len > count || !reader->warns_of_repeats ||
           log_warning(reader->err, "DuplicateYAMLKeysDeprecation",
                       "%.*s:%d repeats the key `%.*s`, so what the earlier one holds is ignored; merge the two",
                       STR_ARG(place.path), place.line, STR_ARG(value_text(reader->arena, key)));
}

static bool read_mapping(Reader *reader, Value *out) {
    Str tag = tag_name(reader->event.data.mapping_start.tag);
    bool is_set = str_is(tag, "set");
    if (tag.len && !is_set && !str_is(tag, "map") && !str_is(tag, "!"))
        return fail_tag(reader);
    Dict *own = dict_new(reader->arena), *merged = NULL;
    for (;;) {
        TRY(advance(reader));
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            break;
        bool merges = at_merge_key(&reader->event);
        if (merges && !merged)
            merged = dict_new(reader->arena);
        TRY(merges ? read_merge(reader, merged) : read_entry(reader, own));
    }
    if (merged)
        dict_update(merged, own);
    return value_give(out, (Value){.type = is_set ? TYPE_SET : TYPE_DICT, .dict = merged ? merged : own});
}

static bool read_content(Reader *reader, Value *out) {
    reader->bytes += NODE_BYTES;
    if (reader->event.type == YAML_SCALAR_EVENT)
        return read_scalar(reader, out);
    TRY(reach_depth(reader, ++reader->depth));
    TRY(reader->event.type == YAML_SEQUENCE_START_EVENT ? read_sequence(reader, out) : read_mapping(reader, out));
    reader->depth--;
    return true;
}

/* Reads the node that starts at the current event, and stops on its last one. */
static bool read_node(Reader *reader, Value *out) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, out);
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                              : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                         : event->data.mapping_start.anchor;
    if (!name)
        return read_content(reader, out);
    Anchor *anchor = NEW(reader->arena, Anchor);
    map_put(&reader->anchors, str_copy(reader->arena, str_of((const char *)name)), anchor);
    size_t bytes_before = reader->bytes;
    int deepest_before = reader->deepest;
    reader->deepest = reader->depth;
    TRY(read_content(reader, out));
    *anchor = (Anchor){*out, reader->bytes - bytes_before, reader->deepest - reader->depth};
    return reach_depth(reader, deepest_before);
}

static bool skip_events(Reader *reader, int count) {
    while (count--)
        TRY(advance(reader));
    return true;
}

static bool read_document(Reader *reader, Value *out) {
    TRY(skip_events(reader, 2));
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return value_give(out, NONE);
    TRY(advance(reader) && read_node(reader, out) && skip_events(reader, 2));
    return reader->event.type == YAML_STREAM_END_EVENT ||
           fail_here(reader, "a second YAML document starts here; remove the `---` or split the file");
}

static bool read_text(Arena *arena, Str text, Str path, bool warns_of_repeats, Value *out, Error *err) {
    Reader reader = {arena, path, err, warns_of_repeats, .anchors = {arena}};
    if (!yaml_parser_initialize(&reader.parser))
        return fail(err, "out of memory");
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)str_or(text, S("")).ptr, text.len);
    bool ok = read_document(&reader, out);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}

bool yaml_parse(Arena *arena, Str text, Str path, Value *out, Error *err) {
    return read_text(arena, text, path, false, out, err);
}

bool yaml_parse_file(Arena *arena, Str text, Str path, Value *out, Error *err) {
    return read_text(arena, text, path, true, out, err);
}
