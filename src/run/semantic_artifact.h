/* semantic_manifest.json, from which MetricFlow answers queries. */
#pragma once
#include "manifest/manifest.h"

/* Shares the nodes' fields. */
Dict *semantic_artifact_new(Arena *arena, const Manifest *manifest);
