/* Small services for this layer's macros and materializations. */
#include "materialize/natives.h"
#include "materialize/python.h"

bool read_global(Context *context, const char *name, Value *out) {
    Str text = str_of(name);
    *out = UNDEFINED;
    return context->render.resolve(&context->render, (Name){text, str_hash(text)}, out);
}

bool read_sql(Context *context, Str *out) {
    Value sql;
    TRY(read_global(context, "sql", &sql));
    *out = sql.type == TYPE_STR ? sql.str : S("");
    return true;
}

static Ref ref_of_call(const CallSite *site) {
    Args args = site->args;
    Value version = dict_get(args.named, "version");
    if (!value_is_set(version))
        version = dict_get(args.named, "v");
    return (Ref){args.len == 2 ? args.items[0].str : NO_STR, args.items[args.len - 1].str,
                 value_is_set(version) ? version : NONE};
}

static bool names_a_node(const CallSite *site) {
    Args args = site->args;
    if (args.len < 1 || args.len > 2 || args.items[0].type != TYPE_STR || args.items[args.len - 1].type != TYPE_STR)
        return false;
    return str_is(site->name, "ref") || (str_is(site->name, "source") && args.len == 2);
}

bool node_named_by(Context *context, Str text, Node **out) {
    *out = NULL;
    if (!str_contains(text, S("(")))
        return true;
    Source source = {context->node->original_file_path, str_format(context->arena, "{{ %.*s }}", STR_ARG(text))};
    const Template *template;
    TRY(template_compile(context->arena, source, &template, context->err));
    CallSites sites = template_call_sites(context->arena, template);
    if (sites.len != 1 || !names_a_node(sites.items))
        return true;
    const Manifest *manifest = context->runtime->manifest;
    Ref ref = ref_of_call(sites.items);
    *out = str_is(sites.items->name, "ref") ? manifest_find_ref(manifest, context->package, ref)
                                            : manifest_find_source(manifest, context->package, ref);
    return *out || fail_as(context->err, ERROR_COMPILATION, "%.*s names nothing in this project", STR_ARG(text));
}

Str take_sql_header(Context *context) {
    Str header = str_trim(dict_get_str(context->node ? context->node->config : NULL, "sql_header"));
    if (!header.len || !context->session || context->session->header_sent)
        return S("");
    /* An engine with temporary tables keeps state on the connection, and would refuse to define a thing twice. */
    context->session->header_sent = context->output->dialect->temporary_tables;
    return str_concat(context->arena, header, S("\n"));
}

Value materialization_result(Arena *arena, Relation *relation) {
    List *relations = list_new(arena);
    if (relation)
        list_push(relations, value_relation(relation));
    Dict *result = dict_new(arena);
    dict_set(result, "relations", value_list(relations));
    return value_dict(result);
}

static bool drip_sql_header(Call *call, Value *out) {
    *out = value_str(take_sql_header(context_of(call)));
    return true;
}

static bool drip_python_result_sql(Call *call, Value *out) {
    Context *context = context_of(call);
    if (context->mode != MODE_EXECUTE || !context->node || !context->node->is_python)
        return fail_as(call->err, ERROR_COMPILATION, "only a Python model that is being built can run Python");
    *out = value_cstr("");
    return python_run(context, &out->str);
}

static bool drip_relation_named(Call *call, Value *out) {
    Node *node;
    TRY(node_named_by(context_of(call), call->args[0].str, &node));
    *out = node ? value_relation(context_relation_of(context_of(call), node)) : NONE;
    return true;
}

static bool is_rebuilt_whole(const Node *node, const Flags *flags) {
    return node_is_table(node) ||
           (node_is_incremental(node) && dict_get_bool(node->config, "full_refresh", flags->full_refresh));
}

static bool drip_will_be_rebuilt(Call *call, Value *out) {
    const Runtime *runtime = context_of(call)->runtime;
    const Relation *relation = value_as_relation(call->args[0]);
    *out = value_bool(false);
    EACH (node, runtime->selected) {
        if (relation && str_eq_nocase((*node)->alias, relation->identifier) &&
            str_eq_nocase((*node)->schema, relation->schema) && is_rebuilt_whole(*node, &runtime->flags))
            *out = value_bool(true);
    }
    return true;
}

const Builtin helper_natives[] = {
    {"drip_sql_header", drip_sql_header},
    {"drip_python_result_sql", drip_python_result_sql},
    {"drip_relation_named", drip_relation_named, {{"text", TYPE_STR}}},
    {"drip_will_be_rebuilt", drip_will_be_rebuilt, {{"relation", TYPE_ANY}}},
    {0},
};
