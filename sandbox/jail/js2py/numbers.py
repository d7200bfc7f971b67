"""Numbers and Math. js2py leaves these to Python, which rounds, parses and fails differently."""

import math
import re
import string
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal

from sandbox.jail.js2py.library import Value, base, define, function, runtime, text_of
from sandbox.jail.js2py.patterns import SPACE

_DECIMAL = r"[+-]?(?:Infinity|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
_LEADING_NUMBER = re.compile(rf"[{SPACE}]*({_DECIMAL})")
_WHOLE_NUMBER = re.compile(
    rf"[{SPACE}]*+(?:({_DECIMAL})|((?i:0x[0-9a-f]+|0o[0-7]+|0b[01]+)))?[{SPACE}]*"
)
_DIGITS = string.digits + string.ascii_lowercase
_EXACT = Context(prec=500, rounding=ROUND_HALF_UP)

_MATH: dict[str, Callable[..., float]] = {
    "round": lambda x: math.floor(x + 0.5),
    **{
        name: getattr(math, name)
        for name in """
            acos asin atan cbrt ceil cos cosh exp floor log log10 log2 pow sin sinh sqrt tan tanh
            trunc
        """.split()  # noqa: SIM905
    },
}


def _string_to_number(text: Value) -> Value:
    if not (found := _WHOLE_NUMBER.fullmatch(text.value)):
        return base.NaN
    return base.Js(int(found[2], 0) if found[2] else float(found[1] or 0))


def _parse_float(_: Value, text: Value) -> float:
    found = _LEADING_NUMBER.match(text_of(text))
    return float(found[1]) if found else math.nan


def _remainder(left: Value, right: Value) -> Value:
    """js2py's own changes the value of a shared small integer when `left` is negative."""
    a, b = left.to_number().value, right.to_number().value
    return base.Js(math.fmod(a, b)) if b and math.isfinite(a) else base.NaN


def _math_function(name: str) -> Value:
    def call(_: Value, first: Value, second: Value) -> float:
        x: float = first.to_number().value
        try:
            return _MATH[name](x, second.to_number().value) if name == "pow" else _MATH[name](x)
        except OverflowError:
            return x if math.isinf(x) else math.inf
        except ValueError:
            return math.nan if x else math.inf if name == "pow" else -math.inf

    return function(call)


def _extreme(pick: Callable[..., float], default: float) -> Value:
    def call(_: Value, *values: Value) -> float:
        numbers = [value.to_number().value for value in values]
        return math.nan if any(map(math.isnan, numbers)) else pick(numbers, default=default)

    return function(call)


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def _count(value: Value, lowest: int, highest: int) -> int:
    if not lowest <= (count := int(value.to_int())) <= highest:
        raise base.MakeError("RangeError", f"The argument must be between {lowest} and {highest}")
    return count


def _to_fixed(number: float, places: Value) -> str:
    return f"{_rounded(Decimal(number), _count(places, 0, 100)):f}"


def _to_precision(number: float, digits: Value) -> str:
    if digits.is_undefined():
        return text_of(base.Js(number))
    count = _count(digits, 1, 100)
    rounded = Context(count, ROUND_HALF_UP).create_decimal(number)
    if -7 < rounded.adjusted() < count:
        return f"{rounded:.{count - 1 - rounded.adjusted()}f}"
    return f"{rounded:.{count - 1}e}"


def _to_exponential(number: float, places: Value) -> str:
    if places.is_undefined():
        return f"{Decimal(repr(number)).normalize():e}"
    count = _count(places, 0, 100)
    rounded = Context(count + 1, ROUND_HALF_UP).create_decimal(number)
    return f"{rounded:.{count}e}" if number else f"{0:.{count}f}e+0"


def _to_string(number: float, radix: Value) -> str:
    size = 10 if radix.is_undefined() else _count(radix, 2, 36)
    if size == 10:
        return text_of(base.Js(number))
    whole, fraction, text = int(abs(number)), abs(number) % 1, ""
    while whole or not text:
        whole, digit = divmod(whole, size)
        text = _DIGITS[digit] + text
    text += "." if fraction else ""
    precision = math.ulp(number) / 2
    while fraction >= precision > 0:
        place, fraction = divmod(fraction * size, 1)
        text, precision = text + _DIGITS[int(place)], precision * size
    return "-" + text if number < 0 else text


def _to_locale_string(number: float, locale: Value) -> str:
    if not (locale.is_undefined() or text_of(locale) in ("en", "en-US")):
        raise base.MakeError("RangeError", "Locales other than en-US are not supported")
    return f"{_rounded(Decimal(repr(number)), 3):,f}".rstrip("0").rstrip(".")


def _formatter(write: Callable[[float, Value], str]) -> Value:
    def call(this: Value, argument: Value, options: Value) -> str:
        if write is _to_locale_string and not options.is_undefined():
            raise base.MakeError("RangeError", "Formatting options are not supported")
        number = this.to_number()
        return write(number.value, argument) if abs(number.value) < 1e21 else text_of(number)

    return function(call)


def install() -> None:
    base.PyJsString.to_number = _string_to_number
    base.PyJs.__mod__ = _remainder
    runtime.JS_BUILTINS["parseFloat"] = function(_parse_float)
    for name in _MATH:
        define(runtime.Math, name, _math_function(name))
    define(runtime.Math, "min", _extreme(min, math.inf))
    define(runtime.Math, "max", _extreme(max, -math.inf))
    define(base.NumberPrototype, "toFixed", _formatter(_to_fixed))
    define(base.NumberPrototype, "toPrecision", _formatter(_to_precision))
    define(base.NumberPrototype, "toExponential", _formatter(_to_exponential))
    define(base.NumberPrototype, "toString", _formatter(_to_string))
    define(base.NumberPrototype, "toLocaleString", _formatter(_to_locale_string))
