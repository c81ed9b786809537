#include "context/catalog.h"
#include "base/parallel.h"
#include "context/macros.h"
#include "context/shared.h"
#include "context/table.h"

/* Other workers run while a schema is being listed, and a listing made inside a transaction may be old. So what a
 * worker has noted always beats a listing, which only settles the entries that are unknown. */
typedef struct CachedRelation {
    struct CachedSchema *schema;
    bool is_known;
    Relation *relation; /* NULL when it does not exist */
} CachedRelation;

typedef struct CachedSchema {
    bool exists; /* false says nothing */
    bool is_listed;
    size_t doubts; /* counts catalog_forget calls, to spot one made during a listing */
    Map by_name;
    VEC(CachedRelation *) entries;
} CachedSchema;

typedef struct CatalogChange {
    CachedRelation *entry;
    Relation *before;
} CatalogChange;

static Arena *cache_arena(const Context *context) { return context->runtime->shared->arena; }

/* A name as the engine stores it. */
static Str stored_name(const Context *context, Str name, bool quoted) {
    NameCase fold = context->output->dialect->bare_names;
    if (quoted || fold == CASE_KEPT || !name.ptr)
        return name;
    return fold == CASE_LOWER ? str_lower(context->arena, name) : str_upper(context->arena, name);
}

static Str name_key(const Context *context, Str stored) {
    return context->output->dialect->exact_names ? stored : str_lower(context->arena, stored);
}

/* The relation's schema, named as the engine stores it. */
static Relation *schema_of(const Context *context, const Relation *relation) {
    Str database = str_or(relation->database, context->output->database);
    Relation *schema =
        relation_new(context->arena, context->output, stored_name(context, database, relation->quoted.database),
                     stored_name(context, relation->schema, relation->quoted.schema), NO_STR, RELATION_UNTYPED);
    schema->quoted = relation->quoted;
    return schema;
}

static Str database_key(const Context *context, Str database) {
    Str level = context->output->dialect->two_part_names ? S("") : name_key(context, str_or(database, S("")));
    return str_format(context->arena, "%.*s\n%.*s\n", STR_ARG(context->output->name), STR_ARG(level));
}

static CachedSchema *cached_schema(const Context *context, Str database, Str name) {
    Map *schemas = &context->runtime->shared->schemas;
    Str key = str_concat(context->arena, database_key(context, database), name_key(context, str_or(name, S(""))));
    CachedSchema *schema = map_get(schemas, key);
    if (!schema) {
        schema = NEW(cache_arena(context), CachedSchema);
        schema->by_name = (Map){cache_arena(context)};
        map_put(schemas, str_copy(cache_arena(context), key), schema);
    }
    return schema;
}

static CachedRelation *entry_in(const Context *context, CachedSchema *schema, Str stored) {
    Arena *arena = cache_arena(context);
    Str key = name_key(context, stored);
    CachedRelation *entry = map_get(&schema->by_name, key);
    if (!entry) {
        entry = NEW(arena, CachedRelation);
        entry->schema = schema;
        map_put(&schema->by_name, str_copy(arena, key), entry);
        VEC_PUSH(arena, &schema->entries, entry);
    }
    return entry;
}

static Str identifier_of(const Context *context, const Relation *relation) {
    return stored_name(context, str_or(relation->identifier, S("")), relation->quoted.identifier);
}

static CachedRelation *entry_of(const Context *context, const Relation *relation) {
    const Relation *schema = schema_of(context, relation);
    return entry_in(context, cached_schema(context, schema->database, schema->schema),
                    identifier_of(context, relation));
}

static void settle(const Context *context, CachedRelation *entry, const Relation *schema, Str name, RelationType type) {
    Arena *arena = cache_arena(context);
    entry->is_known = true;
    entry->relation = relation_new(arena, context->output, str_copy(arena, schema->database),
                                   str_copy(arena, schema->schema), str_copy(arena, name), type);
    entry->relation->quoted = schema->quoted;
}

static bool ask_for_rows(Context *context, const char *macro, Args args, size_t width, const Reply **out) {
    Value table;
    TRY(macro_call(context, macro, args, &table));
    *out = value_as_table(table);
    if (!*out || ((*out)->row_count && (*out)->fields.len < width))
        return fail(context->err, "the macro %s must return a query's result with %zu columns", macro, width);
    return true;
}

static Str text_cell(const Context *context, const Reply *rows, size_t row, size_t column) {
    return value_text(context->arena, table_cell(rows, row, column));
}

static bool list_schema(Context *context, Relation *schema, CachedSchema *cached) {
    enum { NAME = 1, SCHEMA = 2, TYPE = 3, WIDTH = 4 };
    size_t doubts = cached->doubts;
    const Reply *rows;
    TRY(ask_for_rows(context, "list_relations_without_caching", ARGS(value_relation(schema)), WIDTH, &rows));
    if (doubts != cached->doubts)
        return true;
    for (size_t row = 0; row < rows->row_count; row++) {
        Str name = text_cell(context, rows, row, NAME);
        CachedRelation *entry = entry_in(context, cached, name);
        RelationType type = relation_type_named(text_cell(context, rows, row, TYPE));
        /* Listed names are exact, so they are quoted. */
        Relation home = {.database = schema->database,
                         .schema = text_cell(context, rows, row, SCHEMA),
                         .quoted = {true, true, true}};
        if (!entry->is_known)
            settle(context, entry, &home, name, type == RELATION_UNTYPED ? RELATION_EXTERNAL : type);
    }
    cached->is_listed = true;
    cached->exists |= rows->row_count > 0;
    return true;
}

static bool listed_schema(Context *context, const Relation *relation, CachedSchema **out) {
    Relation *schema = schema_of(context, relation);
    *out = cached_schema(context, schema->database, schema->schema);
    while (!(*out)->is_listed)
        TRY(list_schema(context, schema, *out));
    return true;
}

bool catalog_find(Context *context, const Relation *wanted, Relation **out) {
    *out = NULL;
    if (!wanted->schema.len || !wanted->identifier.len)
        return true;
    const CachedRelation *entry = entry_of(context, wanted);
    CachedSchema *schema;
    if (!entry->is_known && !entry->schema->is_listed)
        TRY(listed_schema(context, wanted, &schema));
    *out = entry->relation;
    return true;
}

bool catalog_find_as_was(Context *context, const Relation *wanted, Relation **out) {
    const CachedRelation *entry = entry_of(context, wanted);
    EACH (change, context->catalog_changes->items) {
        if (change->entry == entry) {
            *out = change->before;
            return true;
        }
    }
    return catalog_find(context, wanted, out);
}

void catalog_accept(Context *context, const Relation *relation) {
    const CachedRelation *entry = entry_of(context, relation);
    EACH (change, context->catalog_changes->items)
        if (change->entry == entry)
            change->before = entry->relation;
}

bool catalog_list(Context *context, Str database, Str schema, Relations *out) {
    CachedSchema *cached;
    TRY(listed_schema(
        context, relation_new(context->arena, context->output, database, schema, NO_STR, RELATION_UNTYPED), &cached));
    *out = (Relations){0};
    EACH (entry, cached->entries)
        if ((*entry)->relation)
            VEC_PUSH(context->arena, out, (*entry)->relation);
    return true;
}

static CachedRelation *entry_to_change(Context *context, const Relation *relation) {
    CachedRelation *entry = entry_of(context, relation);
    CatalogChanges *changes = context->catalog_changes;
    VEC_PUSH(changes->arena, &changes->items, (CatalogChange){entry, entry->relation});
    return entry;
}

void catalog_note_added(Context *context, const Relation *relation) {
    settle(context, entry_to_change(context, relation), schema_of(context, relation), identifier_of(context, relation),
           relation->type);
}

static void mark_absent(CachedRelation *entry) {
    entry->is_known = true;
    entry->relation = NULL;
}

void catalog_note_dropped(Context *context, const Relation *relation) {
    mark_absent(entry_to_change(context, relation));
}

void catalog_forget(Context *context, const Relation *relation) {
    entry_to_change(context, relation);
    EACH (change, context->catalog_changes->items) {
        CachedRelation *entry = change->entry;
        *entry = (CachedRelation){entry->schema};
        entry->schema->is_listed = false;
        entry->schema->doubts++;
    }
    context->catalog_changes->items.len = 0;
}

static bool list_database(Context *context, Str database) {
    Map *listed = &context->runtime->shared->listed_databases;
    Str key = database_key(context, database);
    if (map_get(listed, key))
        return true;
    const Reply *rows;
    TRY(ask_for_rows(context, "list_schemas", ARGS(value_str_or_none(database)), 1, &rows));
    for (size_t row = 0; row < rows->row_count; row++)
        cached_schema(context, database, text_cell(context, rows, row, 0))->exists = true;
    map_put(listed, str_copy(cache_arena(context), key), listed);
    return true;
}

bool catalog_create_schema(Context *context, const Relation *relation) {
    Relation *schema = schema_of(context, relation);
    TRY(macro_call(context, "create_schema", ARGS(value_relation(schema)), NULL));
    TRY(session_commit(context->session, context->err));
    cached_schema(context, schema->database, schema->schema)->exists = true;
    return true;
}

static bool create_missing_schema(Context *context, Relation *schema, CachedSchema *cached) {
    TRY(list_database(context, schema->database));
    if (cached->exists)
        return true;
    /* Inside the node's own transaction the schema lasts only if that commits. */
    if (context->session->in_transaction)
        return macro_call(context, "create_schema", ARGS(value_relation(schema)), NULL);
    return catalog_create_schema(context, schema);
}

bool catalog_ensure_schema(Context *context, const Relation *relation) {
    Relation *schema = schema_of(context, relation);
    CachedSchema *cached = cached_schema(context, schema->database, schema->schema);
    if (cached->exists || !schema->schema.len)
        return true;
    pthread_mutex_t *lock = &context->runtime->shared->schema_lock;
    bool held = turn_pause();
    pthread_mutex_lock(lock);
    turn_resume(held);
    bool ok = create_missing_schema(context, schema, cached);
    pthread_mutex_unlock(lock);
    return ok;
}

bool catalog_drop_schema(Context *context, const Relation *relation) {
    Relation *schema = schema_of(context, relation);
    TRY(macro_call(context, "drop_schema", ARGS(value_relation(schema)), NULL));
    TRY(session_commit(context->session, context->err));
    CachedSchema *cached = cached_schema(context, schema->database, schema->schema);
    cached->exists = false;
    EACH (entry, cached->entries)
        mark_absent(*entry);
    return true;
}

bool catalog_drop(Context *context, Relation *relation) {
    TRY(macro_call(context, "drop_relation", ARGS(value_relation(relation)), NULL));
    catalog_note_dropped(context, relation);
    return true;
}

/* A caller may name a stored view by the type that its node is about to have. */
static Relation *with_stored_type(const Context *context, const Relation *relation) {
    const Relation *stored = entry_of(context, relation)->relation;
    Relation *typed = relation_copy(context->arena, relation);
    if (stored && stored->type != RELATION_UNTYPED)
        typed->type = stored->type;
    return typed;
}

void catalog_note_renamed(Context *context, const Relation *from, const Relation *to) {
    RelationType type = with_stored_type(context, from)->type;
    Relation *renamed = relation_copy(context->arena, to);
    renamed->type = type == RELATION_UNTYPED ? to->type : type;
    catalog_note_dropped(context, from);
    catalog_note_added(context, renamed);
}

bool catalog_rename(Context *context, Relation *from, Relation *to) {
    Value source = value_relation(with_stored_type(context, from));
    TRY(macro_call(context, "rename_relation", ARGS(source, value_relation(to)), NULL));
    catalog_note_renamed(context, from, to);
    return true;
}

bool catalog_columns(Context *context, Relation *relation, Columns *out) {
    Value listed;
    TRY(macro_call(context, "get_columns_in_relation", ARGS(value_relation(relation)), &listed));
    *out = (Columns){0};
    for (size_t i = 0; value_is_sequence(listed) && i < listed.list->len; i++)
        if (value_as_column(listed.list->items[i]))
            VEC_PUSH(context->arena, out, value_as_column(listed.list->items[i]));
    if (!value_is_sequence(listed) || out->len != listed.list->len)
        return fail(context->err, "the macro get_columns_in_relation must return a list of api.Column");
    return true;
}

bool catalog_query_columns(Context *context, Str sql, Columns *out) {
    bool describes = macro_dispatch(context, S("drip_describe_query"), S("dbt")) != NULL;
    Request request = {.fetch = true};
    Reply reply;
    TRY(macro_text(context, describes ? "drip_describe_query" : "get_empty_subquery_sql", ARGS(value_str(sql)),
                   &request.sql));
    TRY(session_execute(context->session, request, &reply, context->err));
    *out = (Columns){0};
    for (size_t i = 0; i < (describes ? reply.row_count : reply.fields.len); i++) {
        Field field = describes ? (Field){text_cell(context, &reply, i, 0), text_cell(context, &reply, i, 1)}
                                : reply.fields.items[i];
        VEC_PUSH(context->arena, out, column_new(context->arena, context->output->dialect, field.name, field.type));
    }
    return true;
}
