/* From a node's code to the SQL that runs, and the files that show it. */
#include "base/clock.h"
#include "base/fs.h"
#include "base/parallel.h"
#include "base/secret.h"
#include "context/ctes.h"
#include "context/names.h"
#include "context/shared.h"

/* A test's argument such as `ref('orders')`, which needs no braces. */
static bool is_bare_call(Str text) {
    static const char *const functions[] = {"env_var", "ref", "var", "source", "doc"};
    Str name, rest;
    text = str_trim(text);
    if (!str_cut(text, S("("), &name, &rest) || rest.len < 2 || !str_ends_with(rest, S(")")) ||
        str_contains(rest, S("\n")))
        return false;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (str_is(str_trim(name), functions[i]))
            return true;
    return false;
}

static bool render_test_argument(Context *context, Str text, Str path, Value *out) {
    if (is_bare_call(text))
        text = str_format(context->arena, "{{ %.*s }}", STR_ARG(text));
    return context_render_native(context, text, path, out);
}

static bool set_test_arguments(Context *context, const Dict *written) {
    Dict *arguments = dict_copy(context->arena, written);
    EACH (entry, *arguments) {
        if (entry->value.type == TYPE_STR && value_equal(entry->key, value_cstr("column_name")))
            continue;
        TRY(context_map_strings(context, entry->value, context->node->original_file_path, render_test_argument,
                                &entry->value));
    }
    context_set(context, "_dbt_generic_test_kwargs", value_dict(arguments));
    return true;
}

bool context_render_node(Context *context, Str *out) {
    const Node *node = context->node;
    *out = node->raw_code;
    if (node->is_python)
        return true;
    const Dict *test_arguments = dict_get_dict(node->test_metadata, "kwargs");
    if (test_arguments)
        TRY(set_test_arguments(context, test_arguments));
    const Template *template = node->template;
    if (!template && !jinja_has_tags(node->raw_code))
        return true;
    Source code = {node->original_file_path, node->raw_code, node->first_line};
    if (!template)
        TRY(template_compile(context->arena, code, &template, context->err));
    return template_render(&context->render, template, out);
}

/* Each ephemeral model's SQL holds all those above it, so a chain's files grow with the square of its length. */
enum { MAX_SPLICED_MODELS = 1000 };

/* The ephemeral models under one query, each after those that it reads. */
typedef struct Splice {
    Nodes nodes;
    Strs ctes;
    Map seen;
} Splice;

/* A node's own text, and the ephemeral models that it names. */
typedef struct Rendered {
    Str sql;
    Nodes ctes;
} Rendered;

static Nodes nodes_copy(Arena *arena, Nodes nodes) {
    Nodes copy = {0};
    EACH (node, nodes)
        VEC_PUSH(arena, &copy, *node);
    return copy;
}

static bool render_afresh(Context *context, Rendered *out) {
    context->ctes = (Nodes){0};
    TRY(context_render_node(context, &out->sql));
    out->ctes = context->ctes;
    return true;
}

static bool has_stand_ins(const Context *context) {
    return context->replaced_inputs || context->overridden_vars || context->overridden_env_vars ||
           context->overridden_macros || value_is_set(context->invocation_id) ||
           value_is_set(context->run_started_at) || context->output != context->runtime->output;
}

/* An ephemeral model is rendered once for all its readers, since rendering may query the database. */
static bool render_once(Context *context, Rendered *out) {
    if (context->mode != MODE_EXECUTE || !node_is_ephemeral(context->node) || has_stand_ins(context))
        return render_afresh(context, out);
    SharedValues *shared = context->runtime->shared;
    Rendered *kept = map_get(&shared->ephemerals, context->node->unique_id);
    if (!kept) {
        TRY(render_afresh(context, out));
        kept = NEW(shared->arena, Rendered);
        *kept = (Rendered){str_copy(shared->arena, out->sql), nodes_copy(shared->arena, out->ctes)};
        map_put(&shared->ephemerals, context->node->unique_id, kept);
        context->node->own_sql = kept->sql;
    }
    *out = *kept;
    return true;
}

/* A reader's batch and kind of build say nothing about its ephemeral inputs. */
Context *ephemeral_context(const Context *reader, Node *node) {
    Context *context = context_fork(reader->arena, reader);
    context->node = node;
    context->package = node->package;
    context->names = NULL;
    context->batch = (Window){0};
    context->as_full_refresh = context->as_incremental = false;
    return context;
}

static bool gather_ctes(const Context *reader, Nodes named, Splice *splice) {
    Arena *arena = reader->arena;
    EACH (entry, named) {
        Node *node = *entry;
        if (map_get(&splice->seen, node->unique_id))
            continue;
        if (splice->seen.len == MAX_SPLICED_MODELS)
            return fail_as(reader->err, ERROR_COMPILATION,
                           "'%.*s' reads more than %d ephemeral models, directly or through others, which is the "
                           "limit; make some of them views",
                           STR_ARG(reader->node->name), MAX_SPLICED_MODELS);
        map_put(&splice->seen, node->unique_id, node);
        Rendered rendered;
        if (!render_once(ephemeral_context(reader, node), &rendered)) {
            error_trace(reader->err, "in the ephemeral model %.*s", STR_ARG(node->name));
            return false;
        }
        TRY(gather_ctes(reader, rendered.ctes, splice));
        Str name = cte_name(arena, node), body = str_trim(rendered.sql);
        VEC_PUSH(arena, &splice->nodes, node);
        VEC_PUSH(arena, &splice->ctes, str_format(arena, "%.*s as (\n%.*s\n)", STR_ARG(name), STR_ARG(body)));
    }
    return true;
}

static bool render_and_splice(Context *context, Splice *splice, Str *out) {
    *splice = (Splice){.seen = {context->arena}};
    Rendered rendered;
    TRY(render_once(context, &rendered));
    if (dict_get_bool(context->runtime->flags.all, "inject_ephemeral_ctes", true))
        TRY(gather_ctes(context, rendered.ctes, splice));
    *out = sql_with_ctes(context->arena, context->output->dialect, rendered.sql, splice->ctes);
    return true;
}

bool context_node_sql(Context *context, Str *out) {
    Splice splice;
    return render_and_splice(context, &splice, out);
}

/* A batch's start, as far as its size tells batches apart: "2026-01-31" for a day. */
static Str batch_suffix(const Context *context) {
    Str size = dict_get_str(context->node->config, "batch_size");
    Str form = str_is(size, "year")    ? S("YYYY")
               : str_is(size, "month") ? S("YYYY-MM")
               : str_is(size, "hour")  ? S("YYYY-MM-DDTHH")
                                       : S("YYYY-MM-DD");
    return str_take(clock_iso(context->arena, context->batch.start), form.len);
}

/* Nodes that share a file, such as the tests of a properties file, get a folder of that file's name. */
static Str artifact_path(const Context *context, const char *folder) {
    Arena *arena = context->arena;
    const Node *node = context->node;
    Str path = node->original_file_path;
    if (node->kind == NODE_UNIT_TEST)
        path = path_join(arena, path, str_concat(arena, node->name, S(".sql")));
    else if (!str_eq(path_name(node->path), path_name(path)))
        path = path_join(arena, path, node->path);
    if (context->batch.is_set) {
        Str stem = path_stem(path);
        Str batch_file = str_format(arena, "%.*s/%.*s_%.*s%.*s", STR_ARG(stem), STR_ARG(stem),
                                    STR_ARG(batch_suffix(context)), STR_ARG(path_extension(path)));
        path = path_join(arena, path_folder(path), batch_file);
    }
    /* A model path outside the project must not lead out of the target folder. */
    path = str_replace(arena, path, S("../"), S("__/"));
    return str_format(arena, "%.*s/%s/%.*s/%.*s", STR_ARG(context->runtime->target_path), folder,
                      STR_ARG(node->package->name), STR_ARG(path));
}

static bool write_artifact(Context *context, const char *folder, Str text, Str *recorded_path) {
    Str path = artifact_path(context, folder);
    *recorded_path = str_copy(context->runtime->shared->arena, path);
    Str masked = secret_mask(context->arena, text);
    bool held = turn_pause();
    bool ok = fs_write(path, masked, context->err);
    turn_resume(held);
    return ok;
}

/* An unselected ephemeral model still shows in the artifacts. */
static bool compile_spliced(const Context *reader, Node *node) {
    Arena *scratch = arena_new();
    bool ok = context_compile(context_fork(scratch, ephemeral_context(reader, node)));
    arena_free(scratch);
    return ok;
}

bool context_compile(Context *context) {
    Node *node = context->node;
    Arena *lasting = context->runtime->shared->arena;
    Splice splice;
    Str sql;
    TRY(render_and_splice(context, &splice, &sql));
    node->compiled_code = str_copy(lasting, str_or(sql, S("")));
    node->ctes = nodes_copy(lasting, splice.nodes);
    EACH (cte, splice.nodes)
        if (!(*cte)->compiled_code.ptr && !has_stand_ins(context))
            TRY(compile_spliced(context, *cte));
    context->model = NULL;
    /* Batches of one model may overlap in time, so each context keeps its own text. */
    context_set(context, "compiled_code", value_str(node->compiled_code));
    context_set(context, "sql", node->is_python ? NONE : value_str(node->compiled_code));
    return write_artifact(context, "compiled", sql, &node->compiled_path);
}

bool context_write_run_file(Context *context, Str sql) {
    if (!context->node || context->node->kind == NODE_SOURCE)
        return fail_as(context->err, ERROR_COMPILATION,
                       "only a node has a file under target/run; give this statement another name than 'main'");
    return write_artifact(context, "run", sql, &context->node->build_path);
}
