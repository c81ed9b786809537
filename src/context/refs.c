/* From a name to a node, and from a node to its relation: ref, source, this, function, metric and doc. */
#include "context/catalog.h"
#include "context/ctes.h"
#include "context/location.h"
#include "context/names.h"

static const Output *output_of(Context *context, const Node *node) {
    Output *output = context->output;
    if (node != context->node && !runtime_output_of(context->runtime, node, &output, context->err))
        return context->output;
    return output;
}

static Relation *named_relation(Context *context, const Node *node) {
    const Output *output = output_of(context, node);
    Relation *relation = relation_new(context->arena, output, node->database, node->schema,
                                      str_or(node->alias, node->name), RELATION_UNTYPED);
    if (node->kind == NODE_SOURCE)
        relation->quoted = quoting_under(dict_get_dict(node->fields, "quoting"), output->dialect->quoting);
    if (node->kind == NODE_FUNCTION)
        relation->type = RELATION_FUNCTION;
    return relation;
}

Relation *context_relation_of(Context *context, const Node *node) {
    Relation *relation = named_relation(context, node);
    /* source() reports a location that cannot be filled in. */
    if (node->kind == NODE_SOURCE && !source_location(context, node, relation->dialect, &relation->external))
        relation->external = NO_STR;
    return relation;
}

static Value replacement_of(const Context *context, const Node *node) {
    return dict_lookup(context->replaced_inputs, node->unique_id);
}

Value this_value(Context *context) {
    if (!context->node)
        return UNDEFINED;
    if (context->node->kind == NODE_OPERATION)
        return NONE;
    Value replacement = replacement_of(context, context->node);
    if (value_is_set(replacement))
        return replacement;
    Relation *relation = context_relation_of(context, context->node);
    /* A project's own `unit` materialization may build on this name, so it must not be the tested model's. */
    if (context->node->kind == NODE_UNIT_TEST)
        relation->identifier = context->node->name;
    return value_relation(relation);
}

Value defer_relation_value(Context *context) {
    const Node *twin = context->node ? context->node->deferred : NULL;
    return twin ? value_relation(named_relation(context, twin)) : NONE;
}

/* The batch's window, the --sample window, or where they overlap. */
static Window input_window(const Context *context) {
    const Node *reader = context->node;
    if (!reader || (reader->kind != NODE_MODEL && reader->kind != NODE_SNAPSHOT))
        return (Window){0};
    Window batch = context->batch, sample = context->runtime->flags.sample;
    if (!batch.is_set || !sample.is_set)
        return batch.is_set ? batch : sample;
    return (Window){true, batch.start > sample.start ? batch.start : sample.start,
                    batch.end < sample.end ? batch.end : sample.end};
}

static Str event_time_of(Arena *arena, const Node *input, const Dialect *dialect) {
    Str name = dict_get_str(input->config, "event_time");
    if (!name.len)
        return NO_STR;
    Value column = dict_lookup(input->columns, name);
    bool quoted = dict_get_bool(dict_get_dict(input->fields, "quoting"), "column", false);
    if (column.type == TYPE_DICT)
        quoted = dict_get_bool(column.dict, "quote", quoted);
    return quoted ? dialect_quote(arena, dialect, name) : name;
}

static void filter_input(const Context *context, const Node *input, Relation *relation) {
    Window window = input_window(context);
    relation->no_rows = context->runtime->flags.empty;
    relation->event_time = window.is_set ? event_time_of(context->arena, input, relation->dialect) : NO_STR;
    if (relation->event_time.len)
        relation->window = window;
}

static Relation *cte_relation(Context *context, const Node *ephemeral) {
    Str name = cte_name(context->arena, ephemeral);
    Relation *relation = relation_new(context->arena, context->output, NO_STR, NO_STR, name, RELATION_CTE);
    relation->quoted.identifier = false;
    return relation;
}

static bool stored_or_deferred(Context *context, const Node *input, Relation **out) {
    const Flags *flags = &context->runtime->flags;
    *out = named_relation(context, input);
    if (!flags->defer || !input->deferred)
        return true;
    Relation *stored = NULL;
    if (!flags->favor_state || node_is_selected(context->runtime, input))
        TRY(catalog_find(context, *out, &stored));
    if (!stored)
        *out = named_relation(context, input->deferred);
    return true;
}

bool context_input_relation(Context *context, const Node *input, Relation **out) {
    if (node_is_ephemeral(input))
        *out = cte_relation(context, input);
    else
        TRY(stored_or_deferred(context, input, out));
    if (input->kind == NODE_SOURCE)
        TRY(source_location(context, input, (*out)->dialect, &(*out)->external));
    filter_input(context, input, *out);
    return true;
}

static bool give_input(Context *context, const Node *input, Value *out) {
    Relation *relation;
    return context_input_relation(context, input, &relation) && value_give(out, value_relation(relation));
}

static void note_cte(Context *context, Node *ephemeral) {
    EACH (node, context->ctes)
        if (*node == ephemeral)
            return;
    VEC_PUSH(context->arena, &context->ctes, ephemeral);
}

static Str ref_as_written(Arena *arena, Ref ref) {
    Buf text = {arena};
    buf_cstr(&text, "ref(");
    if (ref.package.len)
        buf_format(&text, "'%.*s', ", STR_ARG(ref.package));
    buf_format(&text, "'%.*s'", STR_ARG(ref.name));
    if (value_is_set(ref.version))
        buf_format(&text, ", v=%.*s", STR_ARG(value_repr(arena, ref.version)));
    buf_char(&text, ')');
    return buf_str(&text);
}

static bool check_declared(Context *context, const Node *input, Ref ref) {
    if (!context->node)
        return !node_is_ephemeral(input) ||
               fail_as(context->err, ERROR_COMPILATION,
                       "'%.*s' is ephemeral, and an operation has no query to splice it into", STR_ARG(input->name));
    EACH (parent, context->node->parents)
        if (*parent == input)
            return true;
    Str call = ref_as_written(context->arena, ref);
    return fail_as(context->err, ERROR_COMPILATION,
                   "%.*s was not reached when '%.*s' was parsed, so it is not among its dependencies. That happens to "
                   "a ref under a condition. Add this line at the top of the file:\n-- depends_on: {{ %.*s }}",
                   STR_ARG(call), STR_ARG(context->node->name), STR_ARG(call));
}

static bool resolve_ref(Context *context, Ref ref, Value *out) {
    Node *input = manifest_find_ref(context->runtime->manifest, context->package, ref);
    if (!input)
        return fail_as(context->err, ERROR_COMPILATION, "%.*s names a node that was not found or is disabled",
                       STR_ARG(ref_as_written(context->arena, ref)));
    *out = replacement_of(context, input);
    if (value_is_set(*out))
        return true;
    TRY(check_declared(context, input, ref));
    if (node_is_ephemeral(input))
        note_cte(context, input);
    return give_input(context, input, out);
}

/* In the first pass nothing is resolved yet, so the node's own relation stands in. */
static bool record(Context *context, Refs *refs, Ref ref, Value *out) {
    VEC_PUSH(context->arena, refs, ref);
    return value_give(out, value_relation(named_relation(context, context->node)));
}

/* Reads `(name)` or `(package, name)`. */
static bool read_names(Call *call, const char *function, Args args, Ref *out) {
    if (args.len < 1 || args.len > 2)
        return fail_call(call, "%s() takes a name, or a package and a name, but was given %zu arguments", function,
                         args.len);
    Value name = args.items[args.len - 1], package = args.len == 2 ? args.items[0] : NONE;
    bool package_fits = package.type == TYPE_STR || package.type == TYPE_NONE;
    if (name.type != TYPE_STR || !package_fits)
        return fail_call(call, "the arguments of %s() must be strings, not %s", function,
                         value_type_name(package_fits ? name : package));
    *out = (Ref){package.type == TYPE_STR ? package.str : NO_STR, name.str, NONE};
    return true;
}

static bool call_ref(Call *call, Args args, Value *out) {
    Context *context = context_of(call);
    Ref ref;
    TRY(read_names(call, "ref", args, &ref));
    Value version = dict_get(args.named, "version");
    version = value_truthy(version) ? version : dict_get(args.named, "v");
    if (value_is_set(version) && version.type != TYPE_STR && version.type != TYPE_INT && version.type != TYPE_FLOAT)
        return fail_call(call, "the version in ref() must be a string or a number, not %s", value_type_name(version));
    ref.version = value_is_set(version) ? version : NONE;
    return context->mode == MODE_PARSE ? record(context, &context->node->refs, ref, out)
                                       : resolve_ref(context, ref, out);
}

static bool call_source(Call *call, Args args, Value *out) {
    Context *context = context_of(call);
    if (args.len != 2 || args.items[0].type != TYPE_STR || args.items[1].type != TYPE_STR)
        return fail_call(call, "source() takes two strings: the source's name and the table's");
    Ref ref = {args.items[0].str, args.items[1].str, NONE};
    if (context->mode == MODE_PARSE)
        return record(context, &context->node->sources, ref, out);
    const Node *source = manifest_find_source(context->runtime->manifest, context->package, ref);
    if (!source)
        return fail_call(call, "the source '%.*s.%.*s' was not found or is disabled", STR_ARG(ref.package),
                         STR_ARG(ref.name));
    *out = replacement_of(context, source);
    return value_is_set(*out) || give_input(context, source, out);
}

static bool resolver_attribute(Call *call, Str name, Value *out) {
    Context *context = context_of(call);
    if (str_is(name, "config"))
        return value_give(out, settings_value(context));
    return value_give(out, str_is(name, "model") ? model_value(context) : UNDEFINED);
}

static const ObjectType ref_type = {"ref", .attribute = resolver_attribute, .call = call_ref};
Object ref_object = {&ref_type};

static const ObjectType source_type = {"source", .attribute = resolver_attribute, .call = call_source};
Object source_object = {&source_type};

/* The ids that `ref` could mean: in its own package, else the root's first, then the asker's, then any other. */
static Strs doc_ids(const Context *context, Ref ref) {
    const Manifest *manifest = context->runtime->manifest;
    Strs ids = {0};
    VEC_PUSH(context->arena, &ids, str_or(ref.package, manifest->root->name));
    if (!ref.package.len) {
        VEC_PUSH(context->arena, &ids, context->package->name);
        EACH (package, manifest->packages)
            VEC_PUSH(context->arena, &ids, (*package)->name);
    }
    EACH (id, ids)
        *id = str_format(context->arena, "doc.%.*s.%.*s", STR_ARG(*id), STR_ARG(ref.name));
    return ids;
}

static bool find_of_kind(Call *call, NodeKind kind, Ref ref, const Node **out) {
    const Context *context = context_of(call);
    *out = manifest_find(context->runtime->manifest, context->package, kind, ref);
    return *out ||
           fail_call(call, "the %s '%.*s' was not found or is disabled", node_kind_name(kind), STR_ARG(ref.name));
}

static bool function(Call *call, Value *out) {
    Context *context = context_of(call);
    Ref ref;
    TRY(read_names(call, "function", call->rest, &ref));
    if (context->mode == MODE_PARSE)
        return record(context, &context->node->functions, ref, out);
    const Node *node;
    return find_of_kind(call, NODE_FUNCTION, ref, &node) &&
           value_give(out, value_relation(named_relation(context, node)));
}

static bool metric(Call *call, Value *out) {
    Context *context = context_of(call);
    Ref ref;
    TRY(read_names(call, "metric", call->rest, &ref));
    if (context->mode == MODE_PARSE) {
        VEC_PUSH(context->arena, &context->node->metrics, ref);
        return value_give(out, value_str(ref.name));
    }
    const Node *node;
    TRY(find_of_kind(call, NODE_METRIC, ref, &node));
    return value_give(out, value_deep_copy(call->arena, value_dict(node_to_dict(call->arena, node))));
}

static bool doc(Call *call, Value *out) {
    Context *context = context_of(call);
    Ref ref;
    TRY(read_names(call, "doc", call->rest, &ref));
    Strs ids = doc_ids(context, ref);
    EACH (id, ids) {
        Value block = dict_lookup(context->runtime->manifest->docs, *id);
        if (block.type != TYPE_DICT)
            continue;
        VEC_PUSH(context->arena, &context->doc_blocks, *id);
        return value_give(out, value_str(dict_get_str(block.dict, "block_contents")));
    }
    return fail_call(call,
                     "the docs block '%.*s' was not found; define it in a .md file, between {%% docs %.*s %%} and "
                     "{%% enddocs %%}",
                     STR_ARG(ref.name), STR_ARG(ref.name));
}

const Builtin docs_functions[] = {{"doc", doc, .takes_rest = true}, {0}};
const Builtin graph_functions[] = {
    {"function", function, .takes_rest = true},
    {"metric", metric, .takes_rest = true},
    {0},
};
