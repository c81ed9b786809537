/* The seed materialization: the table is always made afresh, so an edited file loads as a new one would. */
#include "base/fs.h"
#include "base/log.h"
#include "base/parallel.h"
#include "context/table.h"
#include "materialize/bulk_load.h"
#include "materialize/incremental/query.h"
#include "materialize/natives.h"
#include "materialize/seed/seed.h"
#include "materialize/work_folder.h"

static bool configured_delimiter(Context *context, Str *out) {
    const Node *node = context->node;
    Str delimiter = dict_get_str(node->config, "delimiter");
    bool is_default = str_is(delimiter, ",") && !value_is_set(dict_get(node->unrendered_config, "delimiter"));
    *out = is_default ? NO_STR : str_is(delimiter, "\\t") ? S("\t") : delimiter;
    if (str_contains(*out, S("\"")) || str_contains(*out, S("\n")))
        return fail_as(context->err, ERROR_COMPILATION, "`delimiter` cannot be a quote or a line break");
    return true;
}

static bool read_seed(Context *context, Seed *out) {
    const Node *node = context->node;
    if (!node || node->kind != NODE_SEED)
        return fail_as(context->err, ERROR_COMPILATION, "only a seed has a CSV file to load");
    SeedOptions options = {node->original_file_path, .column_types = dict_get_dict(node->config, "column_types")};
    TRY(configured_delimiter(context, &options.delimiter));
    Value day_first, keeps_blanks;
    TRY(macro_call(context, "drip_reads_day_first", NO_ARGS, &day_first));
    TRY(macro_call(context, "drip_keeps_blank_cells", NO_ARGS, &keeps_blanks));
    options.day_first = value_truthy(day_first);
    options.blanks_are_null = !value_truthy(keeps_blanks);
    Str path = path_join(context->arena, node->package->root, options.path), text;
    bool had_turn = turn_pause();
    bool ok = fs_read_text(context->arena, path, &text, context->err) &&
              seed_read(context->arena, text, options, out, context->err);
    turn_resume(had_turn);
    TRY(ok);
    EACH (notice, out->notices)
        log_say(LOG_INFO, "Note", "%.*s: %.*s", STR_ARG(options.path), STR_ARG(*notice));
    return true;
}

static bool fields_of(Context *context, const Seed *seed, Fields *out) {
    *out = (Fields){0};
    EACH (column, seed->columns) {
        Field field = {column->name, column->declared};
        Args args = ARGS(value_cstr(seed_kind_name(column->kind)), value_int(column->precision),
                         value_int(column->scale), value_bool(column->seen.value_count < seed->row_count));
        if (!field.type.len)
            TRY(macro_text(context, "drip_seed_type", args, &field.type));
        VEC_PUSH(context->arena, out, field);
    }
    return true;
}

static bool quotes_columns(Build *build, bool *out) {
    Value setting = dict_get(build->config, "quote_columns");
    if (!value_is_set(setting))
        TRY(macro_call(build->context, "drip_quotes_seed_columns", NO_ARGS, &setting));
    *out = value_truthy(setting);
    return setting.type == TYPE_BOOL || fail_as(build->err, ERROR_COMPILATION, "`quote_columns` must be true or false");
}

static bool create_table(Build *build, Relation *table, Fields fields) {
    bool quotes;
    TRY(quotes_columns(build, &quotes));
    List *definitions = list_new(build->arena);
    EACH (field, fields) {
        Str name = quotes ? dialect_quote(build->arena, build->dialect, field->name) : field->name;
        list_push(definitions, value_str(str_format(build->arena, "%.*s %.*s", STR_ARG(name), STR_ARG(field->type))));
        Str bare = quotes ? field->name : name_unquoted(field->name); /* a header may bring its own quotes */
        field->name = stored_name(build, bare, quotes || bare.len != field->name.len);
    }
    return build_change_by(build, "drip_create_seed_table", ARGS(value_relation(table), value_list(definitions)), NULL);
}

static bool write_rows(Build *build, const Seed *seed, Str *path) {
    Str folder;
    TRY(work_folder(build->context, &folder));
    *path = path_join(build->arena, folder, S("rows.csv"));
    bool had_turn = turn_pause();
    Strs parts = seed_plain_csv(build->arena, seed);
    bool ok = fs_replace(*path, parts.items, parts.len, build->err);
    turn_resume(had_turn);
    return ok;
}

/* Past its first paragraph, an engine's message is about a file that the user never wrote. */
static bool explain_refusal(Build *build) {
    Str cause, rest;
    str_cut(str_of(build->err->message), S("\n\n"), &cause, &rest);
    return fail_at(build->err, build->err->kind, ((Place){build->node->original_file_path}),
                   "%.*s\nAny line number here counts the rows under the header.", STR_ARG(cause));
}

static bool make_table(Build *build, Relation *table, void *data) {
    const Seed *seed = data;
    Fields fields;
    TRY(fields_of(build->context, seed, &fields) && create_table(build, table, fields));
    if (!seed->row_count)
        return true;
    Str path;
    int64_t loaded;
    TRY(write_rows(build, seed, &path));
    if (!build_load(build, table, fields, path, &loaded))
        return explain_refusal(build);
    return loaded < 0 || (size_t)loaded == seed->row_count ||
           fail(build->err, "the file has %zu rows, but the engine loaded %lld", seed->row_count, (long long)loaded);
}

static bool table_value(Context *context, const Seed *seed, Value *out) {
    Reply *rows = NEW(context->arena, Reply);
    *rows = (Reply){.cells = seed_values(context->arena, seed), .row_count = seed->row_count};
    TRY(fields_of(context, seed, &rows->fields));
    *out = value_table(context->arena, rows);
    return true;
}

static bool uses_own_macros(const Context *context) {
    return macro_is_overridden(context, "create_csv_table") || macro_is_overridden(context, "reset_csv_table") ||
           macro_is_overridden(context, "load_csv_rows");
}

static bool load_by_own_macros(Build *build, const Seed *seed) {
    Context *context = build->context;
    Value model, rows;
    TRY(read_global(context, "model", &model));
    TRY(table_value(context, seed, &rows));
    if (build->existing)
        TRY(macro_call(context, "reset_csv_table",
                       ARGS(model, value_bool(build->is_full_refresh), value_relation(build->existing), rows), NULL));
    else
        TRY(macro_call(context, "create_csv_table", ARGS(model, rows), NULL));
    return !seed->row_count || macro_call(context, "load_csv_rows", ARGS(model, rows), NULL);
}

static bool load_seed(Build *build) {
    Seed seed;
    TRY(read_seed(build->context, &seed));
    const char *code = build->is_full_refresh ? "CREATE" : "INSERT";
    build->message = str_format(build->arena, "%s %zu", code, seed.row_count);
    dict_set(build->response, "code", value_cstr(code));
    dict_set(build->response, "rows_affected", value_int((int64_t)seed.row_count));
    return uses_own_macros(build->context) ? load_by_own_macros(build, &seed)
                                           : build_replace_table_by(build, make_table, &seed);
}

static bool materialize_seed(Call *call, Value *out) {
    return build_run(context_of(call), RELATION_TABLE, load_seed, out);
}

static bool load_agate_table(Call *call, Value *out) {
    Seed read;
    return read_seed(context_of(call), &read) && table_value(context_of(call), &read, out);
}

const Builtin seed_natives[] = {
    {"materialization_seed_default", materialize_seed},
    {"load_agate_table", load_agate_table},
    {0},
};
