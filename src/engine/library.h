/* Client libraries, loaded on first use so that commands which need none pay nothing. Any thread may call it. */
#pragma once
#include "base/error.h"

typedef struct Symbol {
    const char *name;
    void *slot; /* the function pointer to fill */
} Symbol;

/* Define one as a static, filling at least the first three fields. */
typedef struct Library {
    const char *file;      /* "libpq.so.5" */
    const char *variable;  /* the environment variable that names another file */
    const Symbol *symbols; /* ends with an empty row */
    bool (*before_loading)(Error *err);
    const char *wheel, *folder_in_wheel; /* for one that comes from PyPI: what to ask pip for, and where the file is */
    bool loaded;
} Library;

/* For a struct of function pointers whose members are the symbols without their common prefix. */
#define SYMBOL(table, prefix, member)                                                                                  \
    { #prefix #member, (void *)&(table).member }
#define SYMBOL_SLOT(prefix, member) __typeof__(prefix##member) *member

/* Takes the file that the variable names, else the first in library_folders, else the system's. It stays loaded. */
MUST_USE bool library_load(Library *library, Error *err);
/* The file that library_load would take; the bare name when that is left to the system. */
Str library_path(Arena *arena, const Library *library);
/* lib/ beside the program, ../lib/drip, then lib/ under library_user_prefix. */
Strs library_folders(Arena *arena);
/* The folder that `drip sync` fills. */
Str library_user_prefix(Arena *arena);
