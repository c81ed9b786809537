#include "cli/logging.h"
#include "base/fs.h"
#include "base/suggest.h"
#include "run/console.h"
#include "run/events.h"
#include "run/log_file.h"
#include <stdlib.h>
#include <unistd.h>

#define WARNING_NAMES                                                                                                  \
    "CostlyIncrementalRun DeprecatedModel DeprecatedReference Deprecations DepsUnpinned DriftFound "                   \
    "FederatedFullRefresh JinjaLogWarning LogTestResult MacroNotFoundForPatch MicrobatchModelNoEventTimeInputs "       \
    "NoNodeForYamlKey NoNodesForSelectionCriteria NoNodesSelected NodeNotFoundOrDisabled NothingToDo NullEventTime "   \
    "RowsOutsideBatch SnapshotTimestampWarning UnusedResourceConfigPath UnusedTables UnversionedBreakingChange "       \
    "UpcomingReferenceDeprecation WrongResourceSchemaFile"

static struct {
    Strs fatal, shown, silenced;
    bool all_are_fatal;
} warnings;

static bool names_warning(Strs names, Str name) {
    return strs_contain(names, name) || (str_contains(name, S("Deprecat")) && strs_contain(names, S("Deprecations")));
}

static WarningFate warning_fate(const char *event_name) {
    Str name = str_of(event_name);
    if (strs_contain(warnings.fatal, name))
        return WARNING_FATAL;
    if (!strs_contain(warnings.shown, name) && names_warning(warnings.silenced, name))
        return WARNING_SILENCED;
    if (names_warning(warnings.shown, name))
        return WARNING_SHOWN;
    return warnings.all_are_fatal || names_warning(warnings.fatal, name) ? WARNING_FATAL : WARNING_SHOWN;
}

static Strs listed_under(const Dict *settings, const char *key, const char *old_key) {
    Value names = dict_get(settings, key);
    return value_to_strs(settings->arena, value_is_set(names) ? names : dict_get(settings, old_key));
}

/* A name that is far from all of drip's may be one of dbt's other events. A near miss would turn a guard off unseen. */
static bool check_spelling(Arena *arena, Strs names, Error *err) {
    Strs known = str_split(arena, S(WARNING_NAMES), S(" "));
    EACH (name, names) {
        Str meant = suggest(*name, known);
        if (meant.ptr && !str_eq(meant, *name))
            return fail_as(err, ERROR_USAGE, "warn-error-options names no such warning as '%.*s'%.*s", STR_ARG(*name),
                           STR_ARG(suggestion(arena, *name, known)));
    }
    return true;
}

static bool configure_warnings(const Dict *flags, Error *err) {
    const Dict *settings = dict_get_dict(flags, "warn_error_options");
    Strs keys = str_split(flags->arena, S("error warn silence include exclude"), S(" "));
    EACH (entry, *settings) {
        Str key = value_text(flags->arena, entry->key);
        if (!strs_contain(keys, key))
            return fail_as(err, ERROR_USAGE, "warn-error-options takes error, warn and silence, not '%.*s'%.*s",
                           STR_ARG(key), STR_ARG(suggestion(flags->arena, key, keys)));
        TRY(check_spelling(flags->arena, value_to_strs(flags->arena, entry->value), err));
    }
    warnings.fatal = listed_under(settings, "error", "include");
    warnings.shown = listed_under(settings, "warn", "exclude");
    warnings.silenced = value_to_strs(flags->arena, dict_get(settings, "silence"));
    warnings.all_are_fatal = dict_get_bool(flags, "warn_error", false) || strs_contain(warnings.fatal, S("all")) ||
                             strs_contain(warnings.fatal, S("*"));
    log_set_warning_policy(warning_fate);
    return true;
}

static Channel channel_of(Str level, Str format, LogFormat usual_format) {
    return (Channel){
        .is_off = str_is(level, "none"),
        .level = str_is(level, "debug")  ? LOG_DEBUG
                 : str_is(level, "info") ? LOG_INFO
                 : str_is(level, "warn") ? LOG_WARN
                                         : LOG_ERROR,
        .format = str_is(format, "json")    ? FORMAT_JSON
                  : str_is(format, "debug") ? FORMAT_DEBUG
                  : str_is(format, "text")  ? FORMAT_TEXT
                                            : usual_format,
    };
}

static void configure_console(const Invocation *invocation, Channel console) {
    const Arguments *arguments = &invocation->arguments;
    bool is_terminal = isatty(STDOUT_FILENO) && !str_is(str_of(getenv("TERM")), "dumb");
    bool is_for_people = console.format != FORMAT_JSON;
    bool colored = (is_terminal || dict_get_bool(arguments->inherited, "use_colors", false)) &&
                   !str_of(getenv("NO_COLOR")).len && dict_get_bool(invocation->runtime->flags.all, "use_colors", true);
    console_configure(is_for_people && dict_get_bool(arguments->typed, "use_colors", colored),
                      is_for_people && is_terminal && !console.is_off && console.level == LOG_INFO);
}

bool logging_configure(const Invocation *invocation, Error *err) {
    const Dict *flags = invocation->runtime->flags.all;
    Str level = dict_get_bool(flags, "quiet", false)   ? S("error")
                : dict_get_bool(flags, "debug", false) ? S("debug")
                                                       : dict_get_str(flags, "log_level");
    Channel console = channel_of(level, dict_get_str(flags, "log_format"), FORMAT_TEXT);
    events_configure((EventSettings){
        .console = console,
        .file = channel_of(dict_get_str(flags, "log_level_file"), dict_get_str(flags, "log_format_file"),
                           console.format == FORMAT_JSON ? FORMAT_JSON : FORMAT_DEBUG),
        .hides_print = !dict_get_bool(flags, "print", true),
        .invocation_id = invocation->runtime->invocation_id,
    });
    configure_console(invocation, console);
    return configure_warnings(flags, err);
}

void logging_open_file(Runtime *runtime) {
    Flags *flags = &runtime->flags;
    Str in_project = dict_get_str(runtime->manifest->root->settings, "log-path");
    flags->log_path = path_absolute(runtime->arena, str_or(flags->log_path, str_or(in_project, S("logs"))));
    dict_set(flags->all, "log_path", value_str(flags->log_path));
    Error err;
    if (!str_is(dict_get_str(flags->all, "log_level_file"), "none") &&
        !log_file_open(flags->log_path, dict_get_int(flags->all, "log_file_max_bytes", 0), &err))
        log_say(LOG_WARN, "Note", "Going on without a log file: %s", err.message);
}
