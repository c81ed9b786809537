#include "cli/options.h"
#include "base/fs.h"
#include "value/yaml.h"

#define IN(name) (1u << COMMAND_##name)
#define BUILDERS (IN(BUILD) | IN(RUN))
#define RENDERERS (IN(COMPILE) | IN(SHOW))
#define SELECTORS                                                                                                      \
    (BUILDERS | RENDERERS | IN(TEST) | IN(SEED) | IN(SNAPSHOT) | IN(CLONE) | IN(FRESHNESS) | IN(GENERATE) |            \
     IN(RECONCILE))
#define TYPE_FILTERS (IN(BUILD) | IN(LIST) | IN(CLONE) | IN(TEST))
#define THREADED (SELECTORS | IN(PARSE) | IN(RETRY) | IN(OPERATION))
#define ALL ALL_COMMANDS
#define ENV FROM_ENVIRONMENT
#define SETTING (FROM_ENVIRONMENT | FROM_PROJECT)
#define KEPT KEPT_BY_RETRY
#define LEVELS "debug|info|warn|error|none"
#define FORMATS "text|debug|json|default"

/* clang-format off */
const Option options[] = {
    {"select", "-s -m --models --model", OPTION_LIST, SELECTORS, KEPT, NULL, "NODES", "Take only these nodes"},
    {"select", "-s", OPTION_LIST, IN(LIST), 0, NULL, "NODES", "Take only these nodes"},
    {"models", "-m --model", OPTION_LIST, IN(LIST), 0, NULL, "NODES", "Like --select, for models only"},
    {"exclude", NULL, OPTION_LIST, SELECTORS | IN(LIST), KEPT, NULL, "NODES", "Leave out these nodes"},
    {"selector", NULL, OPTION_TEXT, SELECTORS | IN(LIST), KEPT, NULL, "NAME", "Use a selection from selectors.yml"},
    {"resource_types", "--resource-type", OPTION_LIST, TYPE_FILTERS, ENV | KEPT, NULL, "TYPES",
        "Take only these types, such as model or unit_test"},
    {"exclude_resource_types", "--exclude-resource-type", OPTION_LIST, TYPE_FILTERS, ENV | KEPT, NULL, "TYPES",
        "Leave out these types"},
    {"full_refresh", "-f", OPTION_SWITCH, BUILDERS | RENDERERS | IN(RETRY) | IN(CLONE) | IN(SEED), ENV | KEPT, NULL,
        NULL, "Rebuild incremental models and seeds from nothing"},
    {"empty", NULL, OPTION_SWITCH, BUILDERS | IN(COMPILE) | IN(SNAPSHOT), ENV | KEPT, NULL, NULL,
        "Read no rows from refs and sources"},
    {"sample", NULL, OPTION_TEXT, BUILDERS, ENV | KEPT, NULL, "WINDOW",
        "Read only '3 days', or '{start: ..., end: ...}', by event_time"},
    {"event_time_start", NULL, OPTION_TEXT, BUILDERS, ENV | KEPT, NULL, "TIME", "Start microbatch models here, in UTC"},
    {"event_time_end", NULL, OPTION_TEXT, BUILDERS, ENV | KEPT, NULL, "TIME", "End microbatch models just before this"},
    {"store_failures", NULL, OPTION_SWITCH, IN(BUILD) | IN(TEST), ENV | KEPT, NULL, NULL,
        "Keep each test's failing rows in a table"},
    {"show", NULL, OPTION_SWITCH, IN(SEED) | IN(BUILD), 0, NULL, NULL, "Print each seed's first rows"},
    {"repair", NULL, OPTION_SWITCH, IN(RECONCILE), 0, NULL, NULL, "Fix the rows that differ, in one transaction"},
    {"keep_extra", NULL, OPTION_SWITCH, IN(RECONCILE), 0, NULL, NULL, "Keep rows that the source no longer has"},
    {"threads", NULL, OPTION_NUMBER, THREADED, KEPT, NULL, "N", "Run this many nodes at once"},
    {"inline", NULL, OPTION_TEXT, RENDERERS, 0, NULL, "SQL", "Use this query, which may hold Jinja"},
    {"inline_direct", NULL, OPTION_TEXT, IN(SHOW), 0, NULL, "SQL", "Send this SQL as it is"},
    {"introspect", NULL, OPTION_SWITCH, IN(COMPILE), ENV, "true", NULL, "Fail a template that queries the database"},
    {"inject_ephemeral_ctes", NULL, OPTION_SWITCH, IN(COMPILE), 0, "true", NULL, "Leave ephemeral models' SQL out"},
    {"limit", NULL, OPTION_NUMBER, IN(SHOW), 0, "5", "N", "Show this many rows, or all for -1"},
    {"output", NULL, OPTION_TEXT, RENDERERS, 0, "text", "text|json", "How to print the answer"},
    {"output", NULL, OPTION_TEXT, IN(LIST), 0, "selector", "selector|name|path|json", "How to print each node"},
    {"output", "-o", OPTION_PATH, IN(FRESHNESS), 0, NULL, "FILE", "Write here, not to target/sources.json"},
    {"output_keys", NULL, OPTION_LIST, IN(LIST), 0, NULL, "KEYS", "The keys of --output json, such as config.tags"},
    {"args", NULL, OPTION_MAPPING, IN(OPERATION), KEPT, NULL, "YAML", "The macro's arguments"},
    {"compile", NULL, OPTION_SWITCH, IN(GENERATE), KEPT, "true", NULL, "Leave out compiled SQL"},
    {"empty_catalog", NULL, OPTION_SWITCH, IN(GENERATE), KEPT, NULL, NULL, "Do not ask the database what it holds"},
    {"static", NULL, OPTION_SWITCH, IN(GENERATE), KEPT, NULL, NULL, "Also write the page as static_index.html"},
    {"host", NULL, OPTION_TEXT, IN(SERVE), 0, "127.0.0.1", "ADDRESS", "Listen on this address"},
    {"port", NULL, OPTION_NUMBER, IN(SERVE), 0, "8080", "N", "Listen on this port, or any free one for 0"},
    {"browser", NULL, OPTION_SWITCH, IN(SERVE), 0, "true", NULL, "Do not open a browser"},
    {"all", NULL, OPTION_SWITCH, IN(DEBUG), 0, NULL, NULL, "Try every output of the profile"},
    {"config_dir", NULL, OPTION_SWITCH, IN(DEBUG), 0, NULL, NULL, "Print the folder of profiles.yml"},
    {"upgrade", NULL, OPTION_SWITCH, IN(DEPS), 0, NULL, NULL, "Take the newest versions that the ranges allow"},
    {"lock", NULL, OPTION_SWITCH, IN(DEPS), 0, NULL, NULL, "Write package-lock.yml and install nothing"},
    {"add_package", NULL, OPTION_TEXT, IN(DEPS), 0, NULL, "NAME@VERSION", "Add a package to packages.yml"},
    {"source", NULL, OPTION_TEXT, IN(DEPS), 0, "hub", "hub|git|local", "Where --add-package finds it"},
    {"clean_project_files_only", NULL, OPTION_SWITCH, IN(CLEAN), ENV, "true", NULL,
        "Also delete clean-targets outside the project"},
    {"skip_profile_setup", "-s", OPTION_SWITCH, IN(INIT), 0, NULL, NULL, "Write no profiles.yml"},

    {"project_dir", NULL, OPTION_PATH, ALL, ENV, NULL, "FOLDER", "Where dbt_project.yml is"},
    {"profiles_dir", NULL, OPTION_PATH, ALL, ENV, NULL, "FOLDER", "Where profiles.yml is"},
    {"profile", NULL, OPTION_TEXT, ALL, ENV | KEPT, NULL, "NAME", "Use this profile, not the project's"},
    {"target", "-t", OPTION_TEXT, ALL, ENV | KEPT, NULL, "NAME", "Use this output of the profile"},
    {"vars", NULL, OPTION_MAPPING, ALL, KEPT, "{}", "YAML", "Set project variables"},
    {"target_path", NULL, OPTION_TEXT, ALL, ENV, NULL, "FOLDER", "Write artifacts here"},
    {"state", NULL, OPTION_TEXT, ALL, ENV | KEPT, NULL, "FOLDER", "Saved artifacts, for state: and --defer"},
    {"defer", NULL, OPTION_SWITCH, ALL, ENV | KEPT, NULL, NULL, "Read unbuilt parents from the saved state"},
    {"favor_state", NULL, OPTION_SWITCH, ALL, ENV | KEPT, NULL, NULL, "Defer even to parents that are built here"},
    {"defer_state", NULL, OPTION_TEXT, ALL, ENV | KEPT, NULL, "FOLDER", "Other saved artifacts, for --defer alone"},
    {"indirect_selection", NULL, OPTION_TEXT, ALL, SETTING | KEPT, "eager", "eager|cautious|buildable|empty",
        "Which tests come with a selected node"},
    {"fail_fast", "-x", OPTION_SWITCH, ALL, SETTING | KEPT, NULL, NULL, "Stop at the first failure"},
    {"single_threaded", NULL, OPTION_SWITCH, ALL, ENV, NULL, NULL, "Run one node at a time"},
    {"warn_error", NULL, OPTION_SWITCH, ALL, SETTING, NULL, NULL, "Treat warnings as errors"},
    {"warn_error_options", NULL, OPTION_MAPPING, ALL, SETTING | KEPT, "{}", "YAML",
        "Name warnings under error, warn or silence"},
    {"quiet", "-q", OPTION_SWITCH, ALL, SETTING, NULL, NULL, "Print only errors and answers"},
    {"debug", "-d", OPTION_SWITCH, ALL, SETTING, NULL, NULL, "Print everything, with each statement"},
    {"print", NULL, OPTION_SWITCH, ALL, SETTING, "true", NULL, "Hide what print() says"},
    {"log_level", NULL, OPTION_TEXT, ALL, SETTING, "info", LEVELS, "The least that is printed"},
    {"log_level_file", NULL, OPTION_TEXT, ALL, SETTING, "debug", LEVELS, "The least that is logged"},
    {"log_format", NULL, OPTION_TEXT, ALL, SETTING, "default", FORMATS, "The form of printed and logged lines"},
    {"log_format_file", NULL, OPTION_TEXT, ALL, SETTING, "default", FORMATS, "The form of logged lines"},
    {"log_path", NULL, OPTION_PATH, ALL, ENV, NULL, "FOLDER", "Write dbt.log here"},
    {"log_file_max_bytes", NULL, OPTION_NUMBER, ALL, SETTING, "10485760", "N", "Start a new dbt.log at this size"},
    {"use_colors", NULL, OPTION_SWITCH, ALL, SETTING, "true", NULL, "Print without color"},
    {"printer_width", NULL, OPTION_NUMBER, ALL, SETTING, "80", "N", "Pad each node's line to this width"},
    {"write_json", NULL, OPTION_SWITCH, ALL, SETTING, "true", NULL, "Write no JSON artifacts"},
    {"version_check", NULL, OPTION_SWITCH, ALL, SETTING, "true", NULL, "Ignore require-dbt-version"},
    {"version", "-V -v", OPTION_SWITCH, ALL, 0, NULL, NULL, "Print the version"},
    {"help", "-h", OPTION_SWITCH, ALL, 0, NULL, NULL, "Print this help"},

    /* These tune machinery that drip does not have. */
    {"cache_selected_only", NULL, OPTION_SWITCH, ALL, SETTING},
    {"connection", NULL, OPTION_SWITCH, IN(DEBUG)},
    {"deprecated_defer", NULL, OPTION_TEXT, ALL},
    {"deprecated_favor_state", NULL, OPTION_TEXT, ALL},
    {"deprecated_print", "--deprecated-no-print", OPTION_SWITCH, ALL},
    {"deprecated_state", NULL, OPTION_TEXT, ALL},
    {"export_saved_queries", NULL, OPTION_SWITCH, IN(BUILD)},
    {"include_saved_query", NULL, OPTION_SWITCH, IN(BUILD)},
    {"introspect", NULL, OPTION_SWITCH, ALL & ~IN(COMPILE), 0, "true"},
    {"log_cache_events", NULL, OPTION_SWITCH, ALL},
    {"macro_debugging", NULL, OPTION_SWITCH, ALL},
    {"partial_parse", NULL, OPTION_SWITCH, ALL, SETTING, "true"},
    {"partial_parse_file_diff", NULL, OPTION_SWITCH, ALL, 0, "true"},
    {"partial_parse_file_path", NULL, OPTION_TEXT, ALL},
    {"populate_cache", NULL, OPTION_SWITCH, ALL, SETTING, "true"},
    {"record_timing_info", "-r", OPTION_TEXT, ALL},
    {"send_anonymous_usage_stats", NULL, OPTION_SWITCH, ALL},
    {"show_all_deprecations", NULL, OPTION_SWITCH, ALL},
    {"show_resource_report", NULL, OPTION_SWITCH, ALL},
    {"static_parser", NULL, OPTION_SWITCH, ALL, SETTING, "true"},
    {"upload_to_artifacts_ingest_api", NULL, OPTION_SWITCH, ALL},
    {"use_colors_file", NULL, OPTION_SWITCH, ALL, 0, "true"},
    {"use_experimental_parser", NULL, OPTION_SWITCH, ALL, SETTING},
    {"use_fast_test_edges", NULL, OPTION_SWITCH, ALL},
    {0},
};
/* clang-format on */

bool option_applies(const Option *option, const Subcommand *command) {
    return option->commands & (1u << command_id(command));
}

bool option_has_choices(const Option *option) { return option->values && strchr(option->values, '|'); }

Str option_name(Arena *arena, const Option *option) {
    return str_concat(arena, S("--"), str_replace(arena, str_of(option->key), S("_"), S("-")));
}

Str option_useful_name(Arena *arena, const Option *option) {
    Str name = option_name(arena, option);
    return option->kind == OPTION_SWITCH && option->fallback ? str_concat(arena, S("--no"), str_skip(name, 1)) : name;
}

static bool spells_key(Str word, Str prefix, const char *key) {
    if (!str_starts_with(word, prefix) || word.len != prefix.len + strlen(key))
        return false;
    for (size_t i = 0; key[i]; i++)
        if (word.ptr[prefix.len + i] != (key[i] == '_' ? '-' : key[i]))
            return false;
    return true;
}

static bool is_among(Str word, const char *list, Str separator) {
    Str rest = str_of(list), item;
    while (rest.len) {
        str_cut(rest, separator, &item, &rest);
        if (str_eq(item, word))
            return true;
    }
    return false;
}

const Option *option_find(Str word, const Subcommand *command, bool *is_negated) {
    for (const Option *option = options; option->key; option++) {
        if (command && !option_applies(option, command))
            continue;
        *is_negated = option->kind == OPTION_SWITCH && spells_key(word, S("--no-"), option->key);
        if (*is_negated || spells_key(word, S("--"), option->key) || is_among(word, option->spellings, S(" ")))
            return option;
    }
    return NULL;
}

static bool parse_switch(Str lower, Str origin, Value *out, Error *err) {
    *out = value_bool(is_among(lower, "true t yes y on 1", S(" ")));
    if (out->boolean || is_among(lower, "false f no n off 0", S(" ")))
        return true;
    return fail_as(err, ERROR_USAGE, "%.*s must be true or false, not '%.*s'", STR_ARG(origin), STR_ARG(lower));
}

static bool parse_mapping(Arena *arena, Str text, Str origin, Value *out, Error *err) {
    TRY(yaml_parse(arena, text, origin, out, err));
    if (out->type == TYPE_NONE)
        *out = value_dict(dict_new(arena));
    if (out->type != TYPE_DICT)
        return fail_as(err, ERROR_USAGE,
                       "%.*s must be a YAML mapping such as '{name: value}', with a space after each colon",
                       STR_ARG(origin));
    return true;
}

static bool parse_value(Arena *arena, const Option *option, Str text, Str origin, Value *out, Error *err) {
    switch (option->kind) {
    case OPTION_SWITCH:
        return parse_switch(str_lower(arena, str_trim(text)), origin, out, err);
    case OPTION_NUMBER:
        *out = value_int(0);
        if (!str_to_int(text, &out->integer))
            return fail_as(err, ERROR_USAGE, "%.*s must be a whole number, not '%.*s'", STR_ARG(origin), STR_ARG(text));
        return true;
    case OPTION_MAPPING:
        return parse_mapping(arena, text, origin, out, err);
    case OPTION_PATH:
        *out = value_str(path_absolute(arena, text));
        return true;
    default:
        break;
    }
    bool has_choices = option_has_choices(option);
    *out = value_str(has_choices ? str_lower(arena, text) : text);
    if (has_choices && !is_among(out->str, option->values, S("|")))
        return fail_as(err, ERROR_USAGE, "%.*s must be one of %s, not '%.*s'", STR_ARG(origin), option->values,
                       STR_ARG(text));
    return true;
}

bool option_set(Dict *flags, const Option *option, Str text, Str origin, Error *err) {
    Value value;
    TRY(parse_value(flags->arena, option, text, origin, &value, err));
    if (option->kind == OPTION_LIST) {
        List *list = dict_get_list(flags, option->key);
        list = list ? list : list_new(flags->arena);
        list_push(list, value);
        value = value_list(list);
    }
    dict_set(flags, option->key, value);
    return true;
}
