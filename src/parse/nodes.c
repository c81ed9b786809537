#include "parse/nodes.h"
#include "base/digest.h"
#include "base/fs.h"
#include "parse/config.h"
#include "parse/files.h"

Str unique_id_of(Arena *arena, const char *kind, const Package *package, Str name) {
    return strs_join(arena, (Strs){(Str[]){str_of(kind), package->name, name}, 3}, S("."));
}

Node *node_new(const Task *task, NodeKind kind, const File *file, Str name) {
    Node *node = NEW(task->arena, Node);
    node->kind = kind;
    node->package = task->project->package;
    node->name = node->alias = name;
    node->unique_id = unique_id_of(task->arena, node_kind_name(kind), node->package, name);
    node->path = file->relative;
    node->original_file_path = file->path;
    node->fqn = fqn_of(task->arena, node->package, file->relative, name);
    return node;
}

Str patch_path_of(Arena *arena, const Property *property) {
    const File *file = property->file;
    return strs_join(arena, (Strs){(Str[]){file->project->package->name, file->path}, 2}, S("://"));
}

void node_set_field(const Task *task, Node *node, const char *key, Value value) {
    /* A dict grows in the arena that made it, which by now may serve another thread. */
    if (!node->fields || node->fields->arena != task->arena)
        node->fields = dict_merged(task->arena, node->fields, NULL);
    dict_set(node->fields, key, value);
}

void node_set_fields(const Task *task, Node *node, const Dict *fields) {
    node->fields = dict_merged(task->arena, node->fields, fields);
}

static Refs *inputs_called(Node *node, Str function) {
    if (str_is(function, "ref"))
        return &node->refs;
    if (str_is(function, "source"))
        return &node->sources;
    if (str_is(function, "metric"))
        return &node->metrics;
    return str_is(function, "function") ? &node->functions : NULL;
}

static void keep_ref(Arena *arena, Refs *refs, Ref ref) {
    VEC_PUSH(arena, refs,
             (Ref){str_copy(arena, ref.package), str_copy(arena, ref.name), value_deep_copy(arena, ref.version)});
}

/* False for anything but an input named by literals. */
static bool add_input_called(const Task *task, Node *node, const CallSite *site) {
    Refs *refs = inputs_called(node, site->name);
    Args args = site->args;
    if (!refs || !args.len || args.len > 2 || args.items[0].type != TYPE_STR ||
        args.items[args.len - 1].type != TYPE_STR)
        return false;
    Value version = dict_get(args.named, value_is_set(dict_get(args.named, "version")) ? "version" : "v");
    keep_ref(task->arena, refs,
             (Ref){args.len == 2 ? args.items[0].str : NO_STR, args.items[args.len - 1].str, version});
    return true;
}

static bool refuse_call(const Task *task, Str call) {
    error_set(task->err, ERROR_PARSING, "`%.*s` must be a call such as ref('orders') or source('shop', 'orders')",
              STR_ARG(call));
    return blame_key(task->err, call);
}

bool node_add_inputs(const Task *task, Node *node, Str calls, size_t *count) {
    const Template *template;
    Source source = {NO_STR, str_format(task->scratch, "{{ %.*s }}", STR_ARG(calls))};
    bool is_valid = template_compile(task->scratch, source, &template, task->err);
    CallSites sites = is_valid ? template_call_sites(task->scratch, template) : (CallSites){0};
    EACH (site, sites)
        is_valid = is_valid && add_input_called(task, node, site);
    *count = sites.len;
    return is_valid || refuse_call(task, calls);
}

bool node_add_input(const Task *task, Node *node, Str call) {
    size_t count;
    return node_add_inputs(task, node, call, &count) && (count == 1 || refuse_call(task, call));
}

static Node *add_draft(const Task *task, Drafts *drafts, NodeKind kind, const File *file, Str name) {
    Draft *draft = NEW(task->arena, Draft);
    *draft = (Draft){node_new(task, kind, file, name), task->project};
    draft->node->checksum = file->checksum;
    VEC_PUSH(task->arena, drafts, draft);
    return draft->node;
}

static bool read_snapshots(const Task *task, File *file) {
    Blocks blocks = {0};
    TRY(jinja_blocks_of_kind(task->arena, (Source){task->path, file->text}, S("snapshot"), &blocks, task->err));
    EACH (block, blocks) {
        Node *node = add_draft(task, &file->drafts, NODE_SNAPSHOT, file, block->name);
        node->fqn.items[node->fqn.len - 1] = file_stem(file);
        VEC_PUSH(task->arena, &node->fqn, node->name);
        node->raw_code = block->body.text;
        node->first_line = block->body.first_line;
    }
    return true;
}

bool drafts_read(const Task *task, File *file) {
    static const NodeKind kinds[] = {[FILE_MODEL] = NODE_MODEL,
                                     [FILE_ANALYSIS] = NODE_ANALYSIS,
                                     [FILE_TEST] = NODE_TEST,
                                     [FILE_SEED] = NODE_SEED,
                                     [FILE_FUNCTION] = NODE_FUNCTION};
    if (file->role == FILE_SNAPSHOTS)
        return read_snapshots(task, file);
    Node *node = add_draft(task, &file->drafts, kinds[file->role], file, file_stem(file));
    if (node->kind == NODE_SEED) {
        node->raw_code = S("");
        node_set_field(task, node, "root_path", value_str(node->package->root));
        return true;
    }
    Source source = file_source(task, file);
    node->raw_code = source.text;
    node->first_line = source.first_line;
    node->is_python = file_has_extension(file, ".py");
    if (file_has_extension(file, ".js"))
        node_set_field(task, node, "language", value_cstr("javascript"));
    if (node->kind == NODE_ANALYSIS && !parser_flag(task->parser, "require_corrected_analysis_fqns", false)) {
        node->path = path_join(task->arena, S("analysis"), node->path);
        node->fqn = fqn_of(task->arena, node->package, node->path, node->name);
    }
    return true;
}

bool draft_yaml_snapshot(const Task *task, const Property *property) {
    File *file = property->file;
    Node *node = add_draft(task, &file->drafts, NODE_SNAPSHOT, file, property->name);
    node->path = str_format(task->arena, "%.*s/%.*s.sql", STR_ARG(file->relative), STR_ARG(node->name));
    node->checksum = sha256_hex(task->arena, str_trim(file->text));
    Str relation = value_text(task->arena, dict_get(property->data, "relation"));
    node->raw_code = str_format(task->arena, "select * from {{ %.*s }}", STR_ARG(relation));
    return node_add_input(task, &(Node){0}, relation) || blame_key(task->err, S("relation"));
}

bool draft_project_hooks(const Task *task) {
    static const char *const moments[] = {"on-run-start", "on-run-end"};
    Arena *arena = task->arena;
    const Package *package = task->project->package;
    for (size_t moment = 0; moment < COUNT_OF(moments); moment++) {
        Strs hooks = value_to_strs(arena, dict_get(package->settings, moments[moment]));
        Str bytes = NO_STR;
        if (hooks.len)
            TRY(fs_read(arena, file_location(arena, package, S("dbt_project.yml")), &bytes, task->err));
        for (size_t i = 0; i < hooks.len; i++) {
            Str name = str_format(arena, "%.*s-%s-%zu", STR_ARG(package->name), moments[moment], i);
            File file = {.path = S("./dbt_project.yml"),
                         .relative = str_format(arena, "hooks/%s.sql", name.ptr),
                         .checksum = sha256_hex(arena, str_trim(bytes))};
            Node *node = add_draft(task, &task->parser->drafts, NODE_OPERATION, &file, name);
            node->raw_code = hooks.items[i];
            VEC_PUSH(arena, &node->tags, str_of(moments[moment]));
            node_set_field(task, node, "index", value_int((int64_t)i));
        }
    }
    return true;
}

static void keep_refs(Arena *arena, Refs *into, Refs found) {
    EACH (ref, found)
        keep_ref(arena, into, *ref);
}

/* A render records its findings in the scratch arena, so it works on a copy of the node. */
static Node *stand_in_for(const Task *task, const Node *node) {
    Node *copy = NEW(task->scratch, Node);
    *copy = *node;
    copy->refs = copy->sources = copy->functions = copy->metrics = (Refs){0};
    copy->macros = (MacroDefs){0};
    EACH (macro, node->macros)
        VEC_PUSH(task->scratch, &copy->macros, *macro);
    return copy;
}

void node_add_inputs_of(const Task *task, Node *node, const Node *other) {
    keep_refs(task->arena, &node->refs, other->refs);
    keep_refs(task->arena, &node->sources, other->sources);
    keep_refs(task->arena, &node->functions, other->functions);
    keep_refs(task->arena, &node->metrics, other->metrics);
}

static void keep_findings(const Task *task, Node *node, const Node *stand_in) {
    node_add_inputs_of(task, node, stand_in);
    node->macros = (MacroDefs){0};
    EACH (macro, stand_in->macros)
        VEC_PUSH(task->arena, &node->macros, *macro);
}

static bool render_code(const Task *task, Context *context) {
    const Node *node = context->node;
    Str text;
    if (!node->is_python || node->kind != NODE_MODEL)
        return context_render_node(context, &text);
    TRY(python_calls_as_template(task->scratch, node->raw_code, &text, task->err));
    return context_render(context, text, task->path, &text);
}

/* In config(unique_key=id), the bare word would read as no key at all. */
static bool check_config_call(const Task *task, const Dict *call) {
    EACH (entry, *call) {
        const char *key =
            entry->value.type == TYPE_UNDEFINED ? str_cstr(task->scratch, value_text(task->scratch, entry->key)) : NULL;
        if (key)
            return refuse_key(task->err, key,
                              "config() sets '%s' to something undefined; if that is a word, put it in quotes", key);
    }
    return true;
}

static bool record_render(const Task *task, Draft *draft) {
    Node *stand_in = stand_in_for(task, draft->node);
    const Output *output = task->parser->runtime->output;
    stand_in->database = output->database;
    stand_in->schema = output->schema;
    Dict *inherited = config_merge(task, task->scratch, stand_in, NULL, NULL);
    TRY(config_complete(task, task->scratch, stand_in, inherited));
    Context *context = task_context(task, MODE_PARSE, stand_in);
    TRY(render_code(task, context));
    keep_findings(task, draft->node, stand_in);
    for (size_t i = 0; context->config_calls && i < context->config_calls->len; i++) {
        Value call = context->config_calls->items[i];
        TRY(check_config_call(task, call.dict));
        value_keep_objects(task->scratch, call);
        list_push(draft->config_calls, value_deep_copy(task->arena, call));
    }
    return true;
}

bool draft_render(const Task *task, Draft *draft) {
    Node *node = draft->node;
    if (!draft->config_calls)
        draft->config_calls = list_new(task->arena);
    if (jinja_has_tags(node->raw_code) || (node->is_python && node->raw_code.len))
        TRY(record_render(task, draft));
    Dict *config = config_merge(task, task->scratch, node, NULL, draft->config_calls);
    draft->is_enabled = dict_get_bool(config, "enabled", true);
    strs_add_new(task->arena, &node->tags, dict_get(config, "tags"));
    return true;
}

static bool find_hook_inputs(const Task *task, Node *node) {
    static const char *const keys[] = {"pre-hook", "post-hook"};
    Context *context = NULL;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        List hooks = list_at(node->config, keys[i]);
        EACH (hook, hooks) {
            Str sql = dict_get_str(hook->dict, "sql"), ignored;
            if (!jinja_has_tags(sql))
                continue;
            context = context ? context : task_context(task, MODE_PARSE, stand_in_for(task, node));
            if (context_render(context, sql, str_of(keys[i]), &ignored))
                continue;
            forget_place_in(task->err, str_of(keys[i]));
            return blame_key(task->err, str_of(keys[i]));
        }
    }
    if (context)
        keep_findings(task, node, context->node);
    return true;
}

static bool makes_relation(const Node *node) {
    if (node->kind == NODE_TEST)
        return dict_get_bool(node->config, "store_failures", false);
    return node->kind == NODE_MODEL ? !node_is_ephemeral(node) : node->kind == NODE_SEED || node->kind == NODE_SNAPSHOT;
}

bool draft_configure(const Task *task, const Draft *draft, const Dict *described) {
    Node *node = draft->node;
    if (node->kind == NODE_MODEL && node->is_python)
        described = dict_merged(task->arena, dict_of(task->arena, "materialized", value_cstr("table")), described);
    TRY(config_resolve(task, node, described, draft->config_calls));
    if (node->kind == NODE_MODEL)
        node_set_field(task, node, "access", dict_get(node->config, "access"));
    Output *output;
    TRY(runtime_output_of(task->parser->runtime, node, &output, task->err));
    TRY(naming_apply(task, node, output));
    if (makes_relation(node))
        naming_set_relation(task, node, output);
    return node->kind == NODE_TEST || find_hook_inputs(task, node);
}
