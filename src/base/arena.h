/* Memory grouped by lifetime and freed at once. Allocation never returns NULL. One thread at a time per arena. */
#pragma once
#include "base/common.h"

typedef struct Arena Arena;

Arena *arena_new(void);
/* Runs the deferred calls, newest first, then frees the memory and every attached arena. */
void arena_free(Arena *arena);

/* Uninitialised memory, aligned for any scalar. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_zeroed(Arena *arena, size_t size);
/* Grows `block` in place when it is the newest allocation, and copies it otherwise. `block` may be NULL. */
void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size);
/* Bytes held, attached arenas aside. Renders check it against their cap. */
size_t arena_size(const Arena *arena);

/* Closes a file, a connection or the like at arena_free, even if the arena is kept. */
void arena_defer(Arena *arena, void (*release)(void *), void *handle);
/* A library's `memory` now lasts as long as the arena's own. */
void arena_own(Arena *arena, void (*release)(void *), void *memory);
/* `child` now lives exactly as long as `parent`; nobody frees it by hand. */
void arena_attach(Arena *parent, Arena *child);
/* Something longer-lived now points into this arena, so arena_free leaves its memory until the process ends. */
void arena_keep(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))
