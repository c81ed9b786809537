/* What may follow `is`. */
#include "jinja/eval/access.h"
#include "jinja/eval/marks.h"
#include "jinja/filters/filters.h"
#include "value/number.h"
#include "value/ops.h"
#include "value/unicode.h"

static bool answer(Value *out, bool holds) { return value_give(out, value_bool(holds)); }

static const ObjectType *object_type(const Call *call) {
    static const ObjectType no_object;
    return call->self.type == TYPE_OBJECT ? call->self.object->type : &no_object;
}

static bool test_defined(Call *call, Value *out) { return answer(out, call->self.type != TYPE_UNDEFINED); }
static bool test_undefined(Call *call, Value *out) { return answer(out, call->self.type == TYPE_UNDEFINED); }
static bool test_none(Call *call, Value *out) { return answer(out, call->self.type == TYPE_NONE); }
static bool test_boolean(Call *call, Value *out) { return answer(out, call->self.type == TYPE_BOOL); }
static bool test_true(Call *call, Value *out) {
    return answer(out, call->self.type == TYPE_BOOL && call->self.boolean);
}
static bool test_false(Call *call, Value *out) {
    return answer(out, call->self.type == TYPE_BOOL && !call->self.boolean);
}
static bool test_integer(Call *call, Value *out) { return answer(out, value_is_integer(call->self)); }
static bool test_float(Call *call, Value *out) { return answer(out, call->self.type == TYPE_FLOAT); }
static bool test_number(Call *call, Value *out) { return answer(out, value_is_number(call->self)); }
static bool test_string(Call *call, Value *out) { return answer(out, call->self.type == TYPE_STR); }
static bool test_escaped(Call *call, Value *out) { return answer(out, call->self.marks & MARK_ESCAPED); }
static bool test_lower(Call *call, Value *out) { return answer(out, unicode_islower(subject_text(call))); }
static bool test_upper(Call *call, Value *out) { return answer(out, unicode_isupper(subject_text(call))); }
static bool test_filter(Call *call, Value *out) { return answer(out, filter_find(subject_text(call))); }
static bool test_test(Call *call, Value *out) { return answer(out, test_find(subject_text(call))); }

static bool test_iterable(Call *call, Value *out) {
    return answer(out, call->self.type == TYPE_UNDEFINED || value_is_iterable(call->self));
}

static bool test_mapping(Call *call, Value *out) {
    return answer(out, call->self.type == TYPE_DICT || object_type(call)->is_mapping);
}

static bool test_callable(Call *call, Value *out) {
    return answer(out, call->self.type == TYPE_UNDEFINED || object_type(call)->call);
}

/* Whatever has a length and can be indexed. */
static bool test_sequence(Call *call, Value *out) {
    ValueType type = call->self.type;
    return answer(out, type == TYPE_UNDEFINED || type == TYPE_STR || type == TYPE_DICT ||
                           value_is_sequence(call->self) || (object_type(call)->length && object_type(call)->item));
}

static bool test_sameas(Call *call, Value *out) { return answer(out, value_identical(call->self, call->args[0])); }

static bool leaves_remainder(Call *call, Value divisor, int64_t expected, Value *out) {
    Value remainder;
    TRY(require_defined(call->err, call->self) && value_operate(call, OP_MODULO, call->self, divisor, &remainder));
    return answer(out, value_equal(remainder, value_int(expected)));
}

static bool test_odd(Call *call, Value *out) { return leaves_remainder(call, value_int(2), 1, out); }
static bool test_even(Call *call, Value *out) { return leaves_remainder(call, value_int(2), 0, out); }
static bool test_divisibleby(Call *call, Value *out) { return leaves_remainder(call, call->args[0], 0, out); }

static bool compares(Call *call, Comparison comparison, Value *out) {
    bool holds;
    return compare_values(call, comparison, call->self, call->args[0], &holds) && answer(out, holds);
}

static bool test_eq(Call *call, Value *out) { return compares(call, COMPARE_EQUAL, out); }
static bool test_ne(Call *call, Value *out) { return compares(call, COMPARE_NOT_EQUAL, out); }
static bool test_lt(Call *call, Value *out) { return compares(call, COMPARE_LESS, out); }
static bool test_le(Call *call, Value *out) { return compares(call, COMPARE_AT_MOST, out); }
static bool test_gt(Call *call, Value *out) { return compares(call, COMPARE_GREATER, out); }
static bool test_ge(Call *call, Value *out) { return compares(call, COMPARE_AT_LEAST, out); }
static bool test_in(Call *call, Value *out) { return compares(call, COMPARE_IN, out); }

const Builtin test_builtins[] = {
    {"none", test_none},
    {"defined", test_defined},
    {"string", test_string},
    {"mapping", test_mapping},
    {"iterable", test_iterable},
    {"undefined", test_undefined},
    {"sequence", test_sequence},
    {"callable", test_callable},
    {"boolean", test_boolean},
    {"true", test_true},
    {"false", test_false},
    {"number", test_number},
    {"integer", test_integer},
    {"float", test_float},
    {"escaped", test_escaped},
    {"lower", test_lower},
    {"upper", test_upper},
    {"filter", test_filter},
    {"test", test_test},
    {"odd", test_odd},
    {"even", test_even},
    {"divisibleby", test_divisibleby, {{"num"}}},
    {"sameas", test_sameas, {{"other"}}},
    {"in", test_in, {{"seq"}}},
    {"==", test_eq, {{"other"}}},
    {"eq", test_eq, {{"other"}}},
    {"equalto", test_eq, {{"other"}}},
    {"!=", test_ne, {{"other"}}},
    {"ne", test_ne, {{"other"}}},
    {"<", test_lt, {{"other"}}},
    {"lt", test_lt, {{"other"}}},
    {"lessthan", test_lt, {{"other"}}},
    {"<=", test_le, {{"other"}}},
    {"le", test_le, {{"other"}}},
    {">", test_gt, {{"other"}}},
    {"gt", test_gt, {{"other"}}},
    {"greaterthan", test_gt, {{"other"}}},
    {">=", test_ge, {{"other"}}},
    {"ge", test_ge, {{"other"}}},
    {0},
};
