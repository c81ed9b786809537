/* From parsed nodes to a checked graph. Serial. */
#pragma once
#include "parse/parser.h"

/* Adds a node to the manifest, among the disabled if it is one. Fails when its id is taken. */
MUST_USE bool graph_add(Parser *parser, Node *node);
/* Adds every parsed node and links each to its inputs. */
MUST_USE bool graph_build(Parser *parser);
/* Links one more node. */
MUST_USE bool graph_link_node(Parser *parser, Node *node);
/* Refuses cycles, shared relations and contradictory settings, and warns of likely mistakes. */
MUST_USE bool graph_check(Parser *parser);

/* Adds a unit test, once for each version of its model. Follows the adding of models. */
MUST_USE bool unit_test_add(Parser *parser, Node *test);
/* Fills the `companions` of each node that has any. Follows the linking. */
MUST_USE bool companions_add(Parser *parser);
/* Fills each model's `primary_key` from its constraints or its tests. */
void infer_primary_keys(Parser *parser);
