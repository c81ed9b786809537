#include "cli/arguments.h"
#include "base/fs.h"
#include "base/suggest.h"
#include "cli/windows.h"
#include "value/json.h"
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

static bool is_flag(Str word) { return word.len > 1 && word.ptr[0] == '-'; }

/* "--name=value" and "-svalue" carry their value; otherwise it is NO_STR. */
static void split_flag(Str word, Str *name, Str *value) {
    if (str_starts_with(word, S("--"))) {
        str_cut(word, S("="), name, value);
    } else {
        *name = str_take(word, 2);
        *value = word.len > 2 ? str_skip(word, 2) : NO_STR;
    }
}

static bool refuse_flag(Arena *arena, Str name, const Subcommand *command, Error *err) {
    bool is_negated;
    if (command && option_find(name, NULL, &is_negated))
        return fail_as(err, ERROR_USAGE, "`drip %s` does not take %.*s", command->words, STR_ARG(name));
    Strs known = {0};
    for (const Option *option = options; option->key; option++)
        if (!command || option_applies(option, command))
            VEC_PUSH(arena, &known, option_useful_name(arena, option));
    return fail_as(err, ERROR_USAGE, "no such flag: %.*s%.*s", STR_ARG(name), STR_ARG(suggestion(arena, name, known)));
}

typedef struct Reader {
    Arguments *out;
    Strs words;
    size_t at;
    size_t command_end; /* just past the command's last word; SIZE_MAX until that is known */
} Reader;

static bool value_follows(const Reader *reader) {
    return reader->at < reader->words.len && !is_flag(reader->words.items[reader->at]);
}

/* Reads a flag, and moves past its values. A list before the command takes only one word. */
static bool read_flag(Reader *reader, Str word, Error *err) {
    Dict *flags = reader->out->typed;
    const Subcommand *command = reader->out->command;
    Str name, value;
    split_flag(word, &name, &value);
    bool is_negated;
    const Option *option = option_find(name, command, &is_negated);
    if (!option)
        return refuse_flag(flags->arena, name, command, err);
    if (option->kind == OPTION_SWITCH) {
        if (value.ptr && str_starts_with(name, S("--")))
            return fail_as(err, ERROR_USAGE, "%.*s takes no value", STR_ARG(name));
        dict_set(flags, option->key, value_bool(!is_negated));
        /* Letters may be joined, as in -fx. */
        return !value.ptr || read_flag(reader, str_concat(flags->arena, S("-"), value), err);
    }
    if (!value.ptr && (option->kind == OPTION_LIST ? !value_follows(reader) : reader->at == reader->words.len))
        return fail_as(err, ERROR_USAGE, "%.*s needs a value", STR_ARG(name));
    value = value.ptr ? value : reader->words.items[reader->at++];
    /* Until the command is known, a flag is only stepped over. */
    if (command)
        TRY(option_set(flags, option, value, name, err));
    while (option->kind == OPTION_LIST && reader->at > reader->command_end && value_follows(reader))
        TRY(option_set(flags, option, reader->words.items[reader->at++], name, err));
    return true;
}

static const Subcommand *find_command(Str words, bool *is_group) {
    *is_group = false;
    for (const Subcommand *command = subcommands; command < subcommands + COMMAND_COUNT; command++) {
        if (str_is(words, command->words) || (command->alias && str_is(words, command->alias)))
            return command;
        Str group, rest;
        *is_group |= str_cut(str_of(command->words), S(" "), &group, &rest) && str_eq(group, words);
    }
    return NULL;
}

static bool refuse_command(Arena *arena, Str words, Error *err) {
    Strs known = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        VEC_PUSH(arena, &known, str_of(subcommands[i].words));
    return fail_as(err, ERROR_USAGE, "no such command: %.*s%.*s", STR_ARG(words),
                   STR_ARG(suggestion(arena, words, known)));
}

static bool read_command(Arena *arena, Reader *reader, Error *err) {
    Arguments *out = reader->out;
    while (reader->at < reader->words.len && !out->command) {
        Str word = reader->words.items[reader->at++];
        if (is_flag(word) || (!out->group.ptr && str_is(word, "help"))) {
            TRY(read_flag(reader, is_flag(word) ? word : S("--help"), err));
            continue;
        }
        Str typed = out->group.ptr ? str_format(arena, "%.*s %.*s", STR_ARG(out->group), STR_ARG(word)) : word;
        bool is_group;
        out->command = find_command(typed, &is_group);
        if (!out->command && !is_group)
            return refuse_command(arena, typed, err);
        out->group = typed;
    }
    reader->command_end = reader->at;
    return true;
}

static bool read_operand(const Arguments *arguments, Str word, Error *err) {
    const char *key = arguments->command->operand;
    if (!key || value_is_set(dict_get(arguments->typed, key)))
        return fail_as(err, ERROR_USAGE, "unexpected argument '%.*s'%s", STR_ARG(word),
                       arguments->command->job ? "; to choose nodes, use --select" : "");
    dict_set(arguments->typed, key, value_str(word));
    return true;
}

bool arguments_parse(Arena *arena, Strs words, Arguments *out, Error *err) {
    *out = (Arguments){.typed = dict_new(arena), .inherited = dict_new(arena)};
    Reader reader = {out, words, .command_end = SIZE_MAX};
    TRY(read_command(arena, &reader, err));
    for (reader.at = 0; out->command && reader.at < words.len;) {
        Str word = words.items[reader.at++];
        if (is_flag(word))
            TRY(read_flag(&reader, word, err));
        else if (reader.at > reader.command_end)
            TRY(read_operand(out, word, err));
    }
    dict_set(out->typed, "invocation_command",
             value_str(str_concat(arena, S("drip "), strs_join(arena, words, S(" ")))));
    return true;
}

static bool read_variable(Dict *flags, const Option *option, Str name, Error *err) {
    Str text = str_of(getenv(name.ptr));
    if (!text.len)
        return true;
    if (option->kind != OPTION_LIST)
        return option_set(flags, option, text, name, err);
    dict_set(flags, option->key, value_of_strs(flags->arena, str_split(flags->arena, text, S(" "))));
    return true;
}

static bool read_old_variables(Dict *flags, Error *err) {
    static const struct {
        const char *name, *flag;
    } old[] = {{"DBT_DEFER_TO_STATE", "--defer"},
               {"DBT_FAVOR_STATE_MODE", "--favor-state"},
               {"DBT_ARTIFACT_STATE_PATH", "--state"},
               {"DBT_NO_PRINT", "--no-print"}};
    for (size_t i = 0; i < COUNT_OF(old); i++) {
        bool is_negated;
        const Option *option = option_find(str_of(old[i].flag), NULL, &is_negated);
        TRY(read_variable(flags, option, str_of(old[i].name), err));
        if (is_negated && dict_has(flags, option->key))
            dict_set(flags, option->key, value_bool(!dict_get_bool(flags, option->key, false)));
    }
    return true;
}

bool arguments_read_environment(Arguments *arguments, Error *err) {
    Dict *flags = arguments->inherited;
    TRY(read_old_variables(flags, err));
    for (const Option *option = options; option->key; option++) {
        if (!(option->traits & FROM_ENVIRONMENT) || !option_applies(option, arguments->command))
            continue;
        Str upper = str_upper(flags->arena, str_of(option->key));
        TRY(read_variable(flags, option, str_concat(flags->arena, S("DBT_"), upper), err));
        TRY(read_variable(flags, option, str_concat(flags->arena, S("DBT_ENGINE_"), upper), err));
    }
    return true;
}

static bool add_defaults(Dict *flags, const Subcommand *command, Error *err) {
    static const char *const behaviours_on[] = {
        "require_explicit_package_overrides_for_builtin_materializations", "require_generic_test_arguments_property",
        "require_resource_names_without_spaces", "source_freshness_run_project_hooks"};
    for (size_t i = 0; i < COUNT_OF(behaviours_on); i++)
        dict_set(flags, behaviours_on[i], value_bool(true));
    /* Templates read these two under every command. */
    dict_set(flags, "full_refresh", value_bool(false));
    dict_set(flags, "store_failures", value_bool(false));
    for (const Option *option = options; option->key; option++) {
        if (!option_applies(option, command))
            continue;
        if (option->fallback)
            TRY(option_set(flags, option, str_of(option->fallback), str_of(option->key), err));
        else if (option->kind == OPTION_SWITCH)
            dict_set(flags, option->key, value_bool(false));
        else if (option->kind == OPTION_LIST)
            dict_set(flags, option->key, value_list(list_new(flags->arena)));
    }
    dict_remove(flags, value_cstr("help"));
    dict_remove(flags, value_cstr("version"));
    return true;
}

/* A key that is no command-line flag is a behaviour flag, dbt's or an adapter's, and passes as it is. */
static bool add_project_flag(Dict *flags, const Entry *entry, Error *err) {
    Arena *arena = flags->arena;
    const Option *option = options;
    while (option->key && !value_equal(entry->key, value_cstr(option->key)))
        option++;
    if (!option->key)
        dict_put(flags, entry->key, entry->value);
    if (!(option->traits & FROM_PROJECT) || !value_is_set(entry->value))
        return true;
    Str text = entry->value.type == TYPE_STR ? entry->value.str : json_text(arena, entry->value);
    return option_set(flags, option, text, str_format(arena, "the project's flag %s", option->key), err);
}

static bool holds(Arena *arena, Str folder, const char *name) {
    return fs_exists(path_join(arena, folder, str_of(name)));
}

static Str find_project(Arena *arena, Str here) {
    for (Str folder = here; folder.len > 1; folder = path_folder(folder))
        if (holds(arena, folder, "dbt_project.yml"))
            return str_copy(arena, folder);
    return here;
}

static Str find_profiles(Arena *arena, Str here, Str project) {
    Str folders[] = {here, path_absolute(arena, S("~/.dbt")), project, path_absolute(arena, S("~/.dvt"))};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (holds(arena, folders[i], "profiles.yml"))
            return folders[i];
    return folders[1];
}

/* The folders are kept among the inherited flags, so that they stay the same once drip has moved to the project. */
static void settle_folders(const Arguments *arguments, Dict *all) {
    Arena *arena = all->arena;
    Str here = path_absolute(arena, S("."));
    Str project = dict_get_str(all, "project_dir"), profiles = dict_get_str(all, "profiles_dir");
    project = project.ptr ? project : find_project(arena, here);
    dict_set(arguments->inherited, "project_dir", value_str(project));
    dict_set(arguments->inherited, "profiles_dir",
             value_str(profiles.ptr ? profiles : find_profiles(arena, here, project)));
    dict_update(all, arguments->inherited);
    dict_update(all, arguments->typed);
}

bool arguments_resolve(const Arguments *arguments, const Dict *project_flags, Flags *out, Error *err) {
    Dict *all = dict_new(arguments->typed->arena);
    TRY(add_defaults(all, arguments->command, err));
    for (size_t i = 0; project_flags && i < project_flags->len; i++)
        TRY(add_project_flag(all, &project_flags->items[i], err));
    dict_update(all, arguments->inherited);
    dict_update(all, arguments->typed);
    settle_folders(arguments, all);
    dict_set(all, "which", value_cstr(arguments->command->which));

    int64_t threads = dict_get_int(all, "threads", 0);
    if (threads < 0 || threads > MAX_THREADS)
        return fail_as(err, ERROR_USAGE, "--threads must be between 1 and %d", MAX_THREADS);
    *out = (Flags){
        .which = dict_get_str(all, "which"),
        .project_dir = dict_get_str(all, "project_dir"),
        .profiles_dir = dict_get_str(all, "profiles_dir"),
        .profile = dict_get_str(all, "profile"),
        .target = dict_get_str(all, "target"),
        .target_path = dict_get_str(all, "target_path"),
        .log_path = dict_get_str(all, "log_path"),
        .vars = dict_get_dict(all, "vars"),
        .threads = (int)threads,
        .full_refresh = dict_get_bool(all, "full_refresh", false),
        .empty = dict_get_bool(all, "empty", false),
        .store_failures = dict_get_bool(all, "store_failures", false),
        .fail_fast = dict_get_bool(all, "fail_fast", false),
        .defer = dict_get_bool(all, "defer", false),
        .favor_state = dict_get_bool(all, "favor_state", false),
        .all = all,
    };
    /* Templates may change their vars, which must not change what `retry` is told. */
    out->vars = value_deep_copy(all->arena, value_dict(out->vars)).dict;
    return windows_read(out, err);
}
