/* Unit tests, with their fixtures read in. */
#include "base/digest.h"
#include "base/fs.h"
#include "base/splitter.h"
#include "parse/config.h"
#include "parse/definitions.h"
#include "parse/files.h"
#include "parse/graph.h"
#include "parse/nodes.h"
#include "parse/properties.h"

// clang-format off
#define FIXTURE_RULES {"rows"}, {"format", FORM_TEXT, DEFAULT_TEXT("dict"), .choices = "dict, csv, sql"}, {"fixture", FORM_TEXT}
// clang-format on

static const Rule given_shape[] = {{"input", FORM_TEXT, .required = true}, FIXTURE_RULES, {0}};
static const Rule expect_shape[] = {FIXTURE_RULES, {0}};
static const Rule overrides_shape[] = {
    {"macros", FORM_MAPPING}, {"vars", FORM_MAPPING}, {"env_vars", FORM_MAPPING}, {0}};
static const Rule versions_shape[] = {{"include", FORM_LIST, DEFAULT_NONE}, {"exclude", FORM_LIST, DEFAULT_NONE}, {0}};

static const Rule unit_test_shape[] = {
    {"model", FORM_TEXT, .required = true},
    {"given", FORM_LIST, .inner = given_shape},
    {"expect", FORM_MAPPING, .inner = expect_shape, .required = true},
    {"overrides", FORM_MAPPING, DEFAULT_NONE, .inner = overrides_shape},
    {"versions", FORM_MAPPING, DEFAULT_NONE, .inner = versions_shape},
    {0},
};

static Value row_of_cells(Arena *arena, const SplitRow *header, const SplitRow *row) {
    Dict *cells = dict_new(arena);
    for (size_t i = 0; i < header->len; i++) {
        Str text = i < row->len ? split_cell_text(arena, row->items[i]) : NO_STR;
        dict_put(cells, value_str(split_cell_text(arena, header->items[i])), text.len ? value_str(text) : NONE);
    }
    return value_dict(cells);
}

static bool rows_of_csv(const Task *task, Str text, Str path, Value *out) {
    Splitter splitter = {text, S(","), 1};
    SplitRow header = {0}, row = {0};
    *out = value_list(list_new(task->arena));
    SplitStep step;
    while ((step = split_next(task->scratch, &splitter, &row)) == SPLIT_ROW) {
        if (split_is_empty_line(&row) && !row.items[0].text.len)
            continue;
        if (!header.len) {
            header = row;
            row = (SplitRow){0};
        } else if (row.len > header.len) {
            return refuse(task, "Line %d of the CSV rows in %.*s has more cells than the header", row.line,
                          STR_ARG(path));
        } else {
            list_push(out->list, row_of_cells(task->arena, &header, &row));
        }
    }
    return step == SPLIT_END || refuse(task, "Line %d of the CSV rows in %.*s has a quote that does not wrap its cell",
                                       row.line, STR_ARG(path));
}

/* An input with no rows at all stands for the seed that it names. */
static bool rows_of_seed(const Task *task, Str input, Value *out) {
    Node asker = {0};
    TRY(node_add_input(task, &asker, input));
    EACH (file, task->parser->files) {
        if ((*file)->role != FILE_SEED || !asker.refs.len || !str_eq(file_stem(*file), asker.refs.items[0].name))
            continue;
        Str text, location = file_location(task->scratch, (*file)->project->package, (*file)->path);
        return fs_read_text(task->arena, location, &text, task->err) && rows_of_csv(task, text, location, out);
    }
    return refuse(task, "The input %.*s is no seed, so it needs `rows` or a `fixture`", STR_ARG(input));
}

/* Engines take a column's type from the first row, so a row with no nulls goes first. */
static Value with_full_row_first(Arena *arena, const List *rows) {
    List *ordered = list_of(arena, rows->items, rows->len);
    EACH (row, *ordered) {
        bool is_full = true;
        EACH (cell, *row->dict)
            is_full = is_full && value_is_set(cell->value);
        if (is_full) {
            Value first = ordered->items[0];
            ordered->items[0] = *row;
            *row = first;
            break;
        }
    }
    return value_list(ordered);
}

static bool load_rows(const Task *task, Dict *fixture) {
    Str format = dict_get_str(fixture, "format"), name = dict_get_str(fixture, "fixture"), path = task->path;
    Value rows = dict_get(fixture, "rows");
    if (name.len && !str_is(format, "dict")) {
        const File *file = map_get(&task->project->fixtures, name);
        if (!file)
            return refuse(task, "There is no fixture named '%.*s' in the test folder's fixtures/", STR_ARG(name));
        rows = value_str(str_trim(file->text));
        path = file->path;
    }
    if (!str_is(format, "dict") && rows.type != TYPE_STR)
        return refuse(task, "The %.*s format needs `rows` as text, or a `fixture`", STR_ARG(format));
    if (str_is(format, "csv"))
        TRY(rows_of_csv(task, rows.str, path, &rows));
    else if (!value_is_set(rows) && dict_get_str(fixture, "input").len)
        TRY(rows_of_seed(task, dict_get_str(fixture, "input"), &rows));
    if (!str_is(format, "sql")) {
        bool is_valid = rows.type == TYPE_LIST;
        for (size_t i = 0; is_valid && i < rows.list->len; i++)
            is_valid = rows.list->items[i].type == TYPE_DICT;
        if (!is_valid)
            return refuse(task, "`rows` must be a list of mappings; for text, set `format` to csv or sql");
        rows = with_full_row_first(task->arena, rows.list);
    }
    dict_set(fixture, "rows", rows);
    return true;
}

static Str format_member(Str format) {
    return str_is(format, "csv") ? S("CSV") : str_is(format, "sql") ? S("SQL") : S("Dict");
}

static Str checksum_of(const Task *task, const Dict *fields) {
    static const struct {
        const char *key;
        Record record;
    } parts[] = {
        {"versions", {"UnitTestNodeVersions"}},
        {"given", {"UnitTestInputFixture", "format", "UnitTestFormat", format_member}},
        {"expect", {"UnitTestOutputFixture", "format", "UnitTestFormat", format_member}},
        {"overrides", {"UnitTestOverrides"}},
    };
    Buf state = {task->scratch};
    buf_add(&state, dict_get_str(fields, "model"));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buf_char(&state, '-');
        buf_records(&state, dict_get(fields, parts[i].key), &parts[i].record);
    }
    List given = list_at(fields, "given");
    EACH (input, given) {
        if (dict_get_str(input->dict, "fixture").len) {
            buf_char(&state, '-');
            buf_value_text(&state, dict_get(input->dict, "rows"));
        }
    }
    return sha256_hex(task->arena, buf_str(&state));
}

bool unit_test_define(const Task *task, Property *property) {
    Arena *arena = task->arena;
    Dict *fields, *config;
    TRY(shape_apply(arena, unit_test_shape, property->data, &fields, task->err));
    Str model = dict_get_str(fields, "model");
    Node *node = node_new(task, NODE_UNIT_TEST, property->file, model);
    node->name = property->name;
    node->unique_id = str_format(arena, "%s.%.*s", node->unique_id.ptr, STR_ARG(node->name));
    node->fqn = fqn_of(arena, node->package, path_after_first(node->original_file_path), model);
    VEC_PUSH(arena, &node->fqn, node->name);
    node->fields = fields;
    TRY(property_config(task, property->data, &config));
    TRY(config_resolve(task, node, config, NULL));
    List given = list_at(fields, "given");
    EACH (input, given)
        TRY(load_rows(task, input->dict));
    TRY(load_rows(task, dict_get_dict(fields, "expect")));
    node->checksum = checksum_of(task, fields);
    VEC_PUSH(arena, &property->nodes, node);
    return description_set(task, node, dict_get(property->data, "description"));
}

static bool check_incremental(const Task *task, const Node *test, const Node *model) {
    bool asks = false, has_this = false;
    EACH (macro, model->macros)
        asks = asks || str_is((*macro)->unique_id, "macro.dbt.is_incremental");
    Value answer = dict_get(dict_get_dict(dict_get_dict(test->fields, "overrides"), "macros"), "is_incremental");
    if (asks && answer.type != TYPE_BOOL)
        return refuse(
            task, "'%.*s' calls is_incremental(), so set `overrides: {macros: {is_incremental: ...}}` to true or false",
            STR_ARG(model->name));
    List given = list_at(test->fields, "given");
    EACH (input, given)
        has_this = has_this || str_is(dict_get_str(input->dict, "input"), "this");
    return !asks || !answer.boolean || has_this ||
           refuse(task, "With is_incremental() true, the stored rows must be given as `input: this`");
}

static bool add_for_model(const Task *task, const Node *test, Node *model) {
    TRY(check_incremental(task, test, model));
    Node *node = NEW(task->arena, Node);
    *node = *test;
    node->schema = model->schema;
    node->version = model->version;
    if (value_is_set(model->version))
        node->unique_id =
            str_format(task->arena, "%s_v%.*s", test->unique_id.ptr, STR_ARG(value_text(task->arena, model->version)));
    TRY(graph_add(task->parser, node));
    manifest_link(task->parser->manifest, model, node);
    return true;
}

static bool tests_version(Arena *arena, const Node *test, Value version) {
    const Dict *versions = dict_get_dict(test->fields, "versions");
    Strs include = value_to_strs(arena, dict_get(versions, "include"));
    Str text = value_text(arena, version);
    return (!include.len || strs_contain(include, text)) &&
           !strs_contain(value_to_strs(arena, dict_get(versions, "exclude")), text);
}

static bool add_for_versions(const Task *task, Node *test) {
    Parser *parser = task->parser;
    Ref ref = {test->package->name, dict_get_str(test->fields, "model")};
    Node *latest = manifest_find_ref(parser->manifest, test->package, ref);
    if (!latest && !manifest_find_ref(parser->shelf, test->package, ref) && node_is_enabled(test))
        return refuse_key(task->err, "model", "There is no model named '%.*s' in '%.*s' to test", STR_ARG(ref.name),
                          STR_ARG(ref.package));
    if (latest && latest->kind == NODE_SEED)
        return refuse_key(task->err, "model", "'%.*s' is a seed, which has no SQL to test", STR_ARG(ref.name));
    if (!latest || !node_is_enabled(test)) {
        dict_set(test->config, "enabled", value_bool(false));
        return graph_add(parser, test);
    }
    size_t count_before = parser->manifest->nodes.len;
    Nodes namesakes = manifest_named(parser->manifest, ref.name);
    EACH (model, namesakes)
        if ((*model)->kind == latest->kind && (*model)->package == test->package &&
            tests_version(task->arena, test, (*model)->version))
            TRY(add_for_model(task, test, *model));
    return parser->manifest->nodes.len > count_before ||
           refuse(task, "`versions` leaves no version of '%.*s' to test", STR_ARG(ref.name));
}

bool unit_test_add(Parser *parser, Node *test) {
    Task task = parser_task(parser, NULL, NO_STR);
    return add_for_versions(&task, test) || blame_node(parser->err, parser->manifest, test, NO_STR);
}
