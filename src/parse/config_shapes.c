#include "parse/config.h"
#include "value/json.h"

/* A hook is SQL, a mapping, or a mapping as JSON text, which is what before_begin() and its kin give. */
static Value expand_hook(Arena *arena, Value written) {
    if (written.type == TYPE_DICT)
        return written;
    Str text = str_trim(value_text(arena, written));
    Value parsed;
    Error ignored;
    bool may_be_json = str_starts_with(text, S("{")) && str_starts_with(str_trim(str_skip(text, 1)), S("\""));
    if (may_be_json && json_parse(arena, text, NO_STR, &parsed, &ignored))
        return parsed;
    return value_dict(dict_of(arena, "sql", written));
}

static Value only_with_build_after(Arena *arena, Value written) {
    (void)arena;
    return written.type == TYPE_DICT && dict_get_dict(written.dict, "build_after") ? written : NONE;
}

static const Rule hook_shape[] = {
    {"sql", FORM_TEXT, .required = true},
    {"transaction", FORM_BOOL, DEFAULT_BOOL(true)},
    {"index", FORM_INT},
    {0},
};

const Rule docs_shape[] = {{"show", FORM_BOOL, DEFAULT_BOOL(true)}, {"node_color", FORM_TEXT}, {0}};

const Rule quoting_shape[] = {
    {"database", FORM_BOOL}, {"schema", FORM_BOOL}, {"identifier", FORM_BOOL}, {"column", FORM_BOOL}, {0}};

// clang-format off
#define CONSTRAINT_RULES                                                                                              \
    {"type", FORM_TEXT, .required = true, .choices = "check, not_null, unique, primary_key, foreign_key, custom"},     \
    {"name", FORM_TEXT, .takes_constants = true},                                                                      \
    {"expression", FORM_TEXT, .takes_constants = true},                                                                \
    {"warn_unenforced", FORM_BOOL, DEFAULT_BOOL(true)},                                                                \
    {"warn_unsupported", FORM_BOOL, DEFAULT_BOOL(true)},                                                               \
    {"to", FORM_TEXT},                                                                                                 \
    {"to_columns", FORM_TEXTS}
// clang-format on

const Rule column_constraint_shape[] = {CONSTRAINT_RULES, {0}};
const Rule model_constraint_shape[] = {CONSTRAINT_RULES, {"columns", FORM_TEXTS}, {0}};

static const Rule contract_shape[] = {
    {"enforced", FORM_BOOL, DEFAULT_BOOL(false)},
    {"alias_types", FORM_BOOL, DEFAULT_BOOL(true)},
    {0},
};

#define PERIODS "minute, hour, day"
static const Rule age_shape[] = {{"count", FORM_INT}, {"period", FORM_TEXT, .choices = PERIODS}, {0}};

const Rule freshness_shape[] = {
    {"warn_after", FORM_MAPPING, .inner = age_shape, .nullable = true},
    {"error_after", FORM_MAPPING, .inner = age_shape, .nullable = true},
    {"filter", FORM_TEXT},
    {0},
};

static const Rule build_after_shape[] = {
    {"count", FORM_INT},
    {"period", FORM_TEXT, .choices = PERIODS},
    {"updates_on", FORM_TEXT, DEFAULT_TEXT("any"), .choices = "all, any"},
    {0},
};
static const Rule model_freshness_shape[] = {{"build_after", FORM_MAPPING, .inner = build_after_shape}, {0}};

static const Rule meta_column_names_shape[] = {
    {"dbt_valid_to", FORM_TEXT},   {"dbt_valid_from", FORM_TEXT}, {"dbt_scd_id", FORM_TEXT},
    {"dbt_updated_at", FORM_TEXT}, {"dbt_is_deleted", FORM_TEXT}, {0},
};

// clang-format off
#define ENABLED {"enabled", FORM_BOOL, DEFAULT_BOOL(true)}
#define TAGS {"tags", FORM_TEXTS, .merge = MERGE_APPEND}
#define META {"meta", FORM_MAPPING, .merge = MERGE_UPDATE}
#define GROUP {"group", FORM_TEXT}

#define BUILT_NODE_RULES(materialization)                                                                             \
    ENABLED,                                                                                                           \
    {"alias", FORM_TEXT},                                                                                              \
    {"schema", FORM_TEXT},                                                                                             \
    {"database", FORM_TEXT},                                                                                           \
    TAGS,                                                                                                              \
    META,                                                                                                              \
    GROUP,                                                                                                             \
    {"materialized", FORM_TEXT, DEFAULT_TEXT(materialization)},                                                        \
    {"incremental_strategy", FORM_TEXT},                                                                               \
    {"batch_size"},                                                                                                    \
    {"lookback", DEFAULT_INT(1), .nullable = true},                                                                    \
    {"begin"},                                                                                                         \
    {"persist_docs", FORM_MAPPING},                                                                                    \
    {"post-hook", FORM_LIST, .inner = hook_shape, .expand = expand_hook, .merge = MERGE_APPEND},                       \
    {"pre-hook", FORM_LIST, .inner = hook_shape, .expand = expand_hook, .merge = MERGE_APPEND},                        \
    {"quoting", FORM_MAPPING, .merge = MERGE_UPDATE},                                                                  \
    {"column_types", FORM_MAPPING, .merge = MERGE_UPDATE},                                                             \
    {"full_refresh", FORM_BOOL},                                                                                       \
    {"unique_key"},                                                                                                    \
    {"on_schema_change", FORM_TEXT, DEFAULT_TEXT("ignore"), .nullable = true},                                         \
    {"on_configuration_change", FORM_TEXT, DEFAULT_TEXT("apply"), .choices = "apply, continue, fail"},                 \
    {"grants", FORM_MAPPING, .merge = MERGE_GRANTS},                                                                   \
    {"packages", FORM_TEXTS, .merge = MERGE_APPEND},                                                                   \
    {"docs", FORM_MAPPING, .inner = docs_shape, .merge = MERGE_UPDATE},                                                \
    {"contract", FORM_MAPPING, .inner = contract_shape, .merge = MERGE_UPDATE},                                        \
    {"event_time"},                                                                                                    \
    {"concurrent_batches"}
// clang-format on

static const Rule plain_config[] = {BUILT_NODE_RULES("view"), KEEP_OTHER_KEYS};

static const Rule model_config[] = {
    BUILT_NODE_RULES("view"),
    {"access", FORM_TEXT, DEFAULT_TEXT("protected"), .choices = "private, protected, public"},
    {"freshness", FORM_MAPPING, DEFAULT_NONE, .inner = model_freshness_shape, .expand = only_with_build_after},
    KEEP_OTHER_KEYS,
};

static const Rule seed_config[] = {
    BUILT_NODE_RULES("seed"),
    {"delimiter", FORM_TEXT, DEFAULT_TEXT(",")},
    {"quote_columns", FORM_BOOL},
    KEEP_OTHER_KEYS,
};

static const Rule snapshot_config[] = {
    BUILT_NODE_RULES("snapshot"),
    {"strategy", FORM_TEXT},
    {"target_schema", FORM_TEXT},
    {"target_database", FORM_TEXT},
    {"updated_at", FORM_TEXT},
    {"check_cols"},
    {"snapshot_meta_column_names", FORM_MAPPING, .inner = meta_column_names_shape},
    {"dbt_valid_to_current", FORM_TEXT},
    KEEP_OTHER_KEYS,
};

static const Rule function_config[] = {
    BUILT_NODE_RULES("function"),
    {"type", FORM_TEXT, DEFAULT_TEXT("scalar"), .choices = "scalar, aggregate, table"},
    {"volatility", FORM_TEXT, .choices = "deterministic, stable, non-deterministic"},
    {"runtime_version", FORM_TEXT},
    {"entry_point", FORM_TEXT},
    KEEP_OTHER_KEYS,
};

static const Rule test_config[] = {
    ENABLED,
    {"alias", FORM_TEXT},
    {"schema", FORM_TEXT, DEFAULT_TEXT("dbt_test__audit"), .nullable = true},
    {"database", FORM_TEXT},
    TAGS,
    META,
    GROUP,
    {"materialized", FORM_TEXT, DEFAULT_TEXT("test"), .choices = "test"},
    {"severity", FORM_TEXT, DEFAULT_TEXT("ERROR"), .choices = "warn, error", .any_case = true},
    {"store_failures", FORM_BOOL},
    {"store_failures_as", FORM_TEXT},
    {"where", FORM_TEXT},
    {"limit", FORM_INT},
    {"fail_calc", FORM_TEXT, DEFAULT_TEXT("count(*)")},
    {"warn_if", FORM_TEXT, DEFAULT_TEXT("!= 0")},
    {"error_if", FORM_TEXT, DEFAULT_TEXT("!= 0")},
    KEEP_OTHER_KEYS,
};

static const Rule source_config[] = {
    ENABLED,
    {"event_time"},
    {"freshness", FORM_MAPPING, .inner = freshness_shape, .nullable = true},
    {"loaded_at_field", FORM_TEXT},
    {"loaded_at_query", FORM_TEXT},
    META,
    {"tags", FORM_TEXTS},
    KEEP_OTHER_KEYS,
};

static const Rule unit_test_config[] = {TAGS, META, ENABLED, KEEP_OTHER_KEYS};
static const Rule exposure_config[] = {ENABLED, {"tags", FORM_TEXTS}, {"meta", FORM_MAPPING}, KEEP_OTHER_KEYS};
static const Rule semantic_config[] = {ENABLED, GROUP, META, KEEP_OTHER_KEYS};
static const Rule group_config[] = {META, KEEP_OTHER_KEYS};

static const Rule cache_shape[] = {{"enabled", FORM_BOOL, DEFAULT_BOOL(false)}, {0}};
static const Rule saved_query_config[] = {
    ENABLED,
    GROUP,
    META,
    {"export_as", FORM_TEXT, .choices = "table, view"},
    {"schema", FORM_TEXT},
    {"cache", FORM_MAPPING, .inner = cache_shape},
    KEEP_OTHER_KEYS,
};

const Rule *config_shape(NodeKind kind) {
    static const Rule *const shapes[] = {
        [NODE_MODEL] = model_config,
        [NODE_SEED] = seed_config,
        [NODE_SNAPSHOT] = snapshot_config,
        [NODE_TEST] = test_config,
        [NODE_ANALYSIS] = plain_config,
        [NODE_OPERATION] = plain_config,
        [NODE_SQL_OPERATION] = plain_config,
        [NODE_FUNCTION] = function_config,
        [NODE_SOURCE] = source_config,
        [NODE_UNIT_TEST] = unit_test_config,
        [NODE_EXPOSURE] = exposure_config,
        [NODE_METRIC] = semantic_config,
        [NODE_SEMANTIC_MODEL] = semantic_config,
        [NODE_SAVED_QUERY] = saved_query_config,
        [NODE_GROUP] = group_config,
    };
    return shapes[kind];
}
