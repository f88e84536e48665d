"""The build's error messages for an author's model and figure."""

import pytest

MODEL, FIGURE = "pendulum/model.py", "pendulum/figure.py"
#: (file, original text, replacement, part of the message). The message must name the first changed line.
ERROR_CASES = {
    "syntax": (MODEL, "def reset(self) -> None:", "def reset(self)", "expected ':'"),
    "not installed": (MODEL, "import math", "import absent_package", "Install the package"),
    "lazy import": (MODEL, "import math", "lazy import math", "Python is 3.14, which has no lazy imports"),
    "newer syntax": (MODEL, "import param", "import param; _ = [*row for row in ()]", "browser's Python 3.14"),
    "late import": (
        MODEL,
        "        is_near_bob =",
        "        import filelock\n        is_near_bob =",
        "no module named filelock",
    ),
    "drawing in the model": (MODEL, "x, y = self.get_bob_position()", "import livefig", "only in figure()"),
    "misspelt in a kernel": (
        MODEL,
        "* math.sin(state",
        "* math.sine(state",
        "kernel integrate_motion cannot be compiled",
    ),
    "overflow": (
        MODEL,
        "        self.state, ",
        "        (np.arange(100_000) ** 2).sum() / 7\n        self.state, ",
        "dtype=np.int64",
    ),
    "absent from numba": (
        MODEL,
        "import math",
        "from numba import stencil\nimport math",
        "The browser's numba has njit",
    ),
    "undrawn layer": (MODEL, '"bob": {', '"ball": {', 'no mark draws the layer "ball". The figure draws "bob"'),
    "single value": (MODEL, '"x": [x]', '"x": x', "Put it in a list"),
    "ragged layer": (MODEL, '"x": [0, x]', '"x": [x]', "x has 1, y has 2"),
    "no bounds": (MODEL, ", bounds=(0, 25)", "", "needs bounds"),
    "taken name": (MODEL, "    damping = ", "    steps = ", "Rename this setting"),
    "own __init__": (
        MODEL,
        "    def get_bob_position",
        "    def __init__(self): ...\n    def get_bob_position",
        "Build the state in reset",
    ),
    "unlisted data": (MODEL, "        self.state, ", '        open("a.csv")\n        self.state, ', "DATA_FILES"),
    "absolute import": (FIGURE, "from .model", "from model", "from .model import"),
    "instance": (FIGURE, "(Pendulum,", "(Pendulum(),", "the class itself"),
    "missing column": (FIGURE, 'line("x", "y"', 'line("x", "z"', 'no column "z"; it has x, y'),
    "misspelt tooltip": (FIGURE, "axes=False", 'tooltips=[("x", "@z")]', 'a tooltip shows the column "z"'),
    "dead link": (FIGURE, "hint=", 'text="[Moon](?gravty=2)", hint=', "the link ?gravty=2: there is no setting"),
    "text not raw": (FIGURE, "hint=", r'text="$\theta$", hint=', "Make it a raw string"),
    "restart_on": (MODEL, "    def reset", '    restart_on = "length"\n    def reset', 'as in {"length"}'),
    "unknown control": (FIGURE, "hint=", 'controls=["lenght"], hint=', "the settings are length, gravity"),
}


@pytest.mark.parametrize("case", ERROR_CASES)
def test_error_names_file_line_and_remedy(project_directory, run_cli, edit_file, case):
    name, old, new, message = ERROR_CASES[case]
    line = (project_directory / name).read_text("utf-8").partition(old)[0].count("\n") + 1
    edit_file(name, old, new)
    result = run_cli("build")
    assert (
        result.exit_code == 1
        and f"{project_directory / name}, line {line}: " in result.output
        and message in result.output
    )
    assert not (project_directory / "site").exists()


def test_missing_method_is_named(run_cli, edit_file):
    edit_file(MODEL, "def step(", "def advance(")
    assert "Pendulum needs `def step(self)`" in run_cli("build").output


def test_intentional_patterns_pass(run_cli, edit_file):
    edit_file(MODEL, "import math", 'import math\nif __name__ == "__main__":\n    import jinja2\nprint("é")')
    edit_file(
        MODEL, "        self.state, ", "        (np.arange(100_000, dtype=np.int64) ** 2).sum()\n        self.state, "
    )
    edit_file(MODEL, '"bob": {', '"unused": {"n": [1]}, "bob": {')
    edit_file(FIGURE, "hint=", 'undrawn=["unused"], hint=')
    assert run_cli("build").exit_code == 0
