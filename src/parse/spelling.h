/* Keys that mean nothing where they stand. Most are typing mistakes, by which a test or a setting would be lost. */
#pragma once
#include "parse/parser.h"

/* Of a properties file and its entries. Refuses where dbt does, and warns of likely mistakes in the root project. */
MUST_USE bool check_keys_of_file(const Task *task, const File *file, const Dict *document);
/* Warns of each model's and snapshot's config keys that lie close to a setting of incremental models. */
MUST_USE bool check_config_keys(Parser *parser);
