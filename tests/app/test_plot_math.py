import pytest
from bokeh.models import Label, TeX

from livefig import Figure, Plot
from livefig.plot_math import has_formula, typeset_label
from livefig.site.dashboard import render_document
from sims import Simulation


@pytest.mark.parametrize("label", ["Cost ($) against price ($)", "$5-$10", "From $5 to $10", "$/kWh or $/MJ", "US$"])
def test_prices_are_not_formulas(label):
    assert not has_formula(label)


@pytest.mark.parametrize("formula", [r"$$\theta$$", r"$\theta$", r"\(\theta\)", r"\[\theta\]"])
def test_label_splits_into_text_and_formulas(formula):
    (before, theta, after), (second_line,) = typeset_label(f"Angle {formula} (rad)\nmeasured")
    assert (before, theta["source"], after, second_line) == ("Angle ", r"\theta", " (rad)", "measured")


def test_fraction_extends_above_and_below_a_letter():
    [[letter]], [[fraction]] = typeset_label("$a$"), typeset_label(r"$\frac{a}{a}$")
    assert fraction["ascent"] > letter["ascent"] + 200 and fraction["descent"] > letter["descent"] + 200


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (r"$$\thetaa$$", r"unknown command \\thetaa"),
        (r"$$\frac{1}{2$$", "unbalanced braces"),
        ("$$x_$$", "cannot be typeset"),
        ("$$\theta$$", "raw string"),
    ],
)
def test_invalid_formula_is_refused(label, message):
    with pytest.raises(ValueError, match=message):
        typeset_label(label)


def test_document_has_only_the_labels_with_formulas():
    plot = Plot(title="$a$", x_label="$b$", y_label="plain")
    plot.line([0], [0], legend_label="$c$")
    plot.text([0], [0], text=["$d$"])
    plot.add_layout(Label(x=0, y=0, text=TeX("e")))
    plot.xaxis.major_label_overrides = {0: "$f$"}
    math = render_document(Figure(Simulation, plot, title="Math"))["math"]
    assert math.keys() == {"$a$", "$b$", "$c$", "$d$", "$$e$$", "$f$"}
    assert "math" not in render_document(Figure(Simulation, Plot(x_label="plain"), title="Plain"))
