/* Checks that the rows of several server engines share. */
#pragma once
#include "adapter/output.h"

/* Checks the port, and makes text of names and passwords that YAML read as numbers. */
MUST_USE bool output_check_endpoint(Arena *arena, Output *output, Error *err);
/* Makes a real boolean of the setting, which env_var gives as text, where "false" would count as true. */
MUST_USE bool output_check_flag(Output *output, const char *name, bool fallback, Error *err);

typedef struct SignInMethod {
    const char *name;
    const char *required[3];
} SignInMethod;
/* Fails unless `method` is one of these, which end with an empty row, and has the settings that it needs. */
MUST_USE bool output_check_method(Arena *arena, const Output *output, const SignInMethod *methods, Error *err);

/* With no database level, a `database` may only repeat the schema. */
MUST_USE bool output_check_two_part_names(const Output *output, Error *err);
