#include "engine/library.h"
#include "base/fs.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

Str library_user_prefix(Arena *arena) {
    Str data_home = str_or(str_of(getenv("XDG_DATA_HOME")), S("~/.local/share"));
    return path_join(arena, path_absolute(arena, data_home), S("drip/engines"));
}

Strs library_folders(Arena *arena) {
    Str beside = path_folder(path_of_program(arena));
    Strs folders = {0};
    VEC_PUSH(arena, &folders, path_join(arena, beside, S("lib")));
    VEC_PUSH(arena, &folders, path_join(arena, path_folder(beside), S("lib/drip")));
    VEC_PUSH(arena, &folders, path_join(arena, library_user_prefix(arena), S("lib")));
    return folders;
}

Str library_path(Arena *arena, const Library *library) {
    Str chosen = str_of(getenv(library->variable));
    if (chosen.len)
        return path_absolute(arena, chosen);
    Strs folders = library_folders(arena);
    EACH (folder, folders) {
        Str path = path_join(arena, *folder, str_of(library->file));
        if (fs_exists(path))
            return path;
    }
    return str_of(library->file);
}

static bool bind_symbols(Library *library, const char *path, Error *err) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return fail(err, "cannot load %s (%s); run `drip sync` to install it, or set %s to its path", library->file,
                    dlerror(), library->variable);
    for (const Symbol *symbol = library->symbols; symbol->name; symbol++) {
        void *address = dlsym(handle, symbol->name);
        if (!address)
            return fail(err, "%s has no function %s, so it is too old or is not %s; set %s to another file", path,
                        symbol->name, library->file, library->variable);
        memcpy(symbol->slot, (const void *)&address, sizeof address);
    }
    return true;
}

bool library_load(Library *library, Error *err) {
    pthread_mutex_lock(&loading);
    if (!library->loaded && (!library->before_loading || library->before_loading(err))) {
        Arena *arena = arena_new();
        library->loaded = bind_symbols(library, str_cstr(arena, library_path(arena, library)), err);
        arena_free(arena);
    }
    bool loaded = library->loaded;
    pthread_mutex_unlock(&loading);
    return loaded;
}
