/* Where a node's relation goes: generate_database_name, generate_schema_name and generate_alias_name. */
#include "context/macros.h"
#include "parse/nodes.h"
#include "parse/shape.h"

static const struct {
    const char *macro, *config_key, *snapshot_key;
} parts[] = {
    [NAME_DATABASE] = {"generate_database_name", "database", "target_database"},
    [NAME_SCHEMA] = {"generate_schema_name", "schema", "target_schema"},
    [NAME_ALIAS] = {"generate_alias_name", "alias"},
};

void naming_prepare(Parser *parser, Project *project) {
    Context *context = context_new(parser->arena, parser->runtime, MODE_NAMING, NULL, parser->err);
    for (NamePart part = 0; part < NAME_PART_COUNT; part++) {
        Str name = str_of(parts[part].macro);
        MacroDef *own = map_get(&project->package->macros, name);
        project->namers[part] = (Namer){own ? own : macro_find(context, name),
                                        own || macro_is_overridden(context, parts[part].macro),
                                        {parser->arena}};
    }
}

static bool ask_macro(const Task *task, const Namer *namer, Output *output, Value configured, Dict *node, Str *out) {
    Context *context = context_new(task->scratch, task->parser->runtime, MODE_NAMING, NULL, task->err);
    context->output = output;
    if (!namer->macro->package->is_builtin)
        context->package = namer->macro->package;
    Value answer;
    TRY(macro_invoke(context, namer->macro, ARGS(configured, value_dict(node)), &answer));
    *out = value_is_set(answer) ? str_copy(task->arena, str_trim(value_text(task->scratch, answer))) : NO_STR;
    return true;
}

/* The built-in rules for a database and a schema look only at the configured name, so each is asked once per name. */
static bool ask_once(const Task *task, Namer *namer, Output *output, Value configured, Str *out) {
    Parser *parser = task->parser;
    Str key = str_concat(task->scratch, output->name, value_repr(task->scratch, configured));
    pthread_mutex_lock(&parser->lock);
    const Str *known = map_get(&namer->answers, key);
    pthread_mutex_unlock(&parser->lock);
    if (known) {
        *out = *known;
        return true;
    }
    TRY(ask_macro(task, namer, output, configured, dict_new(task->scratch), out));
    Str *answer = NEW(task->arena, Str);
    *answer = *out;
    pthread_mutex_lock(&parser->lock);
    map_put(&namer->answers, str_copy(task->arena, key), answer);
    pthread_mutex_unlock(&parser->lock);
    return true;
}

/* All that the built-in rule for an alias reads. */
static Dict *name_and_version(Arena *arena, const Node *node) {
    Dict *brief = dict_of(arena, "name", value_str(node->name));
    dict_set(brief, "version", value_is_set(node->version) ? node->version : NONE);
    return brief;
}

bool naming_apply(const Task *task, Node *node, Output *output) {
    Str *const names[] = {
        [NAME_DATABASE] = &node->database, [NAME_SCHEMA] = &node->schema, [NAME_ALIAS] = &node->alias};
    node->database = output->database;
    node->schema = output->schema;
    Dict *whole = NULL;
    for (NamePart part = 0; part < NAME_PART_COUNT; part++) {
        Namer *namer = &task->project->namers[part];
        Value configured = value_str_or_none(dict_get_str(node->config, parts[part].config_key));
        if (namer->is_custom) {
            whole = whole ? whole : node_to_dict(task->scratch, node);
            TRY(ask_macro(task, namer, output, configured, whole, names[part]));
        } else if (part == NAME_ALIAS) {
            /* With nothing to go on, the built-in rule leaves the alias as it is. */
            if (value_is_set(configured) || value_is_set(node->version))
                TRY(ask_macro(task, namer, output, configured, name_and_version(task->scratch, node), names[part]));
        } else {
            TRY(ask_once(task, namer, output, configured, names[part]));
        }
        if (node->kind == NODE_SNAPSHOT && parts[part].snapshot_key)
            *names[part] = str_or(dict_get_str(node->config, parts[part].snapshot_key), *names[part]);
        if (whole)
            dict_set(whole, parts[part].config_key, value_str_or_none(*names[part]));
    }
    return true;
}

bool naming_apply_to_pointer(const Task *task, const Node *model, Str configured, Node *view) {
    Output *output;
    TRY(runtime_output_of(task->parser->runtime, view, &output, task->err));
    Context *context = task_context(task, MODE_NAMING, NULL);
    Str name = S("generate_latest_version_pointer_alias");
    MacroDef *own = macro_find(context, name);
    Namer namer = {own ? own : macro_dispatch(context, name, S("dbt"))};
    view->alias = str_or(configured, model->name);
    if (namer.macro)
        TRY(ask_macro(task, &namer, output, value_str_or_none(configured), node_to_dict(task->scratch, model),
                      &view->alias));
    naming_set_relation(task, view, output);
    return true;
}

void naming_set_relation(const Task *task, Node *node, Output *output) {
    Context *context = task_context(task, MODE_NAMING, NULL);
    context->output = output;
    Relation *relation = context_relation_of(context, node);
    /* In the manifest, though not in source(), the project's quoting reaches sources too. */
    if (node->kind == NODE_SOURCE)
        relation->quoted = quoting_under(dict_get_dict(node->fields, "quoting"), output->quoting);
    node->relation_name = str_copy(task->arena, relation_render(task->scratch, relation));
}
