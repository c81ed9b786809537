/* Finding a place in a YAML file again, once something is known to be wrong there. */
#include "value/yaml.h"
#include <yaml.h>

typedef struct Spot {
    yaml_node_t *label, *content;
} Spot;

static bool says(const yaml_node_t *node, Str word) {
    if (node->type != YAML_SCALAR_NODE)
        return false;
    Str text = {(const char *)node->data.scalar.value, node->data.scalar.length};
    return str_eq(str_skip(text, str_starts_with(text, S("+"))), word);
}

/* Breadth first, so that a model is found before a column of the same name. Aliases can make cycles. */
static Spot find_within(Arena *arena, yaml_document_t *document, yaml_node_t *start, Str word) {
    bool *is_seen = NEW_ARRAY(arena, bool, (size_t)(document->nodes.top - document->nodes.start));
    VEC(yaml_node_t *) queue = {0};
    VEC_PUSH(arena, &queue, start);
    for (size_t next = 0; next < queue.len; next++) {
        yaml_node_t *node = queue.items[next];
        if (is_seen[node - document->nodes.start])
            continue;
        is_seen[node - document->nodes.start] = true;
        if (node->type == YAML_SEQUENCE_NODE) {
            for (yaml_node_item_t *at = node->data.sequence.items.start; at < node->data.sequence.items.top; at++) {
                yaml_node_t *item = yaml_document_get_node(document, *at);
                if (says(item, word))
                    return (Spot){item, item};
                VEC_PUSH(arena, &queue, item);
            }
        } else if (node->type == YAML_MAPPING_NODE) {
            for (yaml_node_pair_t *at = node->data.mapping.pairs.start; at < node->data.mapping.pairs.top; at++) {
                yaml_node_t *key = yaml_document_get_node(document, at->key);
                yaml_node_t *value = yaml_document_get_node(document, at->value);
                if (says(key, S("name")) && says(value, word))
                    return (Spot){key, node};
                if (says(key, word))
                    return (Spot){key, value};
                VEC_PUSH(arena, &queue, value);
            }
        }
    }
    return (Spot){0};
}

static Place follow(Arena *arena, yaml_document_t *document, Place place, Strs trail) {
    yaml_node_t *node = yaml_document_get_root_node(document);
    for (size_t i = 0; node && i < trail.len; i++) {
        Spot spot = find_within(arena, document, node, trail.items[i]);
        if (!spot.label)
            continue;
        node = spot.content;
        place.line = (int)spot.label->start_mark.line + 1;
        place.column = (int)spot.label->start_mark.column + 1;
    }
    return place;
}

Place yaml_place(Str text, Str path, Strs trail) {
    Place place = {path};
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser))
        return place;
    yaml_parser_set_input_string(&parser, (const unsigned char *)str_or(text, S("")).ptr, text.len);
    if (yaml_parser_load(&parser, &document)) {
        Arena *arena = arena_new();
        place = follow(arena, &document, place, trail);
        arena_free(arena);
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return place;
}
