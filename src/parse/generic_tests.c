/* The tests listed in properties files. Their names, aliases and ids are dbt's to the letter. */
#include "base/digest.h"
#include "context/macros.h"
#include "parse/definitions.h"
#include "parse/files.h"
#include "parse/nodes.h"
#include "parse/properties.h"
#include "parse/yaml_files.h"
#include <ctype.h>

enum { LONGEST_PLAIN_ALIAS = 63, ALIAS_PREFIX_LENGTH = 30, ID_HASH_LENGTH = 10 };

typedef struct Test {
    const Subject *subject;
    Str namespace, macro; /* "dbt_utils" or NO_STR, and "equality" */
    Dict *arguments, *config;
    Value description;
    Str name, short_name;
} Test;

static Value take(Dict *dict, const char *key) {
    Value value = dict_get(dict, key);
    if (value.type != TYPE_UNDEFINED)
        dict_remove(dict, value_cstr(key));
    return value;
}

/* A test is `name`, `name: {arguments}` or `{test_name: name, arguments}`. */
static bool read_spelling(const Task *task, Value written, Test *test) {
    Value name = written, arguments = NONE;
    if (written.type == TYPE_DICT && value_is_set(dict_get(written.dict, "test_name"))) {
        arguments = value_dict(dict_copy(task->scratch, written.dict));
        name = take(arguments.dict, "test_name");
    } else if (written.type == TYPE_DICT && written.dict->len == 1) {
        name = written.dict->items[0].key;
        arguments = written.dict->items[0].value;
    }
    if (name.type != TYPE_STR || (value_is_set(arguments) && arguments.type != TYPE_DICT))
        return refuse(task, "A test is a name, or a name with its settings indented under it, but here is %.*s",
                      STR_ARG(value_repr(task->scratch, written)));
    if (!str_cut(name.str, S("."), &test->namespace, &test->macro)) {
        test->macro = name.str;
        test->namespace = NO_STR;
    }
    test->arguments = dict_merged(task->arena, arguments.type == TYPE_DICT ? arguments.dict : NULL, NULL);
    return true;
}

static bool add_config(const Task *task, Test *test, Value key, Value value) {
    if (value.type == TYPE_STR)
        TRY(yaml_render(task_context(task, MODE_SETTINGS, NULL), task->arena, value, NULL, &value));
    if (value_is_set(value))
        dict_put(test->config, key, value);
    return true;
}

/* These may stand beside the arguments as well as under `config`. Their order shows in the test's code. */
static bool read_config(const Task *task, Test *test) {
    static const char *const keys[] = {"severity", "tags",     "enabled",   "where",          "limit",
                                       "warn_if",  "error_if", "fail_calc", "store_failures", "store_failures_as",
                                       "meta",     "database", "schema",    "alias"};
    test->config = dict_new(task->arena);
    if (!test->arguments->len)
        return true;
    Dict *written;
    TRY(property_config(task, test->arguments, &written));
    take(test->arguments, "config");
    Dict *rest = dict_merged(task->scratch, written, NULL);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Value beside = take(test->arguments, keys[i]), under = take(rest, keys[i]);
        if (value_truthy(beside) && under.type != TYPE_UNDEFINED)
            return refuse(task, "The test %.*s sets `%s` twice; keep the one under `config`", STR_ARG(test->macro),
                          keys[i]);
        TRY(add_config(task, test, value_cstr(keys[i]), value_is_set(under) ? under : beside));
    }
    EACH (entry, *rest)
        TRY(add_config(task, test, entry->key, entry->value));
    return true;
}

static Str model_argument(Arena *arena, const Subject *subject) {
    Buf text = {arena};
    Ref ref = subject->ref;
    buf_cstr(&text, subject->is_source ? "{{ get_where_subquery(source('" : "{{ get_where_subquery(ref('");
    if (subject->is_source)
        buf_format(&text, "%.*s', '", STR_ARG(ref.package));
    buf_add(&text, ref.name);
    if (value_is_set(ref.version)) {
        buf_cstr(&text, "', version='");
        buf_value_text(&text, ref.version);
    }
    buf_cstr(&text, "')) }}");
    return buf_str(&text);
}

static bool read_arguments(const Task *task, Test *test, Str column) {
    Dict *arguments = test->arguments;
    bool is_bare = !arguments->len;
    if (is_bare)
        TRY(read_config(task, test));
    if (column.ptr)
        dict_set(arguments, "column_name", value_str(column));
    if (!is_bare) {
        if (parser_flag(task->parser, "require_generic_test_arguments_property", true)) {
            Value nested = take(arguments, "arguments");
            if (nested.type == TYPE_DICT)
                dict_update(arguments, nested.dict);
        }
        if (dict_has(arguments, "model"))
            return refuse(task, "The test %.*s sets `model`, which is always what it is listed under",
                          STR_ARG(test->macro));
        TRY(read_config(task, test));
        test->description = take(arguments, "description");
        Value name = take(arguments, "name");
        test->name = test->short_name = value_is_set(name) ? value_text(task->arena, name) : NO_STR;
    }
    dict_set(arguments, "model", value_str(str_copy(task->arena, model_argument(task->scratch, test->subject))));
    return true;
}

static void add_name_part(Buf *name, Value value, size_t *count) {
    Str text = value_text(name->arena, value);
    buf_add(name, (*count)++ ? S("__") : S(""));
    bool after_other = false;
    for (size_t i = 0; i < text.len; i++) {
        bool is_kept = isalnum((unsigned char)text.ptr[i]) || text.ptr[i] == '_';
        if (is_kept || !after_other)
            buf_char(name, is_kept ? text.ptr[i] : '_');
        after_other = !is_kept;
    }
}

static void invent_name(const Task *task, Test *test) {
    Buf name = {task->scratch};
    if (test->namespace.ptr)
        buf_format(&name, "%.*s_", STR_ARG(test->namespace));
    buf_add(&name, test->subject->is_source ? S("source_") : S(""));
    buf_add(&name, test->macro);
    buf_char(&name, '_');
    buf_add(&name, test->subject->name);
    size_t prefix_length = name.len < ALIAS_PREFIX_LENGTH ? name.len : ALIAS_PREFIX_LENGTH, count = 0;
    buf_char(&name, '_');
    Dict arguments = sorted_entries(task->scratch, test->arguments);
    EACH (argument, arguments) {
        Value value = argument->value;
        if (value.type == TYPE_DICT)
            EACH (entry, *value.dict)
                add_name_part(&name, entry->value, &count);
        else if (value_is_sequence(value))
            EACH (item, *value.list)
                add_name_part(&name, *item, &count);
        else if (!str_is(argument->key.str, "model"))
            add_name_part(&name, value, &count);
    }
    test->name = test->short_name = str_copy(task->arena, buf_str(&name));
    if (name.len <= LONGEST_PLAIN_ALIAS)
        return;
    test->short_name =
        str_format(task->arena, "%.*s_%s", (int)prefix_length, name.ptr, md5_hex(task->scratch, test->name).ptr);
    if (!value_is_set(dict_get(test->config, "alias")))
        dict_set(test->config, "alias", value_str(test->short_name));
}

/* Python's repr, with keys in order and every leaf as text. */
static void buf_hashed_form(Buf *out, Value value) {
    if (value.type == TYPE_DICT) {
        Dict sorted = sorted_entries(out->arena, value.dict);
        buf_char(out, '{');
        EACH (entry, sorted) {
            buf_add(out, entry == sorted.items ? S("") : S(", "));
            buf_value_repr(out, value.dict->items[entry->hash].key);
            buf_add(out, S(": "));
            buf_hashed_form(out, entry->value);
        }
        buf_char(out, '}');
    } else if (value.type == TYPE_LIST) {
        buf_char(out, '[');
        EACH (item, *value.list) {
            buf_add(out, item == value.list->items ? S("") : S(", "));
            buf_hashed_form(out, *item);
        }
        buf_char(out, ']');
    } else {
        buf_value_repr(out, value_str(value_text(out->arena, value)));
    }
}

static Str hashed_id(const Task *task, const Node *node) {
    Buf text = {task->scratch};
    buf_add(&text, node->name);
    buf_hashed_form(&text, value_dict(node->test_metadata));
    Str hash = md5_hex(task->scratch, buf_str(&text));
    return strs_join(task->arena, (Strs){(Str[]){node->unique_id, str_skip(hash, hash.len - ID_HASH_LENGTH)}, 2},
                     S("."));
}

static Str code_of(const Task *task, const Test *test, Str macro_name) {
    Buf code = {task->scratch};
    buf_cstr(&code, "{{ ");
    buf_add(&code, macro_name);
    buf_cstr(&code, "(**_dbt_generic_test_kwargs) }}");
    EACH (entry, *test->config) {
        buf_cstr(&code, entry == test->config->items ? "{{ config(" : ",");
        buf_value_text(&code, entry->key);
        buf_char(&code, '=');
        if (entry->value.type == TYPE_STR)
            buf_format(&code, "\"%s\"", str_replace(task->scratch, entry->value.str, S("\""), S("\\\"")).ptr);
        else
            buf_value_repr(&code, entry->value);
    }
    buf_add(&code, test->config->len ? S(") }}") : S(""));
    return str_copy(task->arena, buf_str(&code));
}

static Node *test_node(const Task *task, const Property *property, const Test *test, Str column) {
    Arena *arena = task->arena;
    const Subject *subject = test->subject;
    File file = {.path = property->file->path, .relative = path_after_first(property->file->path)};
    Node *node = node_new(task, NODE_TEST, &file, test->name);
    node->path = str_concat(arena, test->short_name, S(".sql"));
    node->test_metadata = dict_of(arena, "name", value_str(test->macro));
    dict_set(node->test_metadata, "kwargs", value_dict(test->arguments));
    dict_set(node->test_metadata, "namespace", value_str_or_none(test->namespace));
    node->unique_id = hashed_id(task, node);
    Str key[] = {str_of(section_name(property->section)), property->name};
    node_set_field(task, node, "column_name", value_str_or_none(column));
    node_set_field(task, node, "file_key_name", value_str(strs_join(arena, (Strs){key, 2}, S("."))));
    node_set_field(task, node, "attached_node", value_str_or_none(subject->node ? subject->node->unique_id : NO_STR));
    return node;
}

static bool find_inputs(const Task *task, const Test *test, Draft *draft) {
    Node *node = draft->node;
    Str bare_name = str_concat(task->scratch, S("test_"), test->macro), name = bare_name;
    if (test->namespace.ptr)
        name = str_format(task->scratch, "%.*s.%s", STR_ARG(test->namespace), bare_name.ptr);
    node->raw_code = code_of(task, test, name);
    Context *context = task_context(task, MODE_NAMING, NULL);
    /* dbt lists the macro of the bare name first. Rendering adds the one that is called, if that is another. */
    MacroDef *listed = macro_listed_for(context, bare_name), *macro = macro_find(context, name);
    if (listed)
        VEC_PUSH(task->arena, &node->macros, listed);
    /* The commonest two have no inputs but their subject, so rendering them would find nothing. */
    if (!macro || macro != listed || !macro->package->is_builtin ||
        !(str_is(test->macro, "unique") || str_is(test->macro, "not_null")))
        return draft_render(task, draft);
    VEC_PUSH(task->arena, test->subject->is_source ? &node->sources : &node->refs, test->subject->ref);
    return true;
}

static bool define_test(const Task *task, Property *property, const Subject *subject, Value written, Str column,
                        Strs column_tags) {
    Test test = {subject};
    TRY(read_spelling(task, written, &test));
    TRY(read_arguments(task, &test, column));
    if (!test.name.ptr)
        invent_name(task, &test);
    Node *node = test_node(task, property, &test, column);
    strs_add_new(task->arena, &node->tags, value_of_strs(task->scratch, subject->tags));
    strs_add_new(task->arena, &node->tags, value_of_strs(task->scratch, column_tags));
    strs_add_new(task->arena, &node->tags, dict_get(test.config, "tags"));
    strs_sort(node->tags);
    Draft draft = {node, task->project, list_new(task->scratch)};
    if (test.config->len)
        list_push(draft.config_calls, value_dict(test.config));
    if (!find_inputs(task, &test, &draft) || !draft_configure(task, &draft, NULL)) {
        forget_place_in(task->err, node->original_file_path);
        return blame_node(task->err, task->parser->manifest, node, NO_STR);
    }
    if (subject->node)
        node_set_field(task, node, "group", value_str_or_none(node_group(subject->node)));
    VEC_PUSH(task->arena, &property->nodes, node);
    return description_set(task, node, test.description);
}

static bool tests_of(const Task *task, const Dict *owner, List *out) {
    Value older = dict_get(owner, "tests"), newer = dict_get(owner, "data_tests");
    if (value_truthy(older) && value_truthy(newer))
        return refuse(task, "`tests` is the older name of `data_tests`; list the tests under one of them");
    Value tests = value_truthy(older) ? older : newer;
    *out = tests.type == TYPE_LIST ? *tests.list : (List){0};
    return tests.type == TYPE_LIST || !value_truthy(tests) ||
           refuse_key(task->err, value_truthy(older) ? "tests" : "data_tests",
                      "Tests must be a list, each starting with `- `");
}

static bool define_tests_of_column(const Task *task, Property *property, const Subject *subject, const Dict *column) {
    List tests;
    TRY(tests_of(task, column, &tests));
    if (!tests.len)
        return true;
    Str name = value_text(task->arena, dict_get(column, "name"));
    if (dict_get_bool(column, "quote", subject->quotes_columns))
        name = dialect_quote(task->arena, task->parser->runtime->output->dialect, name);
    EACH (test, tests)
        TRY(define_test(task, property, subject, *test, name, tags_of(task->scratch, column)));
    return true;
}

bool generic_tests_define(const Task *task, Property *property, const Subject *subject, List columns,
                          const Dict *owner) {
    EACH (column, columns)
        if (!define_tests_of_column(task, property, subject, column->dict))
            return blame_key(task->err, dict_get_str(column->dict, "name"));
    List tests;
    TRY(tests_of(task, owner, &tests));
    EACH (test, tests)
        TRY(define_test(task, property, subject, *test, NO_STR, (Strs){0}));
    return true;
}
