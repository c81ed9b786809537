/* A table or view by name: dbt's Relation. Immutable once made, and a template value. */
#pragma once
#include "adapter/output.h"
#include "manifest/flags.h"
#include "value/object.h"

typedef enum RelationType {
    RELATION_UNTYPED,
    RELATION_TABLE,
    RELATION_VIEW,
    RELATION_CTE,
    RELATION_MATERIALIZED_VIEW,
    RELATION_EPHEMERAL,
    RELATION_EXTERNAL,
    RELATION_FUNCTION,
    RELATION_DYNAMIC_TABLE, /* Snowflake's */
    RELATION_DICTIONARY,    /* ClickHouse's */
} RelationType;

typedef struct Relation {
    Object object;
    const Dialect *dialect;
    Str database, schema, identifier; /* each may be NO_STR */
    RelationType type;
    Quoting quoted, included;
    /* These make it print as a subquery; render() still gives the bare name. */
    bool no_rows;   /* --empty */
    Str event_time; /* the column that `window` cuts */
    Window window;
    Str external; /* printed in place of the name: a source's external_location */
    Str view;     /* printed after the name, by information_schema(view) */
} Relation;
typedef VEC(Relation *) Relations;

Relation *relation_new(Arena *arena, const Output *output, Str database, Str schema, Str identifier, RelationType type);
Relation *relation_copy(Arena *arena, const Relation *relation);
Str relation_render(Arena *arena, const Relation *relation);
/* Fails when the engine would silently cut the name short. */
MUST_USE bool relation_check_name(const Relation *relation, Error *err);
static inline Value value_relation(Relation *relation) { return value_object(&relation->object); }
/* NULL when `value` is no relation. */
Relation *value_as_relation(Value value);
const char *relation_type_name(RelationType type); /* NULL when untyped */
RelationType relation_type_named(Str name);
/* `api.Relation` and `adapter.Relation`. */
Value relation_class(Arena *arena, const Output *output);
