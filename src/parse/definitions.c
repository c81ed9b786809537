#include "parse/definitions.h"
#include "base/log.h"
#include "context/macros.h"
#include "parse/config.h"
#include "parse/files.h"
#include "parse/nodes.h"
#include "parse/properties.h"
#include "parse/yaml_files.h"

static bool defines_macro(const File *file, const Block *block) {
    if (str_is(block->kind, "test") || str_is(block->kind, "data_test"))
        return true;
    return file->role == FILE_MACROS && (str_is(block->kind, "macro") || str_is(block->kind, "materialization"));
}

bool macros_read(const Task *task, File *file) {
    Arena *arena = task->arena;
    Blocks blocks = {0};
    TRY(jinja_blocks(arena, file_source(task, file), &blocks, task->err));
    EACH (block, blocks) {
        if (!defines_macro(file, block))
            continue;
        const Macro *compiled;
        TRY(macro_compile(arena, block, &compiled, task->err));
        MacroDef *macro = NEW(arena, MacroDef);
        Package *package = file->project->package;
        Str name = block_macro_name(arena, block);
        *macro = (MacroDef){name, unique_id_of(arena, "macro", package, name), package, file->path, *block, compiled};
        Strs languages = macro_languages(compiled);
        if (!languages.len && str_is(block->kind, "materialization"))
            VEC_PUSH(arena, &languages, S("sql"));
        if (languages.len)
            macro->patch = dict_of(arena, "supported_languages", value_of_strs(arena, languages));
        if (parser_flag(task->parser, "validate_macro_args", false))
            macro->patch =
                dict_merged(arena, macro->patch, dict_of(arena, "arguments", arguments_defined(arena, compiled)));
        VEC_PUSH(arena, &file->macros, macro);
    }
    return true;
}

bool docs_read(const Task *task, File *file) {
    Arena *arena = task->arena;
    const Package *package = file->project->package;
    Blocks blocks = {0};
    TRY(jinja_blocks_of_kind(task->scratch, (Source){task->path, file->text}, S("docs"), &blocks, task->err));
    file->docs = list_new(arena);
    EACH (block, blocks) {
        Str name = str_copy(arena, block->name), contents = block->body.text;
        if (jinja_has_tags(contents)) {
            const Template *template;
            TRY(template_compile(task->scratch, block->body, &template, task->err));
            TRY(template_render(&task_context(task, MODE_SETTINGS, NULL)->render, template, &contents));
        }
        Dict *doc = dict_of(arena, "name", value_str(name));
        dict_set(doc, "resource_type", value_cstr("doc"));
        dict_set(doc, "package_name", value_str(package->name));
        dict_set(doc, "path", value_str(file->relative));
        dict_set(doc, "original_file_path", value_str(file->path));
        dict_set(doc, "unique_id", value_str(unique_id_of(arena, "doc", package, name)));
        dict_set(doc, "block_contents", value_str(str_copy(arena, str_trim(contents))));
        list_push(file->docs, value_dict(doc));
    }
    return true;
}

static bool refuse_twice(Parser *parser, const File *file, int line, const char *kind, Str name, Str first_path) {
    Place place = {shown_path(parser->arena, parser->manifest, file->project->package, file->path), line};
    return fail_at(parser->err, ERROR_COMPILATION, place,
                   "Two %s in '%.*s' are named '%.*s', in %.*s and %.*s; rename one", kind,
                   STR_ARG(file->project->package->name), STR_ARG(name), STR_ARG(first_path), STR_ARG(file->path));
}

static bool register_file(Parser *parser, const File *file) {
    Manifest *manifest = parser->manifest;
    Map *macros = &file->project->package->macros;
    EACH (macro, file->macros) {
        const MacroDef *twin = map_get(macros, (*macro)->name);
        if (twin)
            return refuse_twice(parser, file, (*macro)->block.whole.first_line, "macros", twin->name, twin->path);
        map_put(macros, (*macro)->name, *macro);
        VEC_PUSH(parser->arena, &manifest->macros, *macro);
    }
    for (size_t i = 0; file->docs && i < file->docs->len; i++) {
        Value doc = file->docs->items[i], id = dict_get(doc.dict, "unique_id");
        const Value *twin = dict_find(manifest->docs, id);
        if (twin)
            return refuse_twice(parser, file, 0, "docs blocks", dict_get_str(doc.dict, "name"),
                                dict_get_str(twin->dict, "original_file_path"));
        dict_put(manifest->docs, id, doc);
    }
    return true;
}

bool definitions_register(Parser *parser) {
    EACH (file, parser->files)
        TRY(register_file(parser, *file));
    return macros_load_builtins(parser->runtime, parser->err) && macros_link(parser->runtime, parser->err);
}

static const Rule argument_shape[] = {
    {"name", FORM_TEXT, .required = true}, {"type", FORM_TEXT}, {"description", FORM_TEXT, DEFAULT_TEXT("")}, {0}};

static const Rule macro_shape[] = {
    {"description", FORM_TEXT, DEFAULT_TEXT("")},
    {"meta", FORM_MAPPING},
    {"docs", FORM_MAPPING, .inner = docs_shape},
    {"arguments", FORM_LIST, .inner = argument_shape},
    {0},
};

bool macro_describe(const Task *task, const Property *property) {
    MacroDef *macro = map_get(&task->project->package->macros, property->name);
    if (!macro)
        return log_warning(task->err, "MacroNotFoundForPatch", "%.*s describes the macro '%.*s', but there is none",
                           STR_ARG(task->path), STR_ARG(property->name));
    Str earlier = dict_get_str(macro->patch, "patch_path");
    if (earlier.ptr)
        return refuse(task, "The macro '%.*s' is described in %.*s too; keep one", STR_ARG(macro->name),
                      STR_ARG(earlier));
    Dict *config, *patch;
    TRY(property_config(task, property->data, &config));
    TRY(shape_apply(task->arena, macro_shape, dict_merged(task->scratch, property->data, config), &patch, task->err));
    TRY(description_render_in(task, patch));
    List arguments = list_at(patch, "arguments");
    EACH (argument, arguments)
        TRY(description_render_in(task, argument->dict));
    if (!arguments.len)
        dict_remove(patch, value_cstr("arguments"));
    else if (dict_has(macro->patch, "arguments"))
        TRY(arguments_check(task, macro->name, arguments, list_at(macro->patch, "arguments")));
    dict_set(patch, "patch_path", value_str(patch_path_of(task->arena, property)));
    macro->patch = dict_merged(task->arena, macro->patch, patch);
    return true;
}

bool description_render(const Task *task, Str written, Str *out, List *doc_blocks) {
    *out = written;
    if (!jinja_has_tags(written))
        return true;
    Context *context = task_context(task, MODE_DOCS, NULL);
    if (!context_render(context, written, task->path, out)) {
        forget_place(task->err);
        error_trace(task->err, "in the description \"%.*s\"", STR_ARG(str_trim(written)));
        return blame_key(task->err, S("description"));
    }
    *out = str_copy(task->arena, *out);
    for (size_t i = 0; doc_blocks && i < context->doc_blocks.len; i++)
        list_push(doc_blocks, value_str(str_copy(task->arena, context->doc_blocks.items[i])));
    return true;
}

bool description_render_in(const Task *task, Dict *owner) {
    Value *description = dict_find(owner, value_cstr("description"));
    return !description || description->type != TYPE_STR ||
           description_render(task, description->str, &description->str, dict_get_list(owner, "doc_blocks"));
}

bool description_set(const Task *task, Node *node, Value written) {
    static const Rule rule = {"description", FORM_TEXT};
    if (!value_is_set(written))
        return true;
    TRY(rule_apply(task->arena, &rule, written, &written, task->err));
    node->description = written.str;
    if (!jinja_has_tags(node->description) || !node_is_enabled(node))
        return true;
    List *doc_blocks = list_new(task->arena);
    TRY(description_render(task, node->description, &node->description, doc_blocks));
    if (doc_blocks->len && node->kind <= NODE_SOURCE)
        node_set_field(task, node, "doc_blocks", value_list(doc_blocks));
    return true;
}
