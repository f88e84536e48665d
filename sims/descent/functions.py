"""The constants and functions that a formula may name."""

import math
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from .evaluation import Op
from .tape import Term

CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e}
#: The largest odd denominator for which a constant exponent is recognised as a fraction.
MAX_ROOT_DEGREE = 999


class Function(NamedTuple):
    record: Callable[..., Term]
    min_arity: int = 1
    max_arity: float = 1


def _create_unary_function(op: Op) -> Function:
    return Function(lambda a: a.apply(op))


def _record_log(a: Term, base: Term | float | None = None) -> Term:
    return a.apply(Op.LOG) if base is None else a.apply(Op.LOG) / a.tape.apply(Op.LOG, base)


def _record_max(*terms: Term) -> Term:
    return reduce(lambda a, b: a.apply(Op.MAX, b), terms)


def record_real_power(base: Term, exponent: Term | float) -> Term:
    """Record base^exponent. A constant exponent p/q with q odd takes the real root of a negative base."""
    value = base.tape.as_term(exponent).value
    numerator = None if value is None or value.is_integer() else _find_odd_root_numerator(value)
    if numerator is None:
        return base**exponent
    if numerator % 2 == 0:
        return base.apply(Op.ABS) ** exponent
    # This sign is 1 at zero, which keeps the infinite slope of a root there.
    sign = (base.apply(Op.SIGN) + 0.5).apply(Op.SIGN)
    return sign * (sign * base) ** exponent


def _find_odd_root_numerator(exponent: float) -> int | None:
    """Return p if `exponent` equals p/q, to within rounding, for an odd q up to MAX_ROOT_DEGREE."""
    for denominator in range(3, MAX_ROOT_DEGREE + 1, 2):
        if math.isclose(product := exponent * denominator, round(product), rel_tol=1e-14):
            return round(product)
    return None


FUNCTIONS = {
    **{
        name: _create_unary_function(Op[name.upper()])
        for name in ("sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "tanh")
    },
    **{
        name: _create_unary_function(Op[name.upper()])
        for name in ("asinh", "exp", "sqrt", "abs", "sign", "floor", "erf", "softplus")
    },
    "sec": Function(lambda a: 1 / a.apply(Op.COS)),
    "csc": Function(lambda a: 1 / a.apply(Op.SIN)),
    "cot": Function(lambda a: 1 / a.apply(Op.TAN)),
    "sech": Function(lambda a: 1 / a.apply(Op.COSH)),
    "atan": Function(lambda a: a.apply(Op.ATAN2, 1)),
    "atan2": Function(lambda a, b: a.apply(Op.ATAN2, b), 2, 2),
    "acosh": Function(lambda a: ((a - 1) ** 0.5 * (a + 1) ** 0.5).apply(Op.ASINH)),
    "atanh": Function(lambda a: (a / (1 - a * a) ** 0.5).apply(Op.ASINH)),
    "ln": _create_unary_function(Op.LOG),
    "log": Function(_record_log, 1, 2),
    "log2": Function(lambda a: _record_log(a, 2)),
    "log10": Function(lambda a: _record_log(a, 10)),
    "log1p": Function(lambda a: _record_log(1 + a)),
    "cbrt": Function(lambda a: record_real_power(a, 1 / 3)),
    "pow": Function(record_real_power, 2, 2),
    "hypot": Function(lambda a, b: (a * a + b * b) ** 0.5, 2, 2),
    "ceil": Function(lambda a: -(-a).apply(Op.FLOOR)),
    "round": Function(lambda a: (a + 0.5).apply(Op.FLOOR)),
    "mod": Function(lambda a, b: a - b * (a / b).apply(Op.FLOOR), 2, 2),
    "max": Function(_record_max, 2, math.inf),
    "min": Function(lambda *terms: -_record_max(*(-term for term in terms)), 2, math.inf),
    "relu": Function(lambda a: a.apply(Op.MAX, 0).apply(Op.ABS)),
    "sigmoid": Function(lambda a: (-(-a).apply(Op.SOFTPLUS)).apply(Op.EXP)),
}
INVERSES = {name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
FUNCTIONS |= {f"arc{name}": FUNCTIONS[inverse] for name, inverse in INVERSES.items()}
FUNCTIONS |= {"arctan2": FUNCTIONS["atan2"], "sgn": FUNCTIONS["sign"], "√": FUNCTIONS["sqrt"]}
FUNCTIONS |= {"log_2": FUNCTIONS["log2"], "log_10": FUNCTIONS["log10"], "cosec": FUNCTIONS["csc"]}
