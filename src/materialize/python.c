#include "materialize/python.h"
#include "base/embedded.h"
#include "base/fs.h"
#include "base/log.h"
#include "base/process.h"
#include "engine/duckdb/profile.h"
#include "materialize/natives.h"
#include "materialize/work_folder.h"
#include "value/json.h"
#include <stdlib.h>

enum { TRACEBACK_BYTES = 5000 };

/* What assets/run_python_model.py is given. */
typedef struct Job {
    Context *context;
    Arena *arena;
    Str folder;
    Dict *fields;
    List *inputs;
} Job;

static Str file_in(const Job *job, const char *name) { return path_join(job->arena, job->folder, str_of(name)); }

static Value name_of(const Job *job, const Node *node) {
    Value parts[] = {value_str(str_or(node->database, job->context->output->database)), value_str(node->schema),
                     value_str(node->alias)};
    return value_list(list_of(job->arena, parts, COUNT_OF(parts)));
}

static bool add_input(Job *job, const char *function, List *arguments, const Node *node, Str sql) {
    Context *context = job->context;
    Value path = value_str(file_in(job, str_format(job->arena, "input_%zu.parquet", job->inputs->len).ptr));
    Columns found;
    TRY(catalog_query_columns(context, sql, &found));
    Value columns = value_of_columns(job->arena, found);
    Str write, read;
    Reply reply;
    TRY(macro_text(context, "drip_python_write_sql", ARGS(value_str(sql), columns, path), &write));
    TRY(session_execute(context->session, (Request){write}, &reply, context->err));
    /* A decimal from another output has its size only once its rows have been fetched. */
    TRY(catalog_query_columns(context, sql, &found));
    TRY(macro_text(context, "drip_python_read_sql", ARGS(value_of_columns(job->arena, found), path), &read));
    Dict *input = dict_new(job->arena);
    dict_set(input, "function", value_cstr(function));
    dict_set(input, "arguments", value_list(arguments));
    dict_set(input, "name", name_of(job, node));
    dict_set(input, "sql", value_str(read));
    list_push(job->inputs, value_dict(input));
    return true;
}

/* Through the template's own ref() or source(), so that overrides, --defer, --empty and batches all apply. */
static bool input_sql(Job *job, const char *function, Args args, Node *node, Str *out) {
    Context *context = job->context;
    if (node_is_ephemeral(node))
        return context_node_sql(ephemeral_context(context, node), out);
    Value callable, relation;
    TRY(read_global(context, function, &callable) && jinja_call(&context->render, callable, args, &relation));
    *out = str_concat(job->arena, S("select * from "), value_text(job->arena, relation));
    return true;
}

static bool add_reference(Job *job, const char *function, NodeKind kind, Ref ref) {
    Node *node = manifest_find(job->context->runtime->manifest, job->context->package, kind, ref);
    if (!node)
        return fail_as(job->context->err, ERROR_COMPILATION, "'%.*s' names nothing in this project", STR_ARG(ref.name));
    List *arguments = list_new(job->arena);
    if (ref.package.len)
        list_push(arguments, value_str(ref.package));
    list_push(arguments, value_str(ref.name));
    Args args = {arguments->items, arguments->len};
    if (value_is_set(ref.version)) {
        args.named = dict_new(job->arena);
        dict_set(args.named, "v", ref.version);
        list_push(arguments, value_str(str_concat(job->arena, S("v="), value_text(job->arena, ref.version))));
    }
    EACH (input, *job->inputs)
        if (str_is(dict_get_str(input->dict, "function"), function) &&
            value_equal(dict_get(input->dict, "arguments"), value_list(arguments)))
            return true;
    Str sql;
    return input_sql(job, function, args, node, &sql) && add_input(job, function, arguments, node, sql);
}

/* The stored table is copied out only for code that can be asking for it. */
static bool add_this(Job *job) {
    Context *context = job->context;
    const Node *node = context->node;
    if (!str_contains(node->raw_code, S(".this")) && !str_contains(node->raw_code, node->alias))
        return true;
    Relation *stored = value_as_relation(dict_lookup(context->replaced_inputs, node->unique_id));
    if (!stored || !context->as_incremental)
        TRY(catalog_find(context, context_relation_of(context, node), &stored));
    if (!stored)
        return true;
    Str sql;
    return macro_text(context, "drip_select_all", ARGS(value_relation(stored)), &sql) &&
           add_input(job, "this", list_new(job->arena), node, sql);
}

static bool describe(Job *job) {
    Context *context = job->context;
    const Node *node = context->node;
    Value is_incremental, text_types;
    TRY(macro_call(context, "is_incremental", NO_ARGS, &is_incremental));
    TRY(macro_call(context, "drip_python_text_types", NO_ARGS, &text_types));
    Strs module_paths = value_to_strs(job->arena, dict_get(context->output->settings, "module_paths"));
    dict_set(job->fields, "file", value_str(path_join(job->arena, node->package->root, node->original_file_path)));
    dict_set(job->fields, "path", value_str(node->original_file_path));
    dict_set(job->fields, "config", value_dict(node->config));
    dict_set(job->fields, "this", name_of(job, node));
    dict_set(job->fields, "is_incremental", value_bool(value_truthy(is_incremental)));
    dict_set(job->fields, "text_types", text_types);
    dict_set(job->fields, "module_paths", value_of_strs(job->arena, module_paths));
    dict_set(job->fields, "inputs", value_list(job->inputs));
    dict_set(job->fields, "result", value_str(file_in(job, "result.parquet")));
    dict_set(job->fields, "report", value_str(file_in(job, "report.json")));
    dict_set(job->fields, "spill", value_str(file_in(job, "spill")));
    EACH (ref, node->refs)
        TRY(add_reference(job, "ref", NODE_MODEL, *ref));
    EACH (source, node->sources)
        TRY(add_reference(job, "source", NODE_SOURCE, *source));
    return add_this(job);
}

/* $DRIP_PYTHON, else the Python of the virtual environment that drip is installed in, else the one on PATH. */
static Str interpreter(Arena *arena) {
    Str folder = path_folder(path_of_program(arena));
    bool in_environment = fs_exists(path_join(arena, path_folder(folder), S("pyvenv.cfg")));
    return str_or(str_of(getenv("DRIP_PYTHON")),
                  in_environment ? path_join(arena, folder, S("python3")) : S("python3"));
}

static void add_step(List *steps, const char *field, Str sql) {
    list_push(steps, value_list(list_of(steps->arena, (Value[]){value_cstr(field), value_str(sql)}, 2)));
}

static void add_settings(List *steps, const Dict *profile, const char *field) {
    const Dict *settings = dict_get_dict(profile, field);
    for (size_t i = 0; settings && i < settings->len; i++)
        add_step(steps, field, duck_setting_sql(steps->arena, &settings->items[i]));
}

/* The statements that make `session` like the profile's connections. They hold credentials, so they go in no file. */
static Str setup_variable(const Job *job) {
    const Dict *profile = job->context->output->settings;
    const List *extensions = dict_get_list(profile, "extensions"), *secrets = dict_get_list(profile, "secrets");
    List *steps = list_new(job->arena);
    add_settings(steps, profile, "config_options");
    for (size_t i = 0; extensions && i < extensions->len; i++)
        add_step(steps, "extensions", duck_load_sql(job->arena, extensions->items[i]));
    for (size_t i = 0; secrets && i < secrets->len; i++)
        add_step(steps, "secrets", duck_secret_sql(job->arena, secrets->items[i].dict, i));
    add_settings(steps, profile, "settings");
    return str_concat(job->arena, S("DRIP_SESSION_SETUP="), json_text(job->arena, value_list(steps)));
}

static bool run_child(Job *job, Dict **report) {
    Error *err = job->context->err;
    Str arguments[] = {interpreter(job->arena), file_in(job, "run_python_model.py"), file_in(job, "job.json")};
    TRY(fs_write(arguments[1], embedded_find("assets/run_python_model.py"), err));
    TRY(fs_write(arguments[2], json_text(job->arena, value_dict(job->fields)), err));
    Finished finished;
    Str setup = setup_variable(job);
    Command command = {{arguments, COUNT_OF(arguments)}, .environment = {&setup, 1}};
    if (!process_run(job->arena, command, &finished, err))
        return fail(err, "%s\nA Python model needs Python 3 with the duckdb package; set DRIP_PYTHON to choose one",
                    err->message);
    Str printed = str_trim(finished.output), path = file_in(job, "report.json"), text;
    if (printed.len)
        log_say(LOG_INFO, "Note", "%.*s: %.*s", STR_ARG(job->context->node->name), STR_ARG(printed));
    if (finished.exit_code != 0 || !fs_exists(path))
        return fail(err, "%.*s stopped with status %d before the model had finished", STR_ARG(arguments[0]),
                    finished.exit_code);
    Value parsed;
    TRY(fs_read(job->arena, path, &text, err) && json_parse(job->arena, text, path, &parsed, err));
    *report = parsed.type == TYPE_DICT ? parsed.dict : NULL;
    return true;
}

/* The cause is at the end of a traceback, so a long one loses its start. */
static bool fail_with_traceback(const Job *job, const Dict *report) {
    Str text = dict_get_str(report, "error");
    while (text.len > TRACEBACK_BYTES && str_contains(text, S("\n")))
        text = str_skip(text, str_find(text, S("\n")) + 1);
    Place place = {job->context->node->original_file_path, (int)dict_get_int(report, "line", 0)};
    return fail_at(job->context->err, ERROR_RUNTIME, place, "%.*s", STR_ARG(text));
}

bool python_run(Context *context, Str *sql) {
    const Dialect *dialect = context->output->dialect;
    if (!dialect->embedded)
        return fail_as(context->err, ERROR_COMPILATION,
                       "drip cannot run Python inside %s; with materialized='f_table' or 'f_incremental', the model's "
                       "inputs are fetched and it runs on this machine",
                       dialect->type);
    Job job = {context, context->arena, .fields = dict_new(context->arena), .inputs = list_new(context->arena)};
    Dict *report;
    TRY(work_folder(context, &job.folder) && describe(&job) && run_child(&job, &report));
    const List *reported = dict_get_list(report, "columns");
    if (!reported)
        return fail_with_traceback(&job, report);
    Columns columns = {0};
    EACH (pair, *reported) {
        Strs parts = value_to_strs(job.arena, *pair);
        if (parts.len == 2)
            VEC_PUSH(job.arena, &columns, column_new(job.arena, dialect, parts.items[0], parts.items[1]));
    }
    return macro_text(context, "drip_python_read_sql",
                      ARGS(value_of_columns(job.arena, columns), dict_get(job.fields, "result")), sql);
}
