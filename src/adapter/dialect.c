#include "adapter/dialect.h"
#include "base/clock.h"

static const Dialect *const dialects[] = {
#define X(type) &dialect_##type,
#include "adapter/engines/list.h"
#undef X
};

const Dialect *dialect_find(Str type) {
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (str_is(type, dialects[i]->type))
            return dialects[i];
    return NULL;
}

Strs dialect_types(Arena *arena) {
    Strs types = {0};
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        VEC_PUSH(arena, &types, str_of(dialects[i]->type));
    strs_sort(types);
    return types;
}

static Str quoted(Arena *arena, const Dialect *dialect, Str text, char quote) {
    Buf out = {arena};
    buf_sql_quoted(&out, dialect->syntax, text, quote);
    return buf_str(&out);
}

Str dialect_quote(Arena *arena, const Dialect *dialect, Str text) {
    return quoted(arena, dialect, text, dialect->quote);
}
Str dialect_literal(Arena *arena, const Dialect *dialect, Str text) { return quoted(arena, dialect, text, '\''); }

Str dialect_instant(Arena *arena, const Dialect *dialect, int64_t micros) {
    Civil at = civil_from_micros(micros);
    Buf text = {arena};
    buf_format(&text, "%04d-%02d-%02d %02d:%02d:%02d", at.year, at.month, at.day, at.hour, at.minute, at.second);
    if (at.micro)
        buf_format(&text, ".%06d", at.micro);
    return str_replace(arena, str_or(str_of(dialect->instant_literal), S("'%s+00:00'")), S("%s"), buf_str(&text));
}
