#include "federate/deliver.h"
#include "base/fs.h"
#include "federate/copying.h"
#include "materialize/bulk_load.h"
#include <sys/stat.h>

/* A query's rows in a file of plain CSV, and an empty table on the target that could hold them. */
typedef struct Delivery {
    Str path;
    Fields fields;
    bool has_filler; /* the last field is none of the query's */
    Relation *landing;
    Str landing_sql;
} Delivery;

static Str result_path(const Workspace *workspace) {
    return path_join(workspace->context->arena, workspace->folder, S("result"));
}

static bool prepare(Workspace *workspace, Build *build, Str sql, Value *columns) {
    Columns found;
    TRY(workspace_prepare(workspace, sql, &found));
    *columns = value_of_columns(build->arena, found);
    return true;
}

/* An embedded target reads the file itself. */
static bool hand_over(Workspace *workspace, Build *build, Str sql) {
    Value columns, path = value_str(result_path(workspace));
    Str query;
    TRY(prepare(workspace, build, sql, &columns));
    TRY(macro_text(workspace->context, "drip_parquet_rows_sql", ARGS(value_str(sql), columns), &query));
    TRY(workspace_run_prepared(workspace, "drip_parquet_result_sql", ARGS(value_str(query), path)));
    workspace_close(workspace);
    return macro_text(build->context, "drip_python_read_sql", ARGS(columns, path), &build->sql);
}

/* Where bare names are read as upper case, a plain name is stored so, and other models need not quote it. */
static Str column_name(const Build *build, Str name) {
    bool is_plain = strspn(str_cstr(build->arena, name), "abcdefghijklmnopqrstuvwxyz0123456789_") == name.len;
    return stored_name(build, name, !is_plain);
}

static bool send_off(Workspace *workspace, Build *build, Str sql, Delivery *out) {
    Arena *arena = build->arena;
    *out = (Delivery){result_path(workspace)};
    Value columns, departures;
    Str query;
    TRY(prepare(workspace, build, sql, &columns));
    TRY(macro_call(build->context, "drip_departures", ARGS(columns), &departures));
    if (departures.type != TYPE_LIST)
        return fail(build->err, "the macro drip_departures must return a list");
    TRY(macro_text(workspace->context, "drip_departing_rows_sql", ARGS(value_str(sql), departures), &query));
    TRY(workspace_unload_prepared(workspace, query, out->path));
    workspace_close(workspace);

    Columns landed = {0};
    EACH (departure, *departures.list) {
        Field field = {column_name(build, dict_get_str(departure->dict, "name")),
                       dict_get_str(departure->dict, "type")};
        VEC_PUSH(arena, &out->fields, field);
        VEC_PUSH(arena, &landed, column_new(arena, build->dialect, field.name, field.type));
    }
    TRY(build_staging_name(build, "landing", &out->landing));
    Value landing = value_relation(out->landing);
    TRY(build_tidy_by(build, "drip_landing_sql", ARGS(landing, value_of_columns(arena, landed))));
    out->has_filler = landed.len > columns.list->len;
    landed.len = columns.list->len;
    return macro_text(build->context, "drip_landed_rows_sql", ARGS(landing, value_of_columns(arena, landed)),
                      &out->landing_sql);
}

static bool load_into(Build *build, const Delivery *delivery, const Relation *table) {
    int64_t loaded = 0;
    struct stat file;
    bool is_empty = stat(str_cstr(build->arena, delivery->path), &file) == 0 && !file.st_size;
    if (!is_empty)
        TRY(build_load(build, table, delivery->fields, delivery->path, &loaded));
    build->last_change = (Reply){.rows_affected = loaded, .status = S("OK")};
    return true;
}

bool deliver_rows(Workspace *workspace, Build *build, Str sql) {
    if (build->dialect->embedded)
        return hand_over(workspace, build, sql);
    Delivery delivery;
    TRY(send_off(workspace, build, sql, &delivery) && load_into(build, &delivery, delivery.landing));
    build->sql = delivery.landing_sql;
    return true;
}

bool deliver_rows_to_copy(Workspace *workspace, Build *build, Str sql) {
    return deliver_rows(workspace, build, sql) &&
           (!build->dialect->embedded || expect_copy_into_duckdb(build, result_path(workspace)));
}

static bool create_then_load(Build *build, Relation *table, void *data) {
    const Delivery *delivery = data;
    return build_create_table(build, table, delivery->landing_sql) && load_into(build, delivery, table);
}

/* Rows go straight into the new table, and are written once, unless its columns differ from the file's. */
bool deliver_table(Workspace *workspace, Build *build, Str sql) {
    if (build->dialect->embedded)
        return deliver_rows_to_copy(workspace, build, sql) && build_replace_table(build, build->sql, NULL, NULL);
    Delivery delivery;
    TRY(send_off(workspace, build, sql, &delivery));
    if (delivery.has_filler || dict_get_bool(dict_get_dict(build->config, "contract"), "enforced", false))
        return load_into(build, &delivery, delivery.landing) &&
               build_replace_table(build, delivery.landing_sql, NULL, NULL);
    return build_replace_table_by(build, create_then_load, &delivery);
}
