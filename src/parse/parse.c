/* The steps from a project's files to its manifest. */
#include "parse/parse.h"
#include "parse/config.h"
#include "parse/definitions.h"
#include "parse/files.h"
#include "parse/graph.h"
#include "parse/nodes.h"
#include "parse/project.h"
#include "parse/properties.h"

static void work_on_file(Task *task, const File *file) {
    task->project = file->project;
    task->path = shown_path(task->arena, task->parser->manifest, file->project->package, file->path);
}

static bool read_contents(const Task *task, File *file) {
    switch (file->role) {
    case FILE_MACROS:
    case FILE_GENERIC_TESTS:
        return macros_read(task, file);
    case FILE_DOCS:
        return docs_read(task, file);
    case FILE_PROPERTIES:
        return properties_read(task, file);
    case FILE_FIXTURE:
        return true;
    default:
        return drafts_read(task, file);
    }
}

static bool read_file(Task *task, void *item) {
    work_on_file(task, item);
    return (file_read(task, item) && read_contents(task, item)) || blame_yaml(task->err, task->path);
}

static void work_on_draft(Task *task, const Draft *draft) {
    task->project = draft->project;
    task->path = draft->node->original_file_path;
}

static bool render_draft(Task *task, void *item) {
    Draft *draft = item;
    work_on_draft(task, draft);
    return draft_render(task, draft) || blame_node(task->err, task->parser->manifest, draft->node, NO_STR);
}

static bool finish_draft(Task *task, void *item) {
    work_on_draft(task, item);
    return draft_finish(task, item);
}

static bool define_nodes(Task *task, void *item) {
    Property *property = item;
    work_on_file(task, property->file);
    return property_define(task, property) || blame_property(task, property);
}

static bool add_projects(Parser *parser) {
    EACH (package, parser->manifest->packages) {
        Project *project = NEW(parser->arena, Project);
        *project = (Project){*package, .fixtures = {parser->arena}};
        VEC_PUSH(parser->arena, &parser->projects, project);
    }
    return config_prepare(parser);
}

static bool add_fixture(Parser *parser, File *file) {
    const File *twin = map_get(&file->project->fixtures, file_stem(file));
    map_put(&file->project->fixtures, file_stem(file), file);
    return !twin || fail_as(parser->err, ERROR_COMPILATION, "Two fixtures are named '%.*s': %.*s and %.*s; rename one",
                            STR_ARG(file_stem(file)), STR_ARG(twin->path), STR_ARG(file->path));
}

static bool gather(Parser *parser) {
    EACH (each, parser->files) {
        File *file = *each;
        EACH (draft, file->drafts)
            VEC_PUSH(parser->arena, &parser->drafts, *draft);
        EACH (property, file->properties)
            VEC_PUSH(parser->arena, &parser->properties, *property);
        if (file->role == FILE_FIXTURE)
            TRY(add_fixture(parser, file));
    }
    TRY(definitions_register(parser));
    EACH (project, parser->projects) {
        Task task = parser_task(parser, *project, NO_STR);
        naming_prepare(parser, *project);
        TRY(draft_project_hooks(&task));
    }
    return true;
}

static Parser parser_of(Runtime *runtime, Error *err) {
    return (Parser){runtime,
                    runtime->manifest,
                    runtime->arena,
                    err,
                    .shelf = manifest_new(runtime->arena),
                    .lock = PTHREAD_MUTEX_INITIALIZER};
}

bool parse_manifest(Runtime *runtime, Error *err) {
    TRY(project_load_packages(runtime, err));
    Parser parser = parser_of(runtime, err);
    parser.manifest->own_package_first = parser_flag(&parser, "require_ref_searches_node_package_before_root", false);
    parser.manifest->compares_unrendered = parser_flag(&parser, "state_modified_compare_more_unrendered_values", false);
    TRY(add_projects(&parser));
    EACH (project, parser.projects)
        TRY(files_find(&parser, *project));
    TRY(FOR_ALL(&parser, parser.files, read_file));
    TRY(gather(&parser));
    TRY(FOR_ALL(&parser, parser.drafts, render_draft));
    TRY(properties_bind(&parser));
    TRY(FOR_ALL(&parser, parser.drafts, finish_draft));
    TRY(FOR_ALL(&parser, parser.properties, define_nodes));
    return graph_build(&parser) && graph_check(&parser);
}

bool parse_inline(Runtime *runtime, Str sql, Node **out, Error *err) {
    Parser parser = parser_of(runtime, err);
    TRY(add_projects(&parser));
    Project *root = parser.projects.items[0];
    naming_prepare(&parser, root);
    File file = {root, .path = S("--inline"), .relative = S("sql/inline_query")};
    Task task = parser_task(&parser, root, file.path);
    Draft draft = {node_new(&task, NODE_SQL_OPERATION, &file, S("inline_query")), root};
    Node *node = *out = draft.node;
    node->raw_code = sql;
    TRY(draft_render(&task, &draft));
    /* The models' section of dbt_project.yml applies, as in dbt, but cannot switch the query off. */
    list_push(draft.config_calls, value_dict(dict_of(runtime->arena, "enabled", value_bool(true))));
    return draft_configure(&task, &draft, NULL) && graph_add(&parser, node) && graph_link_node(&parser, node);
}
