/* modules.pytz. The zones' own behaviour is in value/. */
#include "base/suggest.h"
#include "jinja/modules/module.h"
#include "value/zone.h"

enum { MINUTES_PER_DAY = 24 * 60 };

static bool pytz_timezone(Call *call, Value *out) {
    Str name = call->args[0].str;
    const Zone *zone = zone_named(name);
    if (zone)
        return value_give(out, value_zone(zone));
    Strs known = zone_names(call->arena);
    Str advice = known.len ? suggestion(call->arena, name, known) : S("; install the system's tzdata package");
    return fail(call->err, "there is no time zone named '%.*s'%.*s", STR_ARG(name), STR_ARG(advice));
}

static bool pytz_fixed_offset(Call *call, Value *out) {
    int64_t minutes = call->args[0].integer;
    if (minutes <= -MINUTES_PER_DAY || minutes >= MINUTES_PER_DAY)
        return fail(call->err, "FixedOffset() needs a number of minutes that is less than a day");
    Zone *zone = NEW(call->arena, Zone);
    *zone = (Zone){{&zone_type}, ZONE_PYTZ_FIXED, (int)minutes * 60};
    return value_give(out, value_zone(minutes ? zone : &zone_pytz_utc));
}

static const Builtin functions[] = {
    {"timezone", pytz_timezone, {{"zone", TYPE_STR}}},
    {"FixedOffset", pytz_fixed_offset, {{"offset", TYPE_INT}}},
    {0},
};

static Value pytz_member(Arena *arena, Str name) {
    if (str_is(name, "utc") || str_is(name, "UTC"))
        return value_zone(&zone_pytz_utc);
    /* The system does not say which names are the common ones, so all count. */
    if (str_starts_with(name, S("all_timezones")) || str_starts_with(name, S("common_timezones")))
        return value_of_strs(arena, zone_names(arena));
    return UNDEFINED;
}

const Module pytz_module = {{&module_type}, "pytz", functions, pytz_member};
