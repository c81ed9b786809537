/* Calling macros and call blocks. */
#include "base/suggest.h"
#include "jinja/eval/activity.h"
#include "jinja/eval/frame.h"
#include "jinja/syntax/source.h"

enum { STACKED_SLOTS = 512 };

static bool is_accepted(const Variable *special) { return special && special->is_read; }

static Value *slot_of(Frame *frame, const Variable *variable) { return &frame->locals.slots[variable->slot]; }

static const Value *given_argument(const Function *function, Args args, size_t index) {
    if (index < args.len)
        return &args.items[index];
    return args.named ? dict_find(args.named, value_str(function->parameters.items[index].variable->name.text)) : NULL;
}

static size_t parameter_index(const Function *function, Str name) {
    for (size_t i = 0; i < function->parameters.len; i++)
        if (str_eq(function->parameters.items[i].variable->name.text, name))
            return i;
    return NOT_FOUND;
}

static bool refuse_keyword(const Call *call, const Function *function, Str name) {
    if (parameter_index(function, name) != NOT_FOUND)
        return fail(call->err, "macro '%.*s' was given '%.*s' twice, by position and by name", STR_ARG(function->name),
                    STR_ARG(name));
    Strs names = {0};
    EACH (parameter, function->parameters)
        VEC_PUSH(call->arena, &names, parameter->variable->name.text);
    return fail(call->err, "macro '%.*s' takes no keyword argument '%.*s'%.*s", STR_ARG(function->name), STR_ARG(name),
                STR_ARG(suggestion(call->arena, name, names)));
}

static bool bind_extra_keywords(Frame *frame, Args args) {
    const Function *function = frame->locals.function;
    Dict *kwargs = is_accepted(function->kwargs) ? dict_new(frame->call->arena) : NULL;
    if (kwargs)
        *slot_of(frame, function->kwargs) = value_dict(kwargs);
    if (is_accepted(function->caller))
        slot_assign(slot_of(frame, function->caller), dict_get(args.named, "caller"));
    for (size_t i = 0; args.named && i < args.named->len; i++) {
        const Entry *entry = &args.named->items[i];
        size_t index = parameter_index(function, entry->key.str);
        if ((index != NOT_FOUND && index >= args.len) ||
            (is_accepted(function->caller) && str_is(entry->key.str, "caller")))
            continue;
        if (!kwargs)
            return refuse_keyword(frame->call, function, entry->key.str);
        dict_put(kwargs, entry->key, entry->value);
    }
    return true;
}

static bool bind_extra_positionals(Frame *frame, Args args) {
    const Function *function = frame->locals.function;
    size_t count = function->parameters.len, extra = args.len > count ? args.len - count : 0;
    if (is_accepted(function->varargs))
        *slot_of(frame, function->varargs) =
            value_tuple(list_of(frame->call->arena, extra ? args.items + count : NULL, extra));
    else if (extra)
        return fail(frame->call->err, "macro '%.*s' takes at most %zu argument%s, but was given %zu",
                    STR_ARG(function->name), count, count == 1 ? "" : "s", args.len);
    return true;
}

static bool bind_arguments(Frame *frame, Args args) {
    const Function *function = frame->locals.function;
    TRY(bind_extra_keywords(frame, args) && bind_extra_positionals(frame, args));
    for (size_t i = 0; i < function->parameters.len; i++) {
        const Value *given = given_argument(function, args, i);
        slot_assign(slot_of(frame, function->parameters.items[i].variable), given ? *given : UNDEFINED);
    }
    for (size_t i = args.len; i < function->parameters.len; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        Value fallback;
        if (parameter->fallback && !given_argument(function, args, i)) {
            TRY(evaluate(frame, parameter->fallback, &fallback));
            slot_assign(slot_of(frame, parameter->variable), fallback);
        }
    }
    return true;
}

static void trace_failure(const Frame *frame) {
    const Source *source = &frame->locals.template->source;
    Error *err = frame->call->err;
    if (source->is_hidden)
        return;
    if (!frame->failed_at || frame->locals.outer || (err->kind == ERROR_DATABASE && !frame->locals.function->name.len))
        return;
    Str name = frame->locals.function->name;
    int line = source_place(source, (size_t)(frame->failed_at - source->text.ptr)).line;
    if (name.len)
        error_trace(err, "in macro %.*s (%.*s:%d)", STR_ARG(name), STR_ARG(source->path), line);
    else if (err->trace[0])
        error_trace(err, "called from %.*s:%d", STR_ARG(source->path), line);
}

void frame_end(const Frame *frame) {
    if (frame->locals.is_alive)
        *frame->locals.is_alive = false;
}

bool function_run(Call *call, Locals locals, Args args, NativeOutput *native, Str *out) {
    const Function *function = locals.function;
    size_t count = (size_t)function->slot_count + (locals.outer ? 0 : (size_t)locals.template->global_count);
    Value stacked[count < STACKED_SLOTS ? count + 1 : 1];
    memset(stacked, 0, sizeof stacked);
    locals.slots = count < STACKED_SLOTS ? stacked : NEW_ARRAY(call->arena, Value, count);
    if (!locals.outer)
        locals.globals = locals.slots + function->slot_count;

    Activity activity;
    TRY(activity_enter(&activity, call->arena, str_or(function->name, locals.template->source.path), call->err));
    Buf text = activity_borrow_output();
    Frame frame = {locals, call, &text, native};
    bool ok = activity_check(call->err) && bind_arguments(&frame, args) && execute(&frame, function->first);
    if (!ok)
        trace_failure(&frame);
    if (activity.owner == &activity) {
        *out = buf_str(&text);
    } else {
        *out = ok ? str_copy(call->arena, buf_str(&text)) : NO_STR;
        activity_return_output(text);
    }
    activity_leave(&activity);
    frame_end(&frame);
    return ok;
}

/* A macro from the host, which has no `outer`, or a function written inside a running frame. */
typedef struct Callable {
    Object object;
    const Template *template;
    const Function *function;
    void *owner;
    const Locals *outer;
    const bool *outer_is_alive;
} Callable;

/* return() passes through a call block, to the macro that ran it. */
static bool closure_call(Call *call, Args args, Value *out) {
    const Callable *closure = (const Callable *)call->self.object;
    if (!*closure->outer_is_alive)
        return fail(call->err, "'%.*s' was kept after the macro or template that holds it had finished",
                    STR_ARG(closure->function->name));
    const Locals *outer = closure->outer;
    Locals locals = {closure->template, closure->function, NULL, outer->globals, outer, outer->lenient};
    *out = value_cstr("");
    return function_run(call, locals, args, NULL, &out->str);
}

static bool macro_call(Call *call, Args args, Value *out) {
    const Callable *macro = (const Callable *)call->self.object;
    Render *render = call->render;
    if (render->on_macro && !render->depth)
        render->on_macro(render, macro->owner);
    Str text = NO_STR;
    render->depth++;
    bool ok = function_run(call, (Locals){macro->template, macro->function}, args, NULL, &text);
    render->depth--;
    *out = render->returning ? render->returned : value_str(text);
    ok |= render->returning;
    render->returning = false;
    return ok;
}

static bool callable_attribute(Call *call, Str name, Value *out) {
    const Function *function = ((const Callable *)call->self.object)->function;
    if (str_is(name, "name"))
        *out = value_str(function->name);
    if (str_is(name, "arguments"))
        *out = value_tuple(value_of_strs(call->arena, function_parameters(call->arena, function)).list);
    return true;
}

static bool macro_get_name(Call *call, Value *out) { return callable_attribute(call, S("name"), out); }

static bool macro_get_macro(Call *call, Value *out) { return value_give(out, call->self); }

static const Builtin macro_methods[] = {{"get_name", macro_get_name}, {"get_macro", macro_get_macro}, {0}};

static void callable_repr(const Object *self, Buf *out) {
    buf_format(out, "<Macro '%.*s'>", STR_ARG(((const Callable *)self)->function->name));
}

static bool macro_equals(const Object *self, Value other) {
    const Callable *twin = value_as(other, self->type);
    return twin && twin->function == ((const Callable *)self)->function;
}

static const ObjectType closure_type = {
    .name = "Macro", .attribute = callable_attribute, .call = closure_call, .repr = callable_repr};
static const ObjectType macro_type = {.name = "Macro",
                                      .methods = macro_methods,
                                      .is_handle = true,
                                      .equals = macro_equals,
                                      .attribute = callable_attribute,
                                      .call = macro_call,
                                      .repr = callable_repr};

Value closure_new(Frame *frame, const Function *function) {
    Arena *arena = frame->call->arena;
    if (!frame->locals.is_alive) {
        frame->locals.is_alive = NEW(arena, bool);
        *frame->locals.is_alive = true;
    }
    Callable *closure = NEW(arena, Callable);
    *closure =
        (Callable){{&closure_type}, frame->locals.template, function, NULL, &frame->locals, frame->locals.is_alive};
    return value_object(&closure->object);
}

Value macro_value(Arena *arena, const Macro *macro, void *owner) {
    Callable *callable = NEW(arena, Callable);
    *callable = (Callable){{&macro_type}, &macro->template, &macro->template.main, owner};
    return value_object(&callable->object);
}

bool jinja_return(Render *render, Value value) {
    if (!render->depth)
        return fail_as(render->err, ERROR_COMPILATION, "return() works only inside a macro");
    render->returning = true;
    render->returned = value;
    return false;
}
