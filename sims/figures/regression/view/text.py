"""Formats a fitted polynomial in data units."""

import math

import numpy as np

from sims.arrays import F64Vector
from sims.simulation import Readouts
from sims.toolkit.axis_scaling import AxisScaling

from ..coefficients import compute_coefficients

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MAX_EQUATION_TERMS = 4


def format_weight_name(power: int) -> str:
    return "w" + str(power).translate(SUBSCRIPTS)


def format_variable(name: str, origin: float) -> str:
    """Return "(x − 3)" for the name "x" and the origin 3, and just the name for the origin 0."""
    return f"({name} {'−' if origin > 0 else '+'} {abs(origin):.15g})" if origin else name


def describe_coefficients(weights: F64Vector, scaling: AxisScaling) -> Readouts:
    """Return the readouts "polynomial", which names the coefficients, and "coefficient_0" onwards."""
    x_axis, degree = scaling.x, len(weights) - 1
    # Far from 0, the terms in powers of x cancel, and rounded coefficients would give another curve.
    origin = x_axis.center if abs(x_axis.center) > x_axis.half_range else 0.0
    variable = format_variable(x_axis.name, origin)
    last_term = f"a{str(degree).translate(SUBSCRIPTS)} {variable}{str(degree).translate(SUPERSCRIPTS)}"
    terms = ["a₀", f"a₁ {variable}"][: degree + 1] + ["…"] * (degree > 2) + [last_term] * (degree > 1)
    coefficients = compute_coefficients(weights, scaling, origin).tolist()
    readouts = {
        f"coefficient_{power}": None if math.isnan(value) else value for power, value in enumerate(coefficients)
    }
    return readouts | {"polynomial": f"{scaling.y.name} = {' + '.join(terms)}"}


def format_equation(weights: F64Vector, scaling: AxisScaling) -> str:
    """Return "y = ...", or "" if it has too many terms. Above degree 1, x is measured from the center of its axis."""
    x_axis, y_axis = scaling
    terms = y_axis.half_range * weights
    terms[0] += y_axis.center
    nonzero_powers = np.flatnonzero(np.abs(weights) > 1e-9).tolist()
    if len({0, *nonzero_powers}) > MAX_EQUATION_TERMS:
        return ""
    name = "x"
    if x_axis.center and max(nonzero_powers, default=0) == 1:
        terms[0] -= terms[1] * x_axis.center / x_axis.half_range
    elif x_axis.center:
        name = format_variable("x", x_axis.center)
    # An offset must keep the digits in which the points differ.
    digits = 3 + int(np.clip(np.log10(max(abs(terms[0]) / y_axis.half_range, 1)), 0, 12))
    text = "y = " + _format_number(terms[0] if abs(terms[0]) > 1e-9 * y_axis.half_range else 0, digits)
    for power in filter(None, nonzero_powers):
        with np.errstate(all="ignore"):
            factor = terms[power] / np.float64(x_axis.half_range) ** power
        if not 0 < abs(factor) < np.inf:
            return ""
        exponent = str(power).translate(SUPERSCRIPTS) if power > 1 else ""
        text += f" {'+' if factor > 0 else '-'} {_format_number(abs(factor), digits)} {name}{exponent}"
    return text.replace("-", "−")


def _format_number(value: float, digits: int) -> str:
    """Round to `digits` significant digits, and avoid an exponent, since the data may be prices or populations."""
    return f"{float(f'{value:.{digits}g}'):.15g}"
