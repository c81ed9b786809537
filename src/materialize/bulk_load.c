#include "materialize/bulk_load.h"

Str stored_name(const Build *build, Str name, bool is_quoted) {
    NameCase folding = is_quoted || !name.ptr ? CASE_KEPT : build->dialect->bare_names;
    return folding == CASE_KEPT ? name : (folding == CASE_LOWER ? str_lower : str_upper)(build->arena, name);
}

bool build_load(Build *build, const Relation *table, Fields fields, Str path, int64_t *row_count) {
    Load load = {relation_render(build->arena, table),
                 stored_name(build, table->database, table->quoted.database),
                 stored_name(build, table->schema, table->quoted.schema),
                 stored_name(build, table->identifier, table->quoted.identifier),
                 fields,
                 path};
    buf_format(&build->script, "\n-- The rows are then loaded in bulk into %.*s.\n", STR_ARG(load.table));
    return session_load(build->context->session, &load, row_count, build->err);
}
