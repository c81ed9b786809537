#include "parse/yaml_files.h"
#include "base/fs.h"
#include "parse/blame.h"
#include "value/yaml.h"

Str yaml_trimmed(Arena *arena, Str text) {
    Str trimmed = str_trim(text), margin = str_take(text, trimmed.len ? (size_t)(trimmed.ptr - text.ptr) : 0);
    size_t last_break = str_find_last(margin, S("\n"));
    return last_break == NOT_FOUND ? trimmed : str_concat(arena, str_take(margin, last_break + 1), trimmed);
}

bool yaml_mapping(Arena *arena, Str text, Str path, Repeats repeats, Dict **out, Error *err) {
    Value document;
    TRY((repeats == REPEATS_WARNED ? yaml_parse_file : yaml_parse)(arena, text, path, &document, err));
    if (value_truthy(document) && document.type != TYPE_DICT)
        return fail_at(err, ERROR_PARSING, ((Place){path, 1}),
                       "This file must hold `key: value` pairs at its top level");
    *out = document.type == TYPE_DICT ? document.dict : dict_new(arena);
    return true;
}

bool yaml_read_mapping(Arena *arena, Str path, Repeats repeats, Dict **out, Error *err) {
    Str text;
    TRY(fs_read_text(arena, path, &text, err));
    return yaml_mapping(arena, yaml_trimmed(arena, text), path, repeats, out, err);
}

bool is_hook_key(Str key) {
    key = str_starts_with(key, S("+")) ? str_trim(str_skip(key, 1)) : key;
    return str_is(key, "pre-hook") || str_is(key, "post-hook") || str_is(key, "pre_hook") || str_is(key, "post_hook");
}

typedef struct Walk {
    Context *context;
    Arena *arena;
    Waits *waits;
    Strs keys;
    size_t changes; /* a container is copied once this moves */
} Walk;

static bool render_value(Walk *walk, Value *value);

static bool render_text(Walk *walk, Value *value) {
    if (!jinja_has_tags(value->str)) {
        /* Plain text is a template too, and rendering drops a final line break. */
        bool ends_line = str_ends_with(value->str, S("\n"));
        value->str.len -= ends_line;
        walk->changes += ends_line;
        return true;
    }
    Value rendered;
    if (!context_render_native(walk->context, value->str, NO_STR, &rendered)) {
        forget_place(walk->context->err);
        return false;
    }
    *value = rendered.type == TYPE_UNDEFINED ? NONE : value_deep_copy(walk->arena, rendered);
    walk->changes++;
    return true;
}

static bool render_member(Walk *walk, Str key, Value *value, bool *is_changed) {
    size_t before = walk->changes;
    VEC_PUSH(walk->context->arena, &walk->keys, key);
    bool waits = key.len && walk->waits && walk->waits(walk->keys);
    if (!waits && !render_value(walk, value))
        return blame_key(walk->context->err,
                         key.len || value->type != TYPE_DICT ? key : dict_get_str(value->dict, "name"));
    walk->keys.len--;
    *is_changed = walk->changes != before;
    return true;
}

static bool render_list(Walk *walk, Value *value) {
    const List *written = value->list;
    for (size_t i = 0; i < written->len; i++) {
        Value item = written->items[i];
        bool is_changed;
        TRY(render_member(walk, S(""), &item, &is_changed));
        if (is_changed && value->list == written)
            value->list = list_of(walk->arena, written->items, written->len);
        if (is_changed)
            value->list->items[i] = item;
    }
    return true;
}

static bool render_dict(Walk *walk, Value *value) {
    const Dict *written = value->dict;
    for (size_t i = 0; i < written->len; i++) {
        Entry entry = written->items[i];
        bool is_changed;
        TRY(render_member(walk, entry.key.type == TYPE_STR ? entry.key.str : S(""), &entry.value, &is_changed));
        if (is_changed && value->dict == written)
            value->dict = dict_copy(walk->arena, written);
        if (is_changed)
            value->dict->items[i].value = entry.value;
    }
    return true;
}

static bool render_value(Walk *walk, Value *value) {
    if (value->type == TYPE_STR)
        return render_text(walk, value);
    if (value->type == TYPE_LIST)
        return render_list(walk, value);
    return value->type != TYPE_DICT || render_dict(walk, value);
}

bool yaml_render(Context *context, Arena *arena, Value value, Waits *waits, Value *out) {
    *out = value;
    return render_value(&(Walk){context, arena, waits}, out);
}
