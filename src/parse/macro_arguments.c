/* The flag validate_macro_args: a macro's described arguments must be those of its definition. */
#include "base/log.h"
#include "parse/definitions.h"
#include "parse/shape.h"

Value arguments_defined(Arena *arena, const Macro *macro) {
    List *arguments = list_new(arena);
    Strs names = macro_parameters(arena, macro);
    EACH (name, names) {
        Dict *argument = dict_of(arena, "name", value_str(*name));
        dict_set(argument, "type", NONE);
        dict_set(argument, "description", value_cstr(""));
        list_push(arguments, value_dict(argument));
    }
    return value_list(arguments);
}

static Str names_of(Arena *arena, List arguments) {
    Strs names = {0};
    EACH (argument, arguments)
        VEC_PUSH(arena, &names, dict_get_str(argument->dict, "name"));
    return str_or(strs_join(arena, names, S(", ")), S("none"));
}

#define TYPE_WORDS "str, string, bool, int, integer, float, any, list, dict, optional, relation, column"

static bool is_known_type(Str type) {
    for (size_t start = 0, end = 0; start < type.len; start = ++end) {
        while (end < type.len && !strchr("[], ", type.ptr[end]))
            end++;
        TRY(end == start || is_listed(TYPE_WORDS, str_slice(type, start, end)));
    }
    return true;
}

bool arguments_check(const Task *task, Str macro, List described, List defined) {
    Str listed = names_of(task->scratch, described), wanted = names_of(task->scratch, defined);
    if (!str_eq(listed, wanted))
        TRY(log_warning(task->err, "InvalidMacroAnnotation", "%.*s gives '%.*s' the arguments %.*s, but it takes %.*s",
                        STR_ARG(task->path), STR_ARG(macro), STR_ARG(listed), STR_ARG(wanted)));
    EACH (argument, described) {
        Str type = dict_get_str(argument->dict, "type");
        if (!is_known_type(type))
            TRY(log_warning(task->err, "InvalidMacroAnnotation",
                            "%.*s gives an argument of '%.*s' the type %.*s; types are made of " TYPE_WORDS,
                            STR_ARG(task->path), STR_ARG(macro), STR_ARG(type)));
    }
    return true;
}
