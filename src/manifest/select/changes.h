/* How a node differs from its twin in a saved manifest, which dbt or drip may have written. */
#pragma once
#include "manifest/select/methods.h"

/* `keys` are separated by spaces. A field at its default, which is empty, may be absent. */
bool same_fields(Arena *arena, const Dict *old, const Dict *now, const char *keys);

/* dbt saves a file's byte-order mark and line ends, which drip drops as it reads. */
bool same_code(Arena *arena, Str saved, Str now);

bool same_body(const Search *search, const Node *old, const Node *node);
bool same_config(const Search *search, const Node *old, const Node *node);
bool same_relation(const Search *search, const Node *old, const Node *node);
bool same_persisted_descriptions(const Search *search, const Node *old, const Node *node);
/* All of those that apply to its kind, and the fields that define it; macros and contracts aside. */
bool same_contents(const Search *search, const Node *old, const Node *node);

/* contract.c: a change that would break the model's users is a warning, or an error if the model has a version. */
MUST_USE bool compare_contracts(Search *search, const Node *old, const Node *node, bool *changed);
MUST_USE bool check_removed_contracts(Search *search);
