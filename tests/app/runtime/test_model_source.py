"""Only what a one-file figure's model needs reaches the browser."""

import ast
from pathlib import Path

import pytest

from livefig.runtime.model_source import extract_model_source
from livefig.support.errors import BuildError

SOURCE = '''"""Ünïcode."""
import math, random
import numpy as np
import private_library; SIZE = 3
from bokeh.models import HoverTool
from livefig import Plot, interact, layer

SECRET = "only for the dashboard"
TABLE = np.zeros(SIZE)
TABLE[0] = 1
HANDLERS = []
random.seed(4)


def fill():
    TABLE[1] = 2


def register(function):
    HANDLERS.append(function)


@register
def double(value):
    return 2 * value


fill()
print(TABLE)
stage = Plot(title=SECRET + private_library.name)
stage.line(TABLE, TABLE)


@interact(
    scale=(0, 5),
    plot=[
        stage
    ][0],
)
def wave(scale=1, layer=None):
    stage = HANDLERS[0](TABLE) * scale
    return {"y": stage, "draw": random.random()}


wave.servable()
if __name__ == "__main__":
    wave.show()
'''


def extract(source, name):
    return extract_model_source(Path("wave.py"), source.encode(), name).decode()


def test_dashboard_code_is_removed():
    text = extract(SOURCE, "wave")
    removed = ["bokeh", "Plot", "SECRET", "private_library", "servable", "print", "math", "livefig"]
    assert [word for word in removed if word in text] == []


def test_model_keeps_its_side_effects_and_line_numbers():
    namespace = {"__name__": "wave"}
    exec(extract(SOURCE, "wave"), namespace)
    result = namespace["wave"](scale=3)
    assert result["y"].tolist() == [6, 12, 0] and result["draw"] == pytest.approx(0.236048, abs=1e-6)
    (definition,) = (node for node in ast.parse(extract(SOURCE, "wave")).body if getattr(node, "name", "") == "wave")
    assert SOURCE.splitlines()[definition.lineno - 1].startswith("def wave")


def test_module_import_of_livefig_is_redirected():
    source = (
        "import livefig as lf\nX = [1, 2]\nstage = lf.Plot()\nstage.line(X)\nwave = lf.interact(lambda: X, plot=stage)"
    )
    namespace = {"__name__": "wave"}
    exec(extract(source, "wave"), namespace)
    assert namespace["wave"].model().frame() == {"data": {"value": [1, 2]}}


def test_file_without_drawing_imports_is_unchanged():
    source = "import os\nprint(1)\nclass Model: pass\n"
    assert extract(source, "Model") == source


def test_drawing_name_in_model_is_reported_with_its_line(tmp_path):
    source = "from livefig import theme\n\nclass Model:\n    def frame(self):\n        return theme.BLUE\n"
    (path := tmp_path / "wave.py").write_text(source)
    with pytest.raises(BuildError, match=r"wave.py\D+5.* uses theme"):
        extract_model_source(path, source.encode(), "Model")
