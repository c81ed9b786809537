#include "jinja/eval/access.h"
#include "jinja/eval/marks.h"
#include "jinja/methods.h"
#include "value/ops.h"
#include "value/unicode.h"

enum { LONGEST_QUOTED_EXPRESSION = 200 };

bool require_defined(Error *err, Value value) {
    if (value.type != TYPE_UNDEFINED)
        return true;
    if (!value.str.len)
        return fail_as(err, ERROR_COMPILATION, "this uses a value that is undefined; test for it with 'is defined'");
    return fail_as(err, ERROR_COMPILATION, "'%.*s' is undefined; check its spelling, or test for it with 'is defined'",
                   STR_ARG(unicode_slice(value.str, 0, LONGEST_QUOTED_EXPRESSION)));
}

static bool access_undefined(Call *call, Value owner, Value *out) {
    *out = owner;
    return owner.marks & MARK_LENIENT || require_defined(call->err, owner);
}

static bool stored_field(Call *call, Value owner, Str name, Value *out) {
    *out = UNDEFINED;
    if (owner.type == TYPE_OBJECT && owner.object->type->attribute) {
        call->self = owner;
        return owner.object->type->attribute(call, name, out);
    }
    if (owner.marks & MARK_GROUP && (str_is(name, "grouper") || str_is(name, "list")))
        *out = owner.list->items[str_is(name, "list")];
    if (owner.marks & MARK_MEMBER && str_is(name, "value"))
        *out = value_str(owner.str);
    return true;
}

bool access_field(Call *call, Value owner, Str name, Value *out) {
    if (owner.type == TYPE_UNDEFINED)
        return access_undefined(call, owner, out);
    const Builtin *method = method_find(owner, name);
    if (!method)
        return stored_field(call, owner, name, out);
    *out = value_builtin(call->arena, method, owner);
    return true;
}

bool access_data(Call *call, Value owner, Str name, Value *out) {
    if (owner.type == TYPE_DICT) {
        *out = dict_lookup(owner.dict, name);
        return true;
    }
    if (owner.type == TYPE_UNDEFINED)
        return access_undefined(call, owner, out);
    TRY(stored_field(call, owner, name, out));
    return out->type != TYPE_UNDEFINED || owner.type != TYPE_OBJECT || value_item(call, owner, value_str(name), out);
}

bool access_attribute(Call *call, Value owner, Str name, Value *out) {
    const Builtin *method = method_find(owner, name);
    if (!method)
        return access_data(call, owner, name, out);
    *out = value_builtin(call->arena, method, owner);
    return true;
}

bool access_item(Call *call, Value owner, Value key, Value *out) {
    if (owner.type == TYPE_UNDEFINED)
        return access_undefined(call, owner, out);
    TRY(value_item(call, owner, key, out));
    return out->type != TYPE_UNDEFINED || key.type != TYPE_STR || access_field(call, owner, key.str, out);
}

bool compare_values(Call *call, Comparison comparison, Value left, Value right, bool *out) {
    if (comparison == COMPARE_EQUAL || comparison == COMPARE_NOT_EQUAL) {
        *out = value_equal(left, right) == (comparison == COMPARE_EQUAL);
        return true;
    }
    if (comparison == COMPARE_IN || comparison == COMPARE_NOT_IN) {
        TRY(value_contains(call, right, left, out));
        *out = *out == (comparison == COMPARE_IN);
        return true;
    }
    int order;
    TRY(require_defined(call->err, left) && require_defined(call->err, right) &&
        value_compare(call, left, right, &order));
    bool wants_less = comparison == COMPARE_LESS || comparison == COMPARE_AT_MOST;
    bool wants_equal = comparison == COMPARE_AT_MOST || comparison == COMPARE_AT_LEAST;
    *out = order != ORDER_UNRELATED && (order == 0 ? wants_equal : (order < 0) == wants_less);
    return true;
}

bool apply_builtin(const Call *from, const Builtin *builtin, Value subject, Args args, Value *out) {
    Call call = {from->arena, from->err, from->render, subject};
    *out = UNDEFINED;
    return builtin_call(builtin, &call, args, out);
}

Value jinja_enum_member(Str text) { return (Value){TYPE_STR, MARK_MEMBER, .str = text}; }

bool jinja_attribute(Render *render, Value value, Str name, Value *out) {
    Call call = {render->arena, render->err, render};
    return access_attribute(&call, value, name, out);
}

bool jinja_call(Render *render, Value callable, Args args, Value *out) {
    Call call = {render->arena, render->err, render, callable};
    *out = UNDEFINED;
    if (callable.type == TYPE_UNDEFINED)
        return access_undefined(&call, callable, out);
    if (callable.type != TYPE_OBJECT || !callable.object->type->call)
        return fail_as(render->err, ERROR_COMPILATION, "a value of type '%s' cannot be called",
                       value_type_name(callable));
    return callable.object->type->call(&call, args, out);
}
