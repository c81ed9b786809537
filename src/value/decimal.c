/* decimal.Decimal under Python's default context: 28 digits, halves rounded to even. */
#include "value/arithmetic.h"

enum { PRECISION = 28 };

static Digits digits_in(const Object *decimal) { return ((const Exact *)decimal)->digits; }

bool value_is_decimal(Value value) { return value_as(value, &decimal_type); }

bool decimal_parse(Arena *arena, Str text, Value *out) {
    Digits digits;
    return digits_parse(arena, text, &digits) && value_give(out, exact_new(arena, &decimal_type, digits));
}

static bool give_rounded(Call *call, Digits digits, Value *out) {
    if (digits_magnitude(digits) > 999999 || digits.exponent < -999999)
        return fail(call->err, "this result is beyond the range of a Decimal");
    return value_give(out, exact_new(call->arena, &decimal_type, digits_limit(call->arena, digits, PRECISION)));
}

/* The number as a count of units of ten to the `exponent`. */
static bool to_units(Call *call, Digits digits, int64_t exponent, Value *out) {
    digits.exponent -= exponent;
    return integer_from_digits(call->arena, digits, out) ||
           fail(call->err, "this calculation would need more than %d digits", MAX_INTEGER_DIGITS);
}

/* Operates on whole units: those of `a` at `a_exponent` and those of `b` at `b_exponent`. */
static bool operate_on_units(Call *call, Operator op, Digits a, int64_t a_exponent, Digits b, int64_t b_exponent,
                             Digits *out) {
    Value left, right, result;
    TRY(to_units(call, a, a_exponent, &left) && to_units(call, b, b_exponent, &right));
    TRY(integer_operate(call, op, left, right, &result));
    *out = digits_of(result, NEW(call->arena, DigitsRoom));
    return true;
}

static Digits magnitude_of(Digits digits) { return (Digits){digits.text, digits.exponent}; }

static bool divide(Call *call, Digits a, Digits b, Digits *out) {
    int64_t ideal = a.exponent - b.exponent, shift = (int64_t)b.text.len - (int64_t)a.text.len + PRECISION + 1;
    shift = shift < 0 || digits_is_zero(a) ? 0 : shift;
    Digits dividend = magnitude_of(a), divisor = magnitude_of(b), remainder;
    TRY(operate_on_units(call, OP_FLOOR_DIVIDE, dividend, a.exponent - shift, divisor, b.exponent, out));
    TRY(operate_on_units(call, OP_MODULO, dividend, a.exponent - shift, divisor, b.exponent, &remainder));
    out->exponent = ideal - shift;
    if (digits_is_zero(remainder)) {
        *out = digits_trim(*out, ideal);
    } else { /* one more digit keeps an inexact quotient from looking like a tie */
        out->text = str_concat(call->arena, out->text, S("1"));
        out->exponent--;
    }
    out->negative = a.negative != b.negative;
    return true;
}

static bool whole_power(Call *call, Digits base, Digits exponent, Digits *out) {
    Value times;
    TRY(to_units(call, magnitude_of(exponent), 0, &times));
    if (times.type != TYPE_INT || times.integer > INT32_MAX)
        return fail(call->err, "this power is too large for a Decimal");
    TRY(operate_on_units(call, OP_POWER, base, base.exponent, magnitude_of(exponent), 0, out));
    out->exponent = digits_is_zero(base) ? 0 : base.exponent * times.integer;
    if (!exponent.negative)
        return true;
    if (digits_is_zero(base))
        return fail(call->err, "division by zero: zero has no negative power");
    return divide(call, (Digits){S("1")}, *out, out);
}

static bool compute(Call *call, Operator op, Digits a, Digits b, Digits *out) {
    int64_t finer = a.exponent < b.exponent ? a.exponent : b.exponent;
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        TRY(operate_on_units(call, op, a, finer, b, finer, out));
        out->exponent = finer;
        return true;
    case OP_MULTIPLY:
        TRY(operate_on_units(call, op, a, a.exponent, b, b.exponent, out));
        *out = (Digits){out->text, a.exponent + b.exponent, a.negative != b.negative};
        return true;
    case OP_DIVIDE:
        return divide(call, a, b, out);
    case OP_POWER:
        return whole_power(call, a, b, out);
    default: /* unlike an integer's, a decimal's quotient is cut towards zero */
        TRY(operate_on_units(call, op, magnitude_of(a), finer, magnitude_of(b), finer, out));
        *out =
            op == OP_MODULO ? (Digits){out->text, finer, a.negative} : (Digits){out->text, 0, a.negative != b.negative};
        return true;
    }
}

/* Infinities, NaN and fractional powers have no exact result, and are computed as floats. */
static bool compute_as_floats(Call *call, Operator op, Digits a, Digits b, Value *out) {
    Value result;
    TRY(number_operate(call, op, value_float(digits_to_double(a)), value_float(digits_to_double(b)), &result));
    return decimal_parse(call->arena, value_repr(call->arena, result), out);
}

bool decimal_operate(Call *call, Operator op, Value left, Value right, Value *out) {
    DigitsRoom left_room, right_room;
    Digits a = digits_of(left, &left_room), b = digits_of(right, &right_room), result;
    if (a.kind || b.kind || (op == OP_POWER && !digits_is_zero(b) && digits_trim(b, 0).exponent < 0))
        return compute_as_floats(call, op, a, b, out);
    return compute(call, op, a, b, &result) && give_rounded(call, result, out);
}

static bool decimal_quantize(Call *call, Value *out) {
    if (!value_is_decimal(call->args[0]) && !value_is_integer(call->args[0]))
        return fail(call->err, "quantize() needs a Decimal or an integer, not %s", value_type_name(call->args[0]));
    DigitsRoom room;
    return number_round(call, call->self, -digits_of(call->args[0], &room).exponent, out);
}

static bool decimal_to_integral(Call *call, Value *out) {
    if (digits_in(call->self.object).exponent >= 0)
        return value_give(out, call->self);
    return number_round(call, call->self, 0, out);
}

static bool decimal_normalize(Call *call, Value *out) {
    Digits digits = digits_trim(digits_limit(call->arena, digits_in(call->self.object), PRECISION), INT64_MAX);
    digits.exponent = digits_is_zero(digits) ? 0 : digits.exponent;
    return give_rounded(call, digits, out);
}

static bool decimal_copy_abs(Call *call, Value *out) {
    return value_give(out, number_absolute(call->arena, call->self));
}

static bool decimal_is_nan(Call *call, Value *out) {
    return value_give(out, value_bool(digits_in(call->self.object).kind == DIGITS_NAN));
}

static bool decimal_is_infinite(Call *call, Value *out) {
    return value_give(out, value_bool(digits_in(call->self.object).kind == DIGITS_INFINITE));
}

static bool decimal_is_finite(Call *call, Value *out) {
    return value_give(out, value_bool(digits_in(call->self.object).kind == DIGITS_FINITE));
}

static bool decimal_is_zero(Call *call, Value *out) { return value_give(out, value_bool(!value_truthy(call->self))); }

static bool decimal_as_tuple(Call *call, Value *out) {
    static const char *const fields[] = {"sign", "digits", "exponent", NULL};
    Digits digits = digits_in(call->self.object);
    List *figures = list_new(call->arena);
    Str text = digits.kind == DIGITS_FINITE ? digits.text : digits.kind == DIGITS_NAN ? S("") : S("0");
    for (size_t i = 0; i < text.len; i++)
        list_push(figures, value_int(text.ptr[i] - '0'));
    Value special = value_cstr(digits.kind == DIGITS_NAN ? "n" : "F");
    Value parts[] = {value_int(digits.negative), value_tuple(figures),
                     digits.kind == DIGITS_FINITE ? value_int(digits.exponent) : special};
    List *items = list_of(call->arena, parts, COUNT_OF(parts));
    return value_give(out, value_named_tuple(call->arena, "DecimalTuple", fields, items));
}

static const Builtin decimal_methods[] = {
    {"as_tuple", decimal_as_tuple},
    {"quantize", decimal_quantize, {{"exp"}}},
    {"to_integral", decimal_to_integral},
    {"to_integral_value", decimal_to_integral},
    {"normalize", decimal_normalize},
    {"copy_abs", decimal_copy_abs},
    {"is_nan", decimal_is_nan},
    {"is_infinite", decimal_is_infinite},
    {"is_finite", decimal_is_finite},
    {"is_zero", decimal_is_zero},
    {0},
};

static void decimal_text(const Object *self, Buf *out) {
    buf_repeat(out, '-', digits_in(self).negative);
    buf_digits_general(out, digits_in(self), 'E');
}

static void decimal_repr(const Object *self, Buf *out) {
    buf_add(out, S("Decimal('"));
    decimal_text(self, out);
    buf_add(out, S("')"));
}

static Value decimal_to_data(const Object *self, Arena *arena) {
    (void)arena;
    return value_float(digits_to_double(digits_in(self)));
}

const ObjectType decimal_type = {.name = "Decimal",
                                 .methods = decimal_methods,
                                 .truthy = exact_truthy,
                                 .text = decimal_text,
                                 .repr = decimal_repr,
                                 .copy = exact_copy,
                                 .to_data = decimal_to_data};
