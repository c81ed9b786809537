#include "adapter/engines/server_settings.h"

bool output_check_endpoint(Arena *arena, Output *output, Error *err) {
    static const char *const texts[] = {"host", "user", "password", "token", "database", "schema"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Value value = dict_get(output->settings, texts[i]);
        if (value_is_set(value))
            dict_set(output->settings, texts[i], value_str(value_text(arena, value)));
    }
    int64_t port = dict_get_int(output->settings, "port", 0);
    return (port > 0 && port <= UINT16_MAX) ||
           output_refuse(output, err, "'port' must be a number from 1 to %d", UINT16_MAX);
}

bool output_check_two_part_names(const Output *output, Error *err) {
    Str database = dict_get_str(output->settings, "database");
    return !database.len || str_eq(database, dict_get_str(output->settings, "schema")) ||
           output_refuse(output, err,
                         "in %s a database is the same thing as a schema; remove 'database' and set 'schema'",
                         output->dialect->title);
}

bool output_check_flag(Output *output, const char *name, bool fallback, Error *err) {
    Str text = dict_get_str(output->settings, name);
    bool is_off = str_eq_nocase(text, S("false")) || str_is(text, "0");
    if (text.len && !is_off && !str_eq_nocase(text, S("true")) && !str_is(text, "1"))
        return output_refuse(output, err, "'%s' must be true or false", name);
    bool is_blank = text.ptr && !text.len;
    dict_set(output->settings, name,
             value_bool(is_blank ? fallback : !is_off && dict_get_bool(output->settings, name, fallback)));
    return true;
}

bool output_check_method(Arena *arena, const Output *output, const SignInMethod *methods, Error *err) {
    Str chosen = dict_get_str(output->settings, "method");
    Strs known = {0};
    for (; methods->name; methods++) {
        if (str_is(chosen, methods->name))
            return output_require(output, methods->required, err);
        VEC_PUSH(arena, &known, str_of(methods->name));
    }
    return output_refuse(output, err, "drip cannot sign in by method '%.*s'; it can be %s", STR_ARG(chosen),
                         strs_join(arena, known, S(", ")).ptr);
}
