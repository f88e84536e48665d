"""Runs the Python examples of the user docs. tests/app/starter/test_tutorial.py follows those of the tutorial."""

import ast
import re
from pathlib import Path

import pytest
from players import create_player

from sims import Frame

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
#: python.md has only outlines of the source.
EXCLUDED_PAGES = {"python.md", "tutorial.md"}
EXAMPLES = {
    f"{page.stem}-{number}": code
    for page in sorted(DOCS_DIRECTORY.glob("*.md"))
    if page.name not in EXCLUDED_PAGES
    for number, code in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text("utf-8")), 1)
}


def run_example(code):
    """Return the example's namespace, and the value of its last line if that is an expression."""
    namespace, statements = {"Frame": Frame}, ast.parse(code).body
    last = (
        statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(None, lineno=1, col_offset=0)
    )
    exec(compile(ast.Module(statements), "example", "exec"), namespace)
    return namespace, eval(compile(ast.Expression(last), "example", "eval"), namespace)


def find_example(text):
    (code,) = (code for code in EXAMPLES.values() if text in code)
    return code


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs(name):
    namespace, _ = run_example(EXAMPLES[name])
    assert namespace.keys() - {"Frame", "__builtins__"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("read_table(", [950, 1200]),
        ("Drawn(", pytest.approx(5 / 3)),
        ("gimme suttin", ["give me", "something", "to", "believe", "in"]),
    ],
)
def test_example_has_stated_result(text, expected):
    _, result = run_example(find_example(text))
    assert (result.tolist() if hasattr(result, "tolist") else result) == expected


def test_drag_example_cancels_commits_and_undoes():
    namespace, _ = run_example(find_example("class DotDrag"))
    player = create_player(namespace["Dot"])
    for last_kind, expected in [("cancel", [0, 0]), ("up", [1, 2])]:
        for event in {"kind": "down"}, {"kind": "move", "x": 1, "y": 2}, {"kind": last_kind}:
            player.handle_pointer(event)
        assert player.sim.position == expected
    player.run_command(["undo"])
    assert player.sim.position == [0, 0] and not player.sim.undo_stack
