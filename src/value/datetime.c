/* The methods, attributes and operators of date, time and datetime. */
#include "value/moment.h"
#include "value/ops.h"

static const Moment *self_of(const Call *call) { return moment_of(call->self); }

static bool moment_replace(Call *call, Value *out) {
    return moment_from_arguments(call, call->self.object->type, self_of(call), out);
}

static bool moment_format(Call *call, Str pattern, Buf *out) {
    buf_strftime(out, self_of(call), pattern);
    return value_check_size(call, out->len, 1);
}

static bool give_formatted(Call *call, Str pattern, Value *out) {
    Buf text = {call->arena};
    return moment_format(call, pattern, &text) && value_give(out, value_str(buf_str(&text)));
}

static bool moment_strftime(Call *call, Value *out) { return give_formatted(call, call->args[0].str, out); }
static bool moment_ctime(Call *call, Value *out) { return give_formatted(call, S("%a %b %e %T %4Y"), out); }

static bool give_iso(Call *call, Value separator, Value timespec, Value *out) {
    static const char *const specs[] = {"auto", "hours", "minutes", "seconds", "milliseconds", "microseconds"};
    TimeSpec spec = SPEC_AUTO;
    while (value_is_set(timespec) && !str_is(timespec.str, specs[spec]))
        if (++spec == COUNT_OF(specs))
            return fail(call->err, "timespec must be auto, hours, minutes, seconds, milliseconds or microseconds");
    Buf text = {call->arena};
    buf_moment_iso(&text, self_of(call), value_is_set(separator) ? separator.str : S("T"), spec);
    return value_give(out, value_str(buf_str(&text)));
}

static bool moment_isoformat(Call *call, Value *out) { return give_iso(call, call->args[0], call->args[1], out); }
static bool time_isoformat(Call *call, Value *out) { return give_iso(call, NONE, call->args[0], out); }

static bool moment_weekday(Call *call, Value *out) {
    return value_give(out, value_int(civil_from_micros(self_of(call)->micros).weekday));
}

static bool moment_isoweekday(Call *call, Value *out) {
    return value_give(out, value_int(iso_week_of(self_of(call)->micros).weekday));
}

static bool moment_toordinal(Call *call, Value *out) {
    return value_give(out, value_int((self_of(call)->micros - FIRST_MICROS) / MICROS_PER_DAY + 1));
}

static bool moment_isocalendar(Call *call, Value *out) {
    static const char *const fields[] = {"year", "week", "weekday", NULL};
    IsoWeek week = iso_week_of(self_of(call)->micros);
    Value items[] = {value_int(week.year), value_int(week.week), value_int(week.weekday)};
    return value_give(out, value_named_tuple(call->arena, "datetime.IsoCalendarDate", fields,
                                             list_of(call->arena, items, COUNT_OF(items))));
}

static Value time_tuple(Arena *arena, int64_t micros, int is_dst) {
    static const char *const fields[] = {"tm_year", "tm_mon",  "tm_mday", "tm_hour",  "tm_min",
                                         "tm_sec",  "tm_wday", "tm_yday", "tm_isdst", NULL};
    Civil civil = civil_from_micros(micros);
    int64_t day = (micros - civil_to_micros((Civil){civil.year, 1, 1})) / MICROS_PER_DAY + 1;
    Value items[] = {value_int(civil.year),    value_int(civil.month),  value_int(civil.day),
                     value_int(civil.hour),    value_int(civil.minute), value_int(civil.second),
                     value_int(civil.weekday), value_int(day),          value_int(is_dst)};
    return value_named_tuple(arena, "time.struct_time", fields, list_of(arena, items, COUNT_OF(items)));
}

static bool moment_timetuple(Call *call, Value *out) {
    const Moment *self = self_of(call);
    int is_dst = self->zone && self->zone->kind != ZONE_FIXED ? self->zone->saving != 0 : -1;
    return value_give(out, time_tuple(call->arena, self->micros, is_dst));
}

static bool datetime_utctimetuple(Call *call, Value *out) {
    return value_give(out, time_tuple(call->arena, moment_instant(self_of(call)), 0));
}

static bool moment_utcoffset(Call *call, Value *out) {
    return value_give(out, zone_offset_value(call->arena, self_of(call)->zone));
}

static bool moment_dst(Call *call, Value *out) {
    return value_give(out, zone_saving_value(call->arena, self_of(call)->zone));
}

static bool moment_tzname(Call *call, Value *out) {
    return value_give(out, zone_label_value(call->arena, self_of(call)->zone));
}

static bool datetime_date(Call *call, Value *out) {
    return value_give(out, moment_new(call->arena, &date_type, self_of(call)->micros, NULL));
}

static bool datetime_time(Call *call, Value *out) {
    return value_give(out, value_time(call->arena, self_of(call)->micros));
}

static bool datetime_timetz(Call *call, Value *out) {
    return value_give(out, moment_new(call->arena, &time_type, self_of(call)->micros, self_of(call)->zone));
}

/* A naive datetime is on the machine's clock. Where that changes, the earlier offset holds unless only the later fits.
 */
static int64_t local_instant(Arena *arena, const Moment *moment) {
    if (moment->zone)
        return moment_instant(moment);
    int before = zone_local(arena, moment->micros - MICROS_PER_DAY)->offset;
    int found = zone_local(arena, moment->micros - before * MICROS_PER_SECOND)->offset;
    bool fits = zone_local(arena, moment->micros - found * MICROS_PER_SECOND)->offset == found;
    return moment->micros - (fits ? found : before) * MICROS_PER_SECOND;
}

static bool datetime_timestamp(Call *call, Value *out) {
    return value_operate(call, OP_DIVIDE, value_int(local_instant(call->arena, self_of(call))),
                         value_int(MICROS_PER_SECOND), out);
}

static bool datetime_astimezone(Call *call, Value *out) {
    const Zone *zone;
    TRY(zone_argument(call, call->args[0], &zone));
    int64_t instant = local_instant(call->arena, self_of(call));
    return datetime_at(call, instant, zone ? zone : zone_local(call->arena, instant), out);
}

#define DAY_METHODS                                                                                                    \
    {"weekday", moment_weekday}, {"isoweekday", moment_isoweekday}, {"isocalendar", moment_isocalendar},               \
        {"toordinal", moment_toordinal}, {"timetuple", moment_timetuple}, {                                            \
        "ctime", moment_ctime                                                                                          \
    }
#define ZONE_METHODS                                                                                                   \
    {"utcoffset", moment_utcoffset}, {"dst", moment_dst}, { "tzname", moment_tzname }

static const Builtin date_methods[] = {
    {"strftime", moment_strftime, {{"format", TYPE_STR}}},
    {"isoformat", moment_isoformat},
    {"replace", moment_replace, {DATE_PARAMS(OPTIONAL)}},
    DAY_METHODS,
    {0},
};

static const Builtin time_methods[] = {
    {"strftime", moment_strftime, {{"format", TYPE_STR}}},
    {"isoformat", time_isoformat, {{"timespec", TYPE_STR, OPTIONAL}}},
    {"replace", moment_replace, {TIME_PARAMS}},
    ZONE_METHODS,
    {0},
};

static const Builtin datetime_methods[] = {
    {"strftime", moment_strftime, {{"format", TYPE_STR}}},
    {"isoformat", moment_isoformat, {{"sep", TYPE_STR, OPTIONAL}, {"timespec", TYPE_STR, OPTIONAL}}},
    {"replace", moment_replace, {DATE_PARAMS(OPTIONAL), TIME_PARAMS}},
    {"astimezone", datetime_astimezone, {{"tz", TYPE_ANY, OPTIONAL}}},
    {"timestamp", datetime_timestamp},
    {"utctimetuple", datetime_utctimetuple},
    {"date", datetime_date},
    {"time", datetime_time},
    {"timetz", datetime_timetz},
    DAY_METHODS,
    ZONE_METHODS,
    {0},
};

static bool moment_attribute(Call *call, Str name, Value *out) {
    const ObjectType *type = call->self.object->type;
    Civil civil = civil_from_micros(self_of(call)->micros);
    bool has_day = type != &time_type, has_time = type != &date_type;
    const struct {
        const char *name;
        bool exists;
        Value value;
    } fields[] = {
        {"year", has_day, value_int(civil.year)},
        {"month", has_day, value_int(civil.month)},
        {"day", has_day, value_int(civil.day)},
        {"hour", has_time, value_int(civil.hour)},
        {"minute", has_time, value_int(civil.minute)},
        {"second", has_time, value_int(civil.second)},
        {"microsecond", has_time, value_int(civil.micro)},
        {"tzinfo", has_time, value_zone(self_of(call)->zone)},
        {"fold", has_time, value_int(0)},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].exists && str_is(name, fields[i].name))
            return value_give(out, fields[i].value);
    return value_give(out, moment_class_attribute(call->arena, type, name));
}

/* A date moves by the whole days of `length`. The zone stays, as the clock moves and not the instant. */
static bool shift(Call *call, const Moment *length, int direction, Value *out) {
    const Moment *self = self_of(call);
    int64_t span = LAST_MICROS - FIRST_MICROS + MICROS_PER_DAY;
    int64_t micros = length->micros > span ? span : length->micros < -span ? -span : length->micros;
    if (self->object.type == &date_type)
        micros -= floor_modulo(micros, MICROS_PER_DAY);
    return moment_checked(call, self->object.type, self->micros + direction * micros, self->zone, out);
}

static bool moment_operate(Call *call, Operator op, Value left, Value right, Value *out) {
    const ObjectType *type = call->self.object->type;
    const Moment *first = value_as(left, type), *second = value_as(right, type);
    const Moment *length = value_as(first ? right : left, &timedelta_type);
    if (length && (op == OP_ADD || (op == OP_SUBTRACT && first)))
        return shift(call, length, op == OP_ADD ? 1 : -1, out);
    if (op != OP_SUBTRACT || !first || !second)
        return true;
    if (!first->zone != !second->zone)
        return fail(call->err, "only one of these datetimes has a time zone; give both one, or neither");
    return value_give(out, value_timedelta(call->arena, moment_instant(first) - moment_instant(second)));
}

static void moment_text(const Object *self, Buf *out) { buf_moment_iso(out, (const Moment *)self, S(" "), SPEC_AUTO); }
static void moment_repr(const Object *self, Buf *out) { buf_moment_repr(out, (const Moment *)self); }

static Value moment_to_data(const Object *self, Arena *arena) {
    Buf text = {arena};
    buf_moment_iso(&text, (const Moment *)self, S("T"), SPEC_AUTO);
    return value_str(buf_str(&text));
}

#define MOMENT_HOOKS                                                                                                   \
    .attribute = moment_attribute, .text = moment_text, .repr = moment_repr, .equals = moment_equals,                  \
    .compare = moment_compare, .hash = moment_hash, .copy = moment_copy, .format = moment_format,                      \
    .to_data = moment_to_data

const ObjectType date_type = {"date", date_methods, MOMENT_HOOKS, .operate = moment_operate};
const ObjectType time_type = {"time", time_methods, MOMENT_HOOKS};
const ObjectType datetime_type = {"datetime", datetime_methods, MOMENT_HOOKS, .operate = moment_operate};
