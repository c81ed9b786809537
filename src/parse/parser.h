/* What the steps of parse_manifest share. Steps alternate: work on all cores that touches only its own item, then a
 * short serial step that joins the results in file order, so that the outcome never depends on timing. */
#pragma once
#include "context/context.h"
#include "parse/blame.h"
#include <pthread.h>

typedef struct ConfigLevel ConfigLevel;
typedef struct Property Property;
typedef VEC(Property *) Properties;

typedef enum NamePart { NAME_DATABASE, NAME_SCHEMA, NAME_ALIAS, NAME_PART_COUNT } NamePart;
typedef struct Namer {
    MacroDef *macro;
    bool is_custom;
    Map answers; /* of the built-in macro, by the configured name */
} Namer;

/* A package, with what only parsing needs of it. */
typedef struct Project {
    Package *package;
    ConfigLevel *configs[NODE_GROUP + 1];
    Namer namers[NAME_PART_COUNT];
    Map fixtures; /* name to File */
} Project;

/* A node with code of its own, between its first render and its final config. */
typedef struct Draft {
    Node *node;
    Project *project;
    List *config_calls;
    bool is_enabled;    /* before any properties file has its say */
    Property *property; /* what describes it, or NULL */
    Dict *version;      /* its entry in the property's `versions` */
} Draft;
typedef VEC(Draft *) Drafts;

typedef enum FileRole {
    FILE_MACROS,
    FILE_GENERIC_TESTS,
    FILE_DOCS,
    FILE_MODEL,
    FILE_SNAPSHOTS,
    FILE_ANALYSIS,
    FILE_TEST,
    FILE_SEED,
    FILE_FUNCTION,
    FILE_FIXTURE,
    FILE_PROPERTIES,
} FileRole;

typedef struct File {
    Project *project;
    FileRole role;
    Str path;     /* "models/marts/orders.sql" */
    Str relative; /* "marts/orders.sql" */
    Str text, checksum;
    /* What it holds. */
    MacroDefs macros;
    List *docs;
    Drafts drafts;
    Properties properties;
} File;
typedef VEC(File *) Files;

typedef enum Section {
    SECTION_MODELS,
    SECTION_SEEDS,
    SECTION_SNAPSHOTS,
    SECTION_ANALYSES,
    SECTION_FUNCTIONS,
    SECTION_DATA_TESTS,
    SECTION_MACROS,
    SECTION_SOURCES,
    SECTION_EXPOSURES,
    SECTION_GROUPS,
    SECTION_METRICS,
    SECTION_SEMANTIC_MODELS,
    SECTION_SAVED_QUERIES,
    SECTION_UNIT_TESTS,
} Section;

/* One entry of a properties file. YAML aliases share values, so `data` is never changed. */
struct Property {
    File *file;
    Section section;
    Str name;
    Dict *data, *unrendered;
    Drafts described;
    const Property *override; /* of a source, from another package */
    Nodes nodes;              /* those that it defines: tests, sources, an exposure... */
};

typedef struct Parser {
    Runtime *runtime;
    Manifest *manifest;
    Arena *arena;
    Error *err;
    VEC(Project *) projects; /* the root first */
    Files files;
    Drafts drafts;
    Properties properties;
    Dict *default_configs[NODE_GROUP + 1];
    Manifest *shelf; /* the disabled nodes, to be found by name */
    pthread_mutex_t lock;
} Parser;

/* The work on one item. */
typedef struct Task {
    Parser *parser;
    Project *project;
    Arena *arena;   /* lasts as long as the manifest */
    Arena *scratch; /* freed after the item */
    Error *err;
    Str path; /* of the file that errors name */
} Task;

/* Runs `work` on each of a vector of pointers, on all cores. The failure reported is that of the earliest item. */
#define FOR_ALL(parser, vec, work) parser_for_all(parser, (void *const *)(vec).items, (vec).len, work)
MUST_USE bool parser_for_all(Parser *parser, void *const *items, size_t count, bool (*work)(Task *task, void *item));
/* For work in a serial step. */
Task parser_task(Parser *parser, Project *project, Str path);
/* A behaviour flag, from the command line or the project's `flags:`. */
bool parser_flag(const Parser *parser, const char *name, bool fallback);
/* A context for the task's package, in its scratch arena. */
Context *task_context(const Task *task, Mode mode, Node *node);
#define refuse(task, ...) fail_as((task)->err, ERROR_PARSING, __VA_ARGS__)
