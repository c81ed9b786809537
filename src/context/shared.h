/* What the contexts of one invocation keep in common. Private to this layer. */
#pragma once
#include "context/runtime.h"
#include <pthread.h>

typedef struct SharedValues {
    Map names; /* dbt's own names, to their rows in names.c; never changes */

    pthread_mutex_t compile_lock;
    Arena *compile_arena; /* macros compiled on first use */

    pthread_mutex_t output_lock; /* over Runtime.outputs */
    Arena *output_arena;

    pthread_mutex_t schema_lock; /* one worker at a time creates a schema */

    /* The rest is touched only under the turn. */
    Arena *arena;
    Dict *graph;
    Dict *memory; /* `drip_memory`, where built-in macros keep an answer for later nodes */
    List *selected_ids;
    Map selected; /* unique id to node */
    Map schemas;  /* the relation cache: see catalog.c */
    Map listed_databases;
    Map ephemerals; /* unique id to its rendered text: see compile.c */
    Map bypassed;   /* the overrides already warned of */
    MacroDef *query_comment;
    bool query_comment_failed;
} SharedValues;
