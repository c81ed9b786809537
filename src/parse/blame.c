#include "parse/blame.h"
#include "base/fs.h"
#include "parse/config.h"
#include "parse/yaml_files.h"
#include "value/yaml.h"

#define KEY_LINE_START "under '"

Str shown_path(Arena *arena, const Manifest *manifest, const Package *package, Str path) {
    if (package->is_root)
        return path;
    Str root = manifest->root->root;
    Str folder = path_is_within(package->root, root) ? str_skip(package->root, root.len + 1) : package->root;
    return path_join(arena, folder, path);
}

bool blame_key(Error *err, Str key) {
    if (key.len)
        error_trace(err, KEY_LINE_START "%.*s'", STR_ARG(key));
    return false;
}

void forget_place(Error *err) { err->place[0] = '\0'; }

void forget_place_in(Error *err, Str path) {
    if (str_starts_with(str_of(err->place), path))
        forget_place(err);
}

static Str key_of_line(Str line) {
    Str key = str_slice(line, strlen(KEY_LINE_START), line.len - 1);
    return str_skip(key, str_starts_with(key, S("+")));
}

/* Takes the noted keys out of the trace, outermost first. */
static Strs take_keys(Arena *arena, Error *err) {
    Strs lines = str_split(arena, str_copy(arena, str_of(err->trace)), S("\n")), keys = {0};
    err->trace[0] = '\0';
    EACH (line, lines)
        if (line->len && !str_starts_with(*line, S(KEY_LINE_START)))
            error_trace(err, "%.*s", STR_ARG(*line));
    for (size_t i = lines.len; i--;)
        if (str_starts_with(lines.items[i], S(KEY_LINE_START)))
            VEC_PUSH(arena, &keys, key_of_line(lines.items[i]));
    return keys;
}

static Strs joined(Arena *arena, Strs trail, Strs more) {
    Strs whole = {0};
    EACH (word, trail)
        VEC_PUSH(arena, &whole, *word);
    EACH (word, more)
        VEC_PUSH(arena, &whole, *word);
    return whole;
}

/* Gives no excerpt, which could hold a password. */
static Place place_in_yaml(Arena *arena, Str path, Strs trail) {
    Str text;
    Error ignored;
    return fs_read_text(arena, path, &text, &ignored) ? yaml_place(yaml_trimmed(arena, text), path, trail)
                                                      : (Place){path};
}

Str yaml_line_of(Arena *arena, Str path, Strs trail) {
    return str_format(arena, "%.*s:%d", STR_ARG(path), place_in_yaml(arena, path, trail).line);
}

bool blame_yaml(Error *err, Str path) {
    Arena *arena = arena_new();
    Strs keys = take_keys(arena, err);
    error_locate(err, keys.len ? place_in_yaml(arena, path, keys) : (Place){path});
    arena_free(arena);
    return false;
}

typedef struct Inquiry {
    Arena *arena;
    const Manifest *manifest;
    const Node *node;
    Strs keys;
} Inquiry;

static Place place_in_code(const Inquiry *inquiry, Str path, size_t offset) {
    const Node *node = inquiry->node;
    if (offset == NOT_FOUND || !node->first_line)
        return (Place){path};
    Place place = place_at(path, node->raw_code, offset);
    place.line += node->first_line - 1;
    return place;
}

/* Where a config() call sets `key`, as `key=` or as `'key':`. */
static size_t find_setting(Arena *arena, Str code, Str key) {
    key = str_replace(arena, key, S("-"), S("_"));
    for (size_t at = str_find(code, S("config")), next; at != NOT_FOUND; at += key.len) {
        if ((next = str_find(str_skip(code, at), key)) == NOT_FOUND)
            break;
        at += next;
        Str rest = str_trim(str_skip(code, at + key.len));
        if (str_starts_with(rest, S("=")) || str_starts_with(rest, S("':")) || str_starts_with(rest, S("\":")))
            return at;
    }
    return NOT_FOUND;
}

/* The words that lead to the node's entry in a YAML file. */
static Strs trail_to(Arena *arena, const Node *node) {
    Strs trail = {0};
    if (node->test_metadata) {
        Str section, entry, package = dict_get_str(node->test_metadata, "namespace");
        Str macro = dict_get_str(node->test_metadata, "name");
        str_cut(dict_get_str(node->fields, "file_key_name"), S("."), &section, &entry);
        Str table =
            str_is(section, "sources") && node->sources.len ? node->sources.items[node->sources.len - 1].name : NO_STR;
        Str words[] = {section, entry, table, dict_get_str(node->fields, "column_name"),
                       package.len ? str_format(arena, "%.*s.%.*s", STR_ARG(package), STR_ARG(macro)) : macro};
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (words[i].len)
                VEC_PUSH(arena, &trail, words[i]);
    } else if (node->kind == NODE_OPERATION) {
        VEC_PUSH(arena, &trail, node->tags.items[0]);
    } else {
        const char *section = node_kind_section(node->kind);
        VEC_PUSH(arena, &trail, strcmp(section, "nodes") ? str_of(section) : str_of(config_section_name(node->kind)));
        if (node->kind == NODE_SOURCE)
            VEC_PUSH(arena, &trail, node->source_name);
        VEC_PUSH(arena, &trail, node->name);
    }
    return trail;
}

static Place place_in_entry(const Inquiry *inquiry, Str path, Strs keys) {
    return place_in_yaml(inquiry->arena, path, joined(inquiry->arena, trail_to(inquiry->arena, inquiry->node), keys));
}

static Place place_in_settings(const Inquiry *inquiry, const Package *package) {
    Arena *arena = inquiry->arena;
    Strs trail;
    if (!config_find_setting(arena, package, inquiry->node, inquiry->keys.items[0], &trail))
        return (Place){0};
    return place_in_yaml(arena, shown_path(arena, inquiry->manifest, package, S("dbt_project.yml")),
                         joined(arena, trail, inquiry->keys));
}

/* Has no line when the key is written nowhere. */
static Place place_of_setting(const Inquiry *inquiry, Str code_path, Str entry_path) {
    const Node *node = inquiry->node;
    Place place =
        place_in_code(inquiry, code_path, find_setting(inquiry->arena, node->raw_code, inquiry->keys.items[0]));
    if (!place.line && entry_path.ptr) {
        Place entry = place_in_entry(inquiry, entry_path, (Strs){0});
        place = place_in_entry(inquiry, entry_path, inquiry->keys);
        place.line = place.line == entry.line && place.column == entry.column ? 0 : place.line;
    }
    place = place.line ? place : place_in_settings(inquiry, inquiry->manifest->root);
    return place.line ? place : place_in_settings(inquiry, node->package);
}

static Str entry_path_of(const Inquiry *inquiry, Str own_path) {
    Str package_name, path, extension = path_extension(own_path);
    if (!str_cut(inquiry->node->patch_path, S("://"), &package_name, &path))
        return str_eq_nocase(extension, S(".yml")) || str_eq_nocase(extension, S(".yaml")) ? own_path : NO_STR;
    return shown_path(inquiry->arena, inquiry->manifest, manifest_package(inquiry->manifest, package_name), path);
}

static Place place_of(const Inquiry *inquiry, Str path, Str word) {
    const Node *node = inquiry->node;
    Str entry_path = entry_path_of(inquiry, path);
    Place place = inquiry->keys.len ? place_of_setting(inquiry, path, entry_path) : (Place){0};
    if (!place.line && word.len) {
        size_t offset = str_find(node->raw_code, str_format(inquiry->arena, "'%.*s'", STR_ARG(word)));
        place = place_in_code(inquiry, path, offset == NOT_FOUND ? str_find(node->raw_code, word) : offset);
    }
    if (!place.line && entry_path.ptr && (word.len || !node->first_line))
        place = place_in_entry(inquiry, entry_path, (Strs){0});
    return place.line ? place : (Place){path, node->first_line};
}

bool blame_node(Error *err, const Manifest *manifest, const Node *node, Str word) {
    Arena *arena = arena_new();
    Inquiry inquiry = {arena, manifest, node, take_keys(arena, err)};
    Str path = shown_path(arena, manifest, node->package, node->original_file_path);
    error_locate(err, place_of(&inquiry, path, word));
    error_trace(err, "in %s %.*s (%.*s)", node_kind_name(node->kind), STR_ARG(node->name), STR_ARG(path));
    arena_free(arena);
    return false;
}
