/* dbt_project.yml, of the root project and of each installed package. */
#pragma once
#include "context/context.h"

/* Renders the root's settings again, now that `target` is known, and its selectors.yml. */
MUST_USE bool project_render(Runtime *runtime, Error *err);
/* Adds the installed packages to the manifest, and works out every package's vars. */
MUST_USE bool project_load_packages(Runtime *runtime, Error *err);
/* The folders under a key such as "model-paths". */
Strs project_folders(Arena *arena, const Package *package, const char *key);
