#include "base/arena.h"
#include "base/vec.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ALIGNMENT = 16, FIRST_CHUNK = 8 << 10, HUGE_PAGE = 2 << 20 };

typedef struct Chunk {
    _Alignas(ALIGNMENT) struct Chunk *previous;
} Chunk;

typedef struct Deferred {
    struct Deferred *previous;
    void (*release)(void *);
    void *handle;
    enum Lifetime { UNTIL_FREED, WITH_MEMORY, CHILD_ARENA } lifetime;
} Deferred;

struct Arena {
    char *next, *end;
    Chunk *chunks;
    size_t size;
    Deferred *deferred;
    bool kept;
    Arena *previous_kept;
};

static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;
static Arena *kept_arenas;

static void *checked(void *memory) {
    if (!memory) {
        fputs("drip: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1); }

static char *link_chunk(Arena *arena, Chunk *chunk, size_t size) {
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->size += size;
    return (char *)(chunk + 1);
}

/* A large arena moves to huge pages: on a big project, page faults cost more than parsing does. */
static void start_chunk(Arena *arena) {
    size_t size = arena->size < FIRST_CHUNK ? FIRST_CHUNK : arena->size;
    Chunk *chunk;
    if (size >= HUGE_PAGE) {
        size = HUGE_PAGE;
        chunk = checked(aligned_alloc(HUGE_PAGE, size));
        madvise(chunk, size, MADV_HUGEPAGE);
    } else {
        chunk = checked(malloc(size));
    }
    arena->next = link_chunk(arena, chunk, size);
    arena->end = (char *)chunk + size;
}

Arena *arena_new(void) { return checked(calloc(1, sizeof(Arena))); }

static void run_deferred(Arena *arena) {
    for (Deferred *deferred; (deferred = arena->deferred);) {
        arena->deferred = deferred->previous;
        if (arena->kept && deferred->lifetime == CHILD_ARENA)
            arena_keep(deferred->handle);
        if (!arena->kept || deferred->lifetime != WITH_MEMORY)
            deferred->release(deferred->handle);
    }
}

void arena_free(Arena *arena) {
    run_deferred(arena);
    if (arena->kept)
        return;
    for (Chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    free(arena);
}

void *arena_alloc(Arena *arena, size_t size) {
    size = aligned(size ? size : 1);
    if (size > (size_t)(arena->end - arena->next)) {
        bool is_large = size > FIRST_CHUNK / 4 && (size > arena->size / 4 || size > HUGE_PAGE / 8);
        if (is_large)
            return link_chunk(arena, checked(malloc(sizeof(Chunk) + size)), size);
        start_chunk(arena);
    }
    void *block = arena->next;
    arena->next += size;
    return block;
}

void *arena_zeroed(Arena *arena, size_t size) { return memset(arena_alloc(arena, size), 0, size); }

void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size) {
    char *start = block;
    if (start && start + aligned(old_size) == arena->next && aligned(new_size) <= (size_t)(arena->end - start)) {
        arena->next = start + aligned(new_size);
        return block;
    }
    void *moved = arena_alloc(arena, new_size);
    return block ? memcpy(moved, block, old_size < new_size ? old_size : new_size) : moved;
}

size_t arena_size(const Arena *arena) { return arena->size; }

static void defer(Arena *arena, void (*release)(void *), void *handle, enum Lifetime lifetime) {
    Deferred *deferred = arena_alloc(arena, sizeof *deferred);
    *deferred = (Deferred){arena->deferred, release, handle, lifetime};
    arena->deferred = deferred;
}

void arena_defer(Arena *arena, void (*release)(void *), void *handle) { defer(arena, release, handle, UNTIL_FREED); }

void arena_own(Arena *arena, void (*release)(void *), void *memory) { defer(arena, release, memory, WITH_MEMORY); }

static void free_attached(void *child) { arena_free(child); }

void arena_attach(Arena *parent, Arena *child) { defer(parent, free_attached, child, CHILD_ARENA); }

void arena_keep(Arena *arena) {
    if (arena->kept)
        return;
    arena->kept = true;
    pthread_mutex_lock(&kept_lock);
    arena->previous_kept = kept_arenas;
    kept_arenas = arena;
    pthread_mutex_unlock(&kept_lock);
}

void *vec_grow(Arena *arena, void *items, size_t *cap, size_t item_size) {
    size_t old_cap = *cap;
    *cap = old_cap ? old_cap * 2 : 4;
    return arena_grow(arena, items, old_cap * item_size, *cap * item_size);
}
