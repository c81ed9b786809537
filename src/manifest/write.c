/* manifest.json. Its text is cut into pieces that are made on all cores and saved in order as they come. */
#include "base/fs.h"
#include "base/parallel.h"
#include "base/secret.h"
#include "manifest/select.h"
#include "value/json.h"

#define SCHEMA_VERSION "https://schemas.getdbt.com/dbt/manifest/v12.json"
enum { MEMBERS_PER_PIECE = 32, PIECE_BYTES = 120 << 10 };

typedef struct Writer Writer;
/* Writes one `"key": value` of a section. */
typedef void WriteMember(const Writer *writer, const void *item, Buf *out);

/* Either ready text, or a run of a section's members. */
typedef struct Piece {
    Str text;     /* NO_STR until it is ready */
    Arena *arena; /* that holds the text, freed once it is saved */
    WriteMember *write;
    void *const *items;
    size_t count;
    bool continues;
} Piece;

struct Writer {
    const Manifest *manifest;
    Arena *arena;
    VEC(Piece) pieces;
    Map orphans_of; /* a node's id to the Strs of the orphans that read it */
    Saving saving;
    pthread_mutex_t lock; /* guards each piece's text, and the two below */
    size_t saved_count;
    bool is_saving;
};

/* The values that come straight from names and text in the project's files. Masking them would hide nothing, and a
 * password such as "test" would break every id. */
static bool is_literal_key(Str key) {
    static const char *const keys[] = {
        "name",      "resource_type", "package_name", "path",          "original_file_path",
        "unique_id", "fqn",           "checksum",     "depends_on",    "patch_path",
        "refs",      "sources",       "materialized", "attached_node", "language"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (str_is(key, keys[i]))
            return true;
    return false;
}

/* Masks in place. */
static void mask_secrets(Arena *arena, Value *value, int depth) {
    if (value->type == TYPE_STR)
        value->str = secret_mask(arena, value->str);
    else if (value->type == TYPE_LIST)
        EACH (item, *value->list)
            mask_secrets(arena, item, depth + 1);
    else if (value->type == TYPE_DICT)
        EACH (entry, *value->dict)
            if (depth > 1 || !is_literal_key(entry->key.str))
                mask_secrets(arena, &entry->value, depth + 1);
}

/* Redoes the JSON object that starts at `start`, if it holds a secret. */
static void mask_from(Buf *out, size_t start) {
    Str json = str_skip(buf_str(out), start);
    if (secret_mask(out->arena, json).ptr == json.ptr)
        return;
    Value value = NONE;
    Error ignored;
    if (json_parse(out->arena, str_copy(out->arena, json), NO_STR, &value, &ignored))
        mask_secrets(out->arena, &value, 0);
    out->len = start;
    buf_json(out, value, (JsonStyle){0});
}

static void write_key(Buf *out, Str key) {
    buf_json_str(out, key);
    buf_add(out, S(": "));
}

static void write_node_value(const Node *node, Buf *out) {
    size_t start = out->len;
    buf_node_json(out, out->arena, node);
    mask_from(out, start);
}

static void write_node(const Writer *writer, const void *item, Buf *out) {
    (void)writer;
    const Node *node = item;
    write_key(out, node->unique_id);
    write_node_value(node, out);
}

static void write_namesakes(const Writer *writer, const void *item, Buf *out) {
    (void)writer;
    const Nodes *nodes = item;
    write_key(out, nodes->items[0]->unique_id);
    for (size_t i = 0; i < nodes->len; i++) {
        buf_add(out, i ? S(", ") : S("["));
        write_node_value(nodes->items[i], out);
    }
    buf_char(out, ']');
}

static void write_macro(const Writer *writer, const void *item, Buf *out) {
    (void)writer;
    const MacroDef *macro = item;
    write_key(out, macro->unique_id);
    buf_json(out, value_dict(macro_to_dict(out->arena, macro)), (JsonStyle){0});
}

static void write_edges(Buf *out, const Node *node, Nodes others, const Strs *extra) {
    Strs ids = {0};
    EACH (other, others)
        VEC_PUSH(out->arena, &ids, (*other)->unique_id);
    if (extra)
        EACH (id, *extra)
            VEC_PUSH(out->arena, &ids, *id);
    strs_sort(ids);
    write_key(out, node->unique_id);
    buf_json(out, value_of_strs(out->arena, ids), (JsonStyle){0});
}

static void write_parents(const Writer *writer, const void *item, Buf *out) {
    (void)writer;
    const Node *node = item;
    write_edges(out, node, node->parents, NULL);
}

static void write_children(const Writer *writer, const void *item, Buf *out) {
    const Node *node = item;
    write_edges(out, node, node->children, map_get(&writer->orphans_of, node->unique_id));
}

/* One thread at a time saves the pieces that are next in order; the others carry on. Called with the lock held. */
static void save_ready_pieces(Writer *writer) {
    if (writer->is_saving)
        return;
    writer->is_saving = true;
    while (writer->saved_count < writer->pieces.len && writer->pieces.items[writer->saved_count].text.ptr) {
        Piece piece = writer->pieces.items[writer->saved_count++];
        pthread_mutex_unlock(&writer->lock);
        fs_save_add(&writer->saving, piece.text);
        if (piece.arena)
            arena_free(piece.arena);
        pthread_mutex_lock(&writer->lock);
    }
    writer->is_saving = false;
}

static void write_piece(void *data, size_t index, Arena *arena) {
    (void)arena;
    Writer *writer = data;
    Piece *piece = &writer->pieces.items[index];
    Buf out = {0};
    if (piece->write) {
        out.arena = arena_new();
        buf_reserve(&out, PIECE_BYTES);
    }
    for (size_t i = 0; i < piece->count; i++) {
        if (i || piece->continues)
            buf_add(&out, S(", "));
        piece->write(writer, piece->items[i], &out);
    }
    pthread_mutex_lock(&writer->lock);
    if (piece->write) {
        piece->text = buf_str(&out);
        piece->arena = out.arena;
    }
    save_ready_pieces(writer);
    pthread_mutex_unlock(&writer->lock);
}

static void add_text(Writer *writer, Str text) { VEC_PUSH(writer->arena, &writer->pieces, (Piece){text}); }

static void add_section(Writer *writer, const char *name, WriteMember *write, void *const *items, size_t count) {
    add_text(writer, str_format(writer->arena, ", \"%s\": {", name));
    for (size_t at = 0; at < count; at += MEMBERS_PER_PIECE) {
        size_t length = count - at < MEMBERS_PER_PIECE ? count - at : MEMBERS_PER_PIECE;
        VEC_PUSH(writer->arena, &writer->pieces, (Piece){NO_STR, NULL, write, items + at, length, at > 0});
    }
    add_text(writer, S("}"));
}
#define ADD_SECTION(writer, name, write, vec) add_section(writer, name, write, (void *const *)(vec).items, (vec).len)

static void add_value(Writer *writer, const char *name, Dict *dict) {
    add_text(writer, str_format(writer->arena, ", \"%s\": ", name));
    add_text(writer, json_text(writer->arena, value_dict(dict)));
}

/* The nodes of one section, or with NULL of all that have a place in the graph. */
static Nodes nodes_in(const Writer *writer, const char *section) {
    Nodes found = {0};
    const Nodes lists[] = {writer->manifest->nodes, writer->manifest->orphans};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (node, lists[i])
            if (section ? strcmp(node_kind_section((*node)->kind), section) == 0 : (*node)->kind != NODE_GROUP)
                VEC_PUSH(writer->arena, &found, *node);
    return found;
}

static void add_kind(Writer *writer, NodeKind kind) {
    Nodes nodes = nodes_in(writer, node_kind_section(kind));
    ADD_SECTION(writer, node_kind_section(kind), write_node, nodes);
}

static void add_disabled(Writer *writer) {
    VEC(Nodes *) groups = {0};
    Map by_id = {writer->arena};
    EACH (node, writer->manifest->disabled) {
        Nodes *group = map_get(&by_id, (*node)->unique_id);
        if (!group) {
            group = NEW(writer->arena, Nodes);
            map_put(&by_id, (*node)->unique_id, group);
            VEC_PUSH(writer->arena, &groups, group);
        }
        VEC_PUSH(writer->arena, group, *node);
    }
    ADD_SECTION(writer, "disabled", write_namesakes, groups);
}

static void index_orphans(Writer *writer) {
    EACH (orphan, writer->manifest->orphans) {
        EACH (parent, (*orphan)->parents) {
            Strs *ids = map_get(&writer->orphans_of, (*parent)->unique_id);
            ids = ids ? ids : NEW(writer->arena, Strs);
            VEC_PUSH(writer->arena, ids, (*orphan)->unique_id);
            map_put(&writer->orphans_of, (*parent)->unique_id, ids);
        }
    }
}

static Dict *group_map(const Writer *writer, Nodes graph) {
    Dict *members = dict_new(writer->arena);
    Nodes groups = nodes_in(writer, node_kind_section(NODE_GROUP));
    EACH (group, groups)
        dict_put(members, value_str((*group)->name), value_list(list_new(writer->arena)));
    for (size_t i = 0; groups.len && i < graph.len; i++) {
        Value ids = dict_lookup(members, node_group(graph.items[i]));
        if (ids.type == TYPE_LIST)
            list_push(ids.list, value_str(graph.items[i]->unique_id));
    }
    return members;
}

static void add_header(Writer *writer, const Dict *metadata) {
    Dict *header = dict_new(writer->arena);
    dict_set(header, "dbt_schema_version", value_cstr(SCHEMA_VERSION));
    dict_update(header, metadata);
    Value *environment = dict_find(header, value_cstr("env"));
    if (environment) {
        *environment = value_deep_copy(writer->arena, *environment);
        mask_secrets(writer->arena, environment, 2);
    }
    add_text(writer, S("{\"metadata\": "));
    add_text(writer, json_text(writer->arena, value_dict(header)));
}

static void plan_pieces(Writer *writer, const Dict *metadata) {
    static const NodeKind sections[] = {NODE_MODEL,       NODE_SOURCE,         NODE_EXPOSURE,  NODE_METRIC,  NODE_GROUP,
                                        NODE_SAVED_QUERY, NODE_SEMANTIC_MODEL, NODE_UNIT_TEST, NODE_FUNCTION};
    const Manifest *manifest = writer->manifest;
    add_header(writer, metadata);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        add_kind(writer, sections[i]);
    ADD_SECTION(writer, "macros", write_macro, manifest->macros);
    add_value(writer, "docs", manifest->docs);
    add_value(writer, "selectors", selectors_in_normal_form(writer->arena, manifest->selectors));
    add_disabled(writer);
    Nodes graph = nodes_in(writer, NULL);
    index_orphans(writer);
    ADD_SECTION(writer, "parent_map", write_parents, graph);
    ADD_SECTION(writer, "child_map", write_children, graph);
    add_value(writer, "group_map", group_map(writer, graph));
    add_text(writer, S("}"));
}

bool manifest_write(const Manifest *manifest, Dict *metadata, Str path, Error *err) {
    Writer writer = {manifest, .lock = PTHREAD_MUTEX_INITIALIZER};
    TRY(fs_save_start(path, &writer.saving, err));
    writer.arena = writer.orphans_of.arena = arena_new();
    plan_pieces(&writer, metadata);
    parallel_for(writer.arena, writer.pieces.len, write_piece, &writer);
    arena_free(writer.arena);
    return fs_save_finish(&writer.saving, err);
}
