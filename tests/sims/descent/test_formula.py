import math
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from sims.descent import Formula
from sims.descent.functions import FUNCTIONS
from sims.errors import ParseError

x, y = 0.7, 0.3
EQUIVALENT_FORMULAS = [
    (["2x", "2 x", "2*X", "2×x", "2·x", "(2)(x)", "(x)2", "2.x", "２ｘ", "2𝑥", "x/½", "+2x", "--2x", " 2x\n"], 2 * x),
    (["xy", "x y", "x(y)", "x\u00a0y", "x\u2062y"], x * y),
    (["x^2", "x**2", "x²", "x^{2}", "pow(x, 2)", "xx", "x ^ +2"], x * x),
    (["f(x,y) = x-y", "z = x − y", "L(x, y) := x – y", "Loss=x-y", "f(x) = x + -y"], x - y),
    (["-x^2", "−x²", "-x**2"], -(x**2)),
    (["2^-x", "2**-x", "2⁻ˣ", "1/2^x"], 2**-x),
    (["e^-x^2", "exp(-x²)", "E^(-X^2)", "e^{-x^2}"], exp(-x * x)),
    (["2^3^2 x"], 512 * x),
    (["x^2y", "x²y", "yx^2"], x * x * y),
    (["1/2x", "½x", ".5x", "5e-1x", "5E-1 x", "x÷2"], x / 2),
    (["x/y/2", "x/(2y)"], x / y / 2),
    (["x-y-1"], x - y - 1),
    (["2e-x", "2 e - x"], 2 * e - x),
    (["2exp(x)", "2e^x", "2eˣ"], 2 * exp(x)),
    (["sin x", "sinx", "Sin(x)", "SIN X", "Sin[x]", "sin (x)"], sin(x)),
    (["sin 2x", "sin2x", "sin 2(x)"], sin(2 * x)),
    (["cos 2pi x", "cos(2πx)", "cos(2PIx)", "cos(tau x)"], cos(2 * pi * x)),
    (["sin x cos y", "sinxcosy", "sin(x)cos(y)", "sin x * cos y", "sin x (cos y)"], sin(x) * cos(y)),
    (["cos x e^(-y^2)", "cosxe^-y²", "cos x exp(-y^2)", "e^(-y^2) cos x"], cos(x) * exp(-y * y)),
    (["sin x y^2", "sin x (y^2)", "y^2 sin x"], sin(x) * y * y),
    (["sin 2x y", "sin2x y"], sin(2 * x) * y),
    (["sin 2xy", "sin 2 xy", "sin 2 x y"], sin(2 * x * y)),
    (["ln 2 e^x"], log(2) * exp(x)),
    (["ln 2e^x"], log(2) + x),
    (["(-x)^(2/3)", "(-x)^⅔", "pow(-x, 4/6)", "(-x)^(1 - 1/3)", "cbrt(-x)^2"], x ** (2 / 3)),
    (["(-x)^(3/5)", "(-x)^0.6", "1/(-x)^(-3/5)", "x^0.6 (-8)^(1/3)/2"], -(x**0.6)),
    (["sin x + y"], sin(x) + y),
    (["sin x^2", "sin x²"], sin(x * x)),
    (["sin(x)^2", "sin^2 x", "sin^2(x)", "sin²x", "sin²(x)"], sin(x) ** 2),
    (["sin^-1 x", "sin⁻¹(x)", "arcsin x", "asin x"], math.asin(x)),
    (["sinh x", "sinhx"], math.sinh(x)),
    (["|y-x|", "abs(y-x)", "||y|-|x||", "|(|y|-x)|"], x - y),
    (["|x||y|", "y|-x|", "|x y|"], x * y),
    (["|sin x|"], sin(x)),
    (["√x y", "sqrt(x)y", "y√(x)", "x^0.5y", "x^(1/2)y"], sqrt(x) * y),
    (["ln x", "log x", "log(x, e)", "lnx"], log(x)),
    (["log10(x)", "log10 x", "log(x, 10)", "log₁₀(x)", "log_10(x)"], math.log10(x)),
    (["log2(x)", "log_2 x"], math.log2(x)),
    (["log 100x", "log100x"], log(100 * x)),
    (["[1+x][2+y]", "(1+x)(2+y)", "{1+x}(2+y)"], (1 + x) * (2 + y)),
    (["(-x)^3", "cbrt(-x^9)"], -(x**3)),
    (["(-x)^-2", "x⁻²"], x**-2),
    (["(-x)^20", "x²⁰"], x**20),
    (["max(y, x, 0)", "-min(-x, y)", "relu(x) + relu(-y)", "mod(x + 4, 2)", "x ceil(y) round(x) + floor(y)"], x),
    (["sigmoid(x)"], 1 / (1 + exp(-x))),
    (["softplus x", "log1p(e^x)"], log(1 + exp(x))),
    (["atan2(y, x)", "atan(y/x)", "tan⁻¹(y/x)"], math.atan2(y, x)),
    (["acosh(1 + x) + atanh y"], math.acosh(1 + x) + math.atanh(y)),
    (["sec x + csc y + cot x + sech y"], 1 / cos(x) + 1 / sin(y) + 1 / math.tan(x) + 1 / math.cosh(y)),
    (["erf x + acos y + asinh x + hypot(x, y)"], math.erf(x) + math.acos(y) + math.asinh(x) + math.hypot(x, y)),
]


@pytest.mark.parametrize(("texts", "value"), EQUIVALENT_FORMULAS)
def test_equivalent_notations(texts, value):
    for text in texts:
        loss = Formula(text)
        assert loss.evaluate_at(x, y) == pytest.approx(value, rel=1e-13), text
        assert Formula(loss.parsed_text).evaluate_at(x, y) == pytest.approx(value, rel=1e-13), loss.parsed_text


def test_bare_function_and_odd_root_gradients():
    assert Formula("cos x e^(-y^2)").gradient(0.7, 1.3) == pytest.approx([-0.1189, -0.3669], abs=5e-5)
    root = Formula("x^(2/3)")
    assert [root.evaluate_at(-8, 0), root.gradient(-8, 0)[0], root.hessian(-8, 0)[0, 0]] == pytest.approx(
        [4, -1 / 3, -1 / 72]
    )
    assert Formula("x^(1/3)").gradient(0, 0)[0] == math.inf


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cos x e^(-y^2)", "cos(x) · e^(−y²)"),
        ("f(x,y) = (1-x)**2 + 100*(y-x*x)^2", "(1 − x)² + 100(y − x · x)²"),
        ("1/2x", "(1/2) · x"),
        ("sin x/2", "sin(x)/2"),
        ("e^2x", "e² · x"),
        ("2^3^x", "2^(3^x)"),
        ("(-x)^-2 - -y", "(−x)⁻² − (−y)"),
        ("sin^2 2pi x", "sin(2π · x)²"),
        ("-2.5e-7|x|", "−2.5 · 10⁻⁷ · abs(x)"),
    ],
)
def test_parsed_text_shows_grouping(text, expected):
    assert Formula(text).parsed_text == expected


OPERATIONS = ["{} + {}", "{} - {}", "{} {}", "{}*{}", "{}/{}", "{}^{}", "({})^({})", "-{}*-{}", "sin {} {}", "{}({})"]


@given(
    st.recursive(
        st.sampled_from(["x", "y", "e", "pi", "(2)", "(0.5)", "(3e-7)", "(-x)"]),
        lambda parts: st.builds(str.format, st.sampled_from(OPERATIONS), parts, parts),
        max_leaves=8,
    )
)
def test_parsed_text_round_trips(text):
    try:
        loss = Formula(text)
    except ValueError:
        reject()
    assert Formula(loss.parsed_text).evaluate_at(x, y) == pytest.approx(loss.evaluate_at(x, y), rel=1e-6, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "message", "character_number"),
    [
        ("", "empty", 1),
        ("x +", "stops short", 4),
        ("f(x, y) = 𝑥 + z", "“z”", 15),
        ("y x²⁺", "“)”", 4),
        ("x + z", "“z”", 5),
        ("x + sine(y)", "“sine”", 5),
        ("x + expo(y)", "“expo”", 5),
        ("2(x + y", "Nothing closes", 2),
        ("|x + y", "Nothing closes", 1),
        ("x + y)", "“)”", 6),
        ("(x]", "“]”", 3),
        ("x2 + y2", "sign is missing", 2),
        ("1.2.3", "sign is missing", 4),
        ("1 000x", "sign is missing", 3),
        ("0,5x", "point", 2),
        ("x * * y", "“*”", 5),
        ("x // y", "“/”", 4),
        ("x² + y² = 1", "only the loss", 9),
        ("y = x^2", "only the loss", 3),
        ("x < y", "“<”", 3),
        ("x[0]", "“[”", 2),
        ("x.real", "“.”", 2),
        ("np.sin(x)", "name alone", 1),
        ("__import__('os')", "“_”", 1),
        ("lambda: x", "“lambda”", 1),
        ("x\0", "U+0000", 2),
        ("sin()", "“)”", 5),
        ("sin(x, y)", "one argument", 1),
        ("x + max(x)", "two or more", 5),
        ("ln^-1 x", "no inverse", 1),
        ("9**9**9", "too large", 2),
        ("x^9^9", "too large", 2),
        ("pow(x, 1e9)", "too large", 1),
        ("x + 1e999", "too large", 5),
        ("x exp(1000)", "too large", 3),
        ("x + sqrt(-1)", "undefined", 5),
        ("x + ln 0", "undefined", 5),
        ("x/(1 - 1)", "zero", 2),
        pytest.param("x+" * 10**6, "too long", 1001, id="long"),
        pytest.param("(" * 400 + "x" + ")" * 400, "too deeply", 41, id="brackets"),
        pytest.param("-" * 900 + "x", "too deeply", 41, id="signs"),
        pytest.param("x^" * 400 + "x", "too deeply", 81, id="powers"),
        pytest.param("sin " * 200 + "x", "too deeply", 161, id="functions"),
    ],
)
def test_parse_error_has_position(text, message, character_number):
    with pytest.raises(ParseError, match=rf"at character {character_number}\.") as raised:
        Formula(text)
    assert message in str(raised.value)
    assert raised.value.position == character_number - 1


FRAGMENTS = [*FUNCTIONS, *"xyxyxye0129.+-*/^()()[]{}||, =²⁻ˣ½π_", "**", "1e308", "f(x,y)="]


@given(st.one_of(st.text(), st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)))
def test_any_text_parses_or_raises_parse_error(text):
    try:
        loss = Formula(text)
    except ParseError as error:
        assert 0 <= error.position <= len(text)
        assert f"at character {error.position + 1}." in str(error)
    else:
        assert loss.hessian(x, y).shape == (2, 2)


def extend_expressions(parts):
    pairs = st.tuples(parts, st.sampled_from([" + ", " - ", "*", "*-"]), parts).map("".join)
    return pairs | st.tuples(st.sampled_from(["({})", "sin({})", "cos({})**2", "-tanh({})**3"]), parts).map(
        lambda pair: pair[0].format(pair[1])
    )


@given(
    st.recursive(
        st.sampled_from(["x", "y", "2", "0.5", "x**2", "2**-y", "y/(1 + x*x)"]), extend_expressions, max_leaves=12
    )
)
def test_values_match_python_and_gradients_match_complex_step(text):
    def evaluate_in_python(x, y):
        return eval(text, {"sin": np.sin, "cos": np.cos, "tanh": np.tanh, "x": x, "y": y})

    loss = Formula(text)
    assert loss.evaluate_at(x, y) == pytest.approx(evaluate_in_python(x, y), abs=1e-12)
    expected = np.imag([evaluate_in_python(x + 1e-30j, y), evaluate_in_python(x, y + 1e-30j)]) / 1e-30
    assert loss.gradient(x, y) == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_derivatives_match_finite_differences(name):
    first = "1 + xy" if name.endswith("cosh") else "xy + x/9"
    loss = Formula(f"{name}({first}{', x - y²' * (FUNCTIONS[name].max_arity > 1)}) y")
    for f, exact in [(loss.evaluate_at, loss.gradient), (loss.gradient, loss.hessian)]:
        differences = [(f(x + dx, y + dy) - f(x - dx, y - dy)) / 2e-6 for dx, dy in [(1e-6, 0), (0, 1e-6)]]
        assert exact(x, y) == pytest.approx(np.array(differences), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("text", ["sqrt(x²+y²)", "|x|+|y|", "relu(x)", "|x|^1.5", "x^20", "sqrt(relu(x-1))", "5"])
def test_gradient_is_zero_at_kink_or_plateau(text):
    assert Formula(text).gradient(0, 0).tolist() == [0, 0]


@pytest.mark.parametrize("text", ["ln x", "0 ln x", "max(ln x, 1)", "min(1, √x)", "x^0.3", "1/(x+1)", "(ln x)^0"])
def test_undefined_loss_is_nan(text):
    assert math.isnan(Formula(text).evaluate_at(-1, 1))


@pytest.mark.parametrize("text", ["x", "y", "3", "sin x", "y²", "sin x cos y + ln(xy) + y", "1/x + e^y"])
def test_grid_matches_pointwise_values(text):
    loss, xs, ys = Formula(text), np.linspace(-2, 2, 41), np.linspace(-1, 3, 18)
    np.testing.assert_array_equal(loss.evaluate_grid(xs, ys), loss.evaluate(*np.meshgrid(xs, ys)))


def test_principal_axes_are_hessian_eigenvectors():
    loss = Formula("(1 - x)^2 + 100(y - x^2)^2")
    assert loss.hessian(1, 1).tolist() == [[802, -400], [-400, 200]]
    curvatures, directions = loss.compute_principal_axes(x, 2)
    assert curvatures == pytest.approx(np.linalg.eigvalsh(loss.hessian(x, 2))[::-1])
    assert directions.T * curvatures @ directions == pytest.approx(loss.hessian(x, 2))


@pytest.mark.parametrize("name", ["sin", "cos", "exp"])
def test_taylor_series_match_libm(name):
    magnitudes = np.concatenate([np.geomspace(1e-9, 709 if name == "exp" else 1e12, 5000), np.arange(400) * pi / 2])
    xs = np.concatenate([magnitudes, -magnitudes])
    np.testing.assert_array_max_ulp(
        Formula(f"{name} x").evaluate(xs, 0), [getattr(math, name)(value) for value in xs], 2
    )
