#include "engine/bigquery/metadata.h"
#include "engine/bigquery/rest.h"
#include "engine/bigquery/rows.h"
#include "engine/sql_scan.h"
#include "value/json.h"

typedef struct Question {
    Link *link;
    Arena *arena;
    RowSink *sink;
    TableName name;
    SqlScanner rest; /* of the statement, after the name */
} Question;

static Buf url_of(const Link *link, Arena *arena, TableName name) {
    Buf url = rest_project_url(link, arena, name.project);
    if (name.dataset.len)
        rest_add_path(&url, "datasets", name.dataset);
    if (name.table.len)
        rest_add_path(&url, "tables", name.table);
    return url;
}

static bool get_if_present(Link *link, Arena *arena, Str url, const Dict **out, Error *err) {
    Answer answer;
    bool ok = rest_call(link, arena, (HttpRequest){.url = url}, &answer, err);
    *out = ok ? answer.json : NULL;
    return ok || (answer.reply.status == HTTP_NOT_FOUND && answer.json);
}

bool metadata_resource(Link *link, Arena *arena, TableName name, const Dict **out, Error *err) {
    Buf url = url_of(link, arena, name);
    return get_if_present(link, arena, buf_str(&url), out, err);
}

static void add_text_fields(const Question *question, Str names) {
    Strs each = str_split(question->arena, names, S(" "));
    EACH (name, each)
        sink_add_field(question->sink, *name, S("STRING"));
}

static bool list_each(const Question *question, const char *collection, void (*add)(const Question *, const Dict *),
                      Error *err) {
    Str token = NO_STR;
    do {
        Buf url = url_of(question->link, question->arena, question->name);
        buf_format(&url, "/%s?maxResults=1000%s", collection, question->name.dataset.len ? "" : "&all=true");
        if (token.len)
            http_add_parameter(&url, S("pageToken"), token);
        const Dict *page;
        TRY(get_if_present(question->link, question->arena, buf_str(&url), &page, err));
        const List *items = dict_get_list(page, collection);
        for (size_t i = 0; items && i < items->len; i++)
            if (items->items[i].type == TYPE_DICT)
                add(question, items->items[i].dict);
        token = dict_get_str(page, "nextPageToken");
    } while (token.len);
    return true;
}

static void add_dataset(const Question *question, const Dict *dataset) {
    Value name = value_str(dict_get_str(dict_get_dict(dataset, "datasetReference"), "datasetId"));
    sink_add_row(question->sink, question->arena, &name);
}

static bool show_datasets(Question *question, Error *err) {
    add_text_fields(question, S("name"));
    return list_each(question, "datasets", add_dataset, err);
}

static void add_table(const Question *question, const Dict *table) {
    Str type = dict_get_str(table, "type");
    Value cells[] = {value_str(question->name.project),
                     value_str(dict_get_str(dict_get_dict(table, "tableReference"), "tableId")),
                     value_str(question->name.dataset), value_str(str_lower(question->arena, type))};
    sink_add_row(question->sink, question->arena, cells);
}

static bool show_tables(Question *question, Error *err) {
    add_text_fields(question, S("project name dataset type"));
    return list_each(question, "tables", add_table, err);
}

static bool describe(Question *question, Error *err) {
    const Dict *table;
    TRY(metadata_resource(question->link, question->arena, question->name, &table, err));
    add_text_fields(question, S("name type"));
    const List *fields = rows_fields(question->arena, dict_get_dict(table, "schema"));
    EACH (field, *fields) {
        Value cells[] = {value_str(dict_get_str(field->dict, "name")),
                         value_str(rows_field_type(question->arena, field->dict))};
        sink_add_row(question->sink, question->arena, cells);
    }
    return true;
}

static bool show_resource(Question *question, Error *err) {
    const Dict *resource;
    TRY(metadata_resource(question->link, question->arena, question->name, &resource, err));
    add_text_fields(question, S("resource"));
    if (resource)
        sink_add_row(question->sink, question->arena,
                     (Value[]){value_str(json_text(question->arena, value_dict((Dict *)resource)))});
    return true;
}

static bool patch_resource(Question *question, Error *err) {
    SqlScanner *rest = &question->rest;
    size_t start = rest->at, end = start;
    for (SqlToken token; (token = sql_next(rest)).kind != SQL_END;)
        end = sql_is_sign(token, '}') ? rest->at : end;
    Buf url = url_of(question->link, question->arena, question->name);
    HttpRequest request = {"PATCH", buf_str(&url), .body = str_slice(rest->sql, start, end)};
    Str version = dict_get_str(http_json(question->arena, request.body), "etag");
    if (version.len)
        http_add_header(question->arena, &request.headers, "If-Match", version);
    Answer answer;
    return rest_call(question->link, question->arena, request, &answer, err);
}

typedef struct Form {
    const char *verb, *noun;
    size_t name_parts;
    bool (*answer)(Question *question, Error *err);
} Form;

static const Form forms[] = {
    {"show", "datasets", 1, show_datasets},  {"show", "tables", 2, show_tables},
    {"show", "table", 3, show_resource},     {"describe", NULL, 3, describe},
    {"patch", "table", 3, patch_resource},   {"show", "dataset", 2, show_resource},
    {"patch", "dataset", 2, patch_resource},
};

/* Moves the scanner past the opening words; NULL for GoogleSQL. */
static const Form *read_form(SqlScanner *scanner) {
    SqlToken verb = sql_next(scanner);
    SqlScanner ahead = *scanner;
    SqlToken noun = sql_next(&ahead);
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (sql_is_word(verb, form->verb) && (!form->noun || sql_is_word(noun, form->noun))) {
            *scanner = form->noun ? ahead : *scanner;
            return form;
        }
    }
    return NULL;
}

static bool read_name(SqlScanner *scanner, size_t count, TableName *out) {
    Str *parts[] = {&out->project, &out->dataset, &out->table};
    for (size_t i = 0; i < count; i++) {
        TRY(!i || sql_is_sign(sql_next(scanner), '.'));
        SqlToken token = sql_next(scanner);
        TRY(token.kind == SQL_QUOTED_NAME && token.text.len > 2);
        *parts[i] = str_slice(token.text, 1, token.text.len - 1);
    }
    return true;
}

bool metadata_is_asked_by(Str sql) { return read_form(&(SqlScanner){sql, &bigquery_syntax}) != NULL; }

bool metadata_run(Link *link, Statement *statement, Error *err) {
    Question question = {link, statement->scratch, &statement->sink, .rest = {statement->sql, &bigquery_syntax}};
    const Form *form = read_form(&question.rest);
    if (!read_name(&question.rest, form->name_parts, &question.name))
        return fail(err, "'%s' takes a name of %zu parts, each in backticks", form->verb, form->name_parts);
    return form->answer(&question, err);
}
