#include "adapter/sync.h"
#include "base/fs.h"
#include "base/log.h"
#include "base/process.h"
#include "engine/duckdb/duckdb.h"
#include <stdlib.h>

#define DUCKDB_VERSION "1.5.1"
#ifdef __aarch64__
#define PLATFORM "linux-arm64"
#else
#define PLATFORM "linux-amd64"
#endif
#define RELEASE_ARCHIVE                                                                                                \
    "https://github.com/duckdb/duckdb/releases/download/v" DUCKDB_VERSION "/libduckdb-" PLATFORM ".zip"

#define WORDS(...) ((Strs){(Str[]){__VA_ARGS__}, sizeof((Str[]){__VA_ARGS__}) / sizeof(Str)})

static bool run(Arena *arena, Strs arguments, Error *err) {
    Finished finished;
    TRY(process_run(arena, (Command){arguments}, &finished, err));
    return !finished.exit_code ||
           fail(err, "%.*s failed: %.*s", STR_ARG(arguments.items[0]), STR_ARG(str_trim(finished.output)));
}

/* NO_STR when there is none. */
static Str conda_client(Arena *arena) {
    Strs clients = WORDS(S("micromamba"), S("mamba"), S("conda"));
    Error ignored;
    EACH (client, clients)
        if (run(arena, WORDS(*client, S("--version")), &ignored))
            return *client;
    return NO_STR;
}

/* All three come at once, since libraries from different places disagree about OpenSSL and the C++ runtime. */
static bool install_from_conda(Arena *arena, Str client, Str prefix, Error *err) {
    bool exists = fs_is_dir(path_join(arena, prefix, S("conda-meta")));
    if (!exists)
        TRY(fs_remove(prefix, err));
    return run(arena,
               WORDS(client, exists ? S("install") : S("create"), S("--yes"), S("--quiet"), S("--prefix"), prefix,
                     S("--override-channels"), S("--channel"), S("conda-forge"), S("libduckdb=" DUCKDB_VERSION),
                     S("libpq"), S("libcurl")),
               err);
}

static bool unpack_wheel(Arena *arena, const Library *library, Str work, Error *err) {
    return run(arena,
               WORDS(S("python3"), S("-m"), S("pip"), S("install"), S("--quiet"), S("--no-deps"), S("--target"), work,
                     str_of(library->wheel)),
               err);
}

static bool unpack_duckdb(Arena *arena, Str work, Error *err) {
    Str address = str_or(str_of(getenv("DRIP_DUCKDB_ARCHIVE")), S(RELEASE_ARCHIVE));
    Str archive = path_join(arena, work, S("libduckdb.zip"));
    return run(arena, WORDS(S("curl"), S("-fsSL"), S("--output"), archive, S("--url"), address), err) &&
           run(arena, WORDS(S("unzip"), S("-oq"), archive, str_of(duckdb_library.file), S("-d"), work), err);
}

static bool install_from_download(Arena *arena, const Library *library, Str prefix, Error *err) {
    Str work = path_join(arena, prefix, S("download")), folder = path_join(arena, prefix, S("lib"));
    TRY(fs_make_dirs(work, err) && fs_make_dirs(folder, err));
    TRY(library->wheel ? unpack_wheel(arena, library, work, err) : unpack_duckdb(arena, work, err));
    Str unpacked = library->wheel ? path_join(arena, work, str_of(library->folder_in_wheel)) : work;
    Str file = str_of(library->file);
    return fs_rename(path_join(arena, unpacked, file), path_join(arena, folder, file), err) && fs_remove(work, err);
}

static bool install(Arena *arena, const Library *library, Error *err) {
    Str prefix = library_user_prefix(arena), client = library->wheel ? NO_STR : conda_client(arena);
    if (client.ptr)
        return install_from_conda(arena, client, prefix, err);
    if (library->wheel || library == &duckdb_library)
        return install_from_download(arena, library, prefix, err);
    return fail(err,
                "%s is missing; install it with the system's package manager, or install micromamba and sync again",
                library->file);
}

static bool sync_library(Arena *arena, Library *library, Error *err) {
    bool present = library_load(library, err);
    if (!present && getenv(library->variable))
        return false;
    TRY(present || (install(arena, library, err) && library_load(library, err)));
    log_say(LOG_INFO, "Note", "%s %.*s", present ? "Found" : "Installed", STR_ARG(library_path(arena, library)));
    return true;
}

bool output_sync(const Output *output, Error *err) {
    const Driver *driver = output->dialect->driver;
    Arena *arena = arena_new();
    bool ok = !driver->library || sync_library(arena, driver->library, err);
    arena_free(arena);
    return ok && (!driver->sync || driver->sync(output->settings, err));
}
