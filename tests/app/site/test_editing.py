"""The build's side of the editor."""

import pytest
from bokeh.document import Document
from bokeh.plotting import figure

from livefig.site.editing import has_html_tooltips


@pytest.mark.parametrize(
    ("tooltips", "expected"),
    [(None, False), ([("x", "@x{0.0}")], False), ([("x", "@x{safe}")], True), ('<img src="@x">', True)],
)
def test_html_tooltips_are_detected(tooltips, expected):
    document = Document()
    document.add_root(figure(tooltips=tooltips))
    assert has_html_tooltips(document.to_json(deferred=False)) == expected
