"""Finds the errors in an author's figure that would otherwise raise nothing until a reader met them."""

import ast
import difflib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from sims import Simulation
from sims.runtime.player import Player
from sims.settings import PAGE_PARAMETERS, RESERVED_NAMES

from ..blocks import Block
from ..support import inline_modules
from ..support.errors import BuildError
from ..support.progress import console
from .exercises import locate_solution
from .markdown import parser
lazy from ..figure import Figure
lazy from ..runtime.model_bundle import ModelBundle
lazy from . import column_validation, plot_validation

#: Every simulation has these, so no setting can.
RESERVED_SETTING_NAMES = {*RESERVED_NAMES, *vars(Simulation)} - {"seed", "name", "steps_per_second"}
#: What an author might call `step` by mistake.
STEP_SYNONYMS = {"advance", "evolve", "tick", "update"}
#: Bokeh's and Panel's ways to run Python later.
TIMER_METHODS = {"add_periodic_callback", "add_timeout_callback"}


def check_model(figure: Figure) -> None:
    """Raise BuildError if the player cannot run the figure's model."""
    model = figure.model
    file = inspect.getfile(model)
    classes = (node for node in _walk_source(file) if isinstance(node, ast.ClassDef) and node.name == model.__name__)
    line = min((node.lineno for node in classes), default=1)
    if "<locals>" in model.__qualname__:
        raise BuildError.at_line(
            file, line, f"define {model.__name__} at the top level of its file, not in a function."
        )
    # `reset` and `step` are optional, so a method that nothing calls may be a misspelling of one.
    attributes = {node.attr for node in _walk_source(file) if isinstance(node, ast.Attribute)}
    uncalled = [name for name, item in vars(model).items() if inspect.isfunction(item) and name not in attributes]
    uncalled = [name for name in uncalled if not (hasattr(Simulation, name) or model.has_command(name))]
    for name in (name for name in ("reset", "step", "frame") if getattr(model, name) is getattr(Simulation, name)):
        similar = [*difflib.get_close_matches(name, uncalled), *(STEP_SYNONYMS & {*uncalled} if name == "step" else ())]
        if similar or name == "frame":
            problem = f"{model.__name__} needs `def {name}(self)`. {inspect.getdoc(getattr(model, name))}"
            raise BuildError.at_line(file, line, problem + (f" Nothing calls `{similar[0]}`." if similar else ""))
    for name in figure.settings.keys() & RESERVED_SETTING_NAMES:
        line = min((node.lineno for node in _walk_source(file) if getattr(node, "id", None) == name), default=line)
        raise BuildError.at_line(file, line, f"every Simulation already has a `{name}`. Rename this setting.")
    if not inspect.getfullargspec(model.__init__).varkw:
        problem = "a model's settings arrive through __init__, so leave it out. Build the state in reset(self)."
        raise BuildError.at_line(file, model.__init__.__code__.co_firstlineno, problem)


def check_plots(figure: Figure, figure_path: Path) -> None:
    """Raise BuildError if a plot uses a feature that a static page lacks. `figure_path` creates the figure."""
    for problem in plot_validation.find_problems(figure):
        raise _create_plot_error(figure_path, problem)
    for node in _walk_source(figure_path):
        if isinstance(node, ast.Attribute) and node.attr in TIMER_METHODS:
            message = f"{node.attr} needs a server. Advance the state in the model's `step(self)`."
            raise BuildError.at_line(figure_path, node.lineno, message)


def _create_plot_error(figure_path: Path, problem: plot_validation.Problem) -> BuildError:
    """Name the first line that has one of the problem's keywords or, failing that, creates a plot."""
    nodes = list(_walk_source(figure_path))
    names = [(getattr(node, "id", None) or getattr(node, "attr", None), node) for node in nodes]
    strings = [node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    for keyword in (*problem.keywords, "Plot", "figure"):
        lines = [node.end_lineno for name, node in names if name == keyword]
        pattern = re.compile(rf"(?<![\w@])[xy]?{re.escape(keyword)}(?!\w)")
        if lines := lines or [node.lineno for node in strings if pattern.search(str(node.value))]:
            break
    return BuildError.at_line(figure_path, min(lines, default=1), f"{problem.message}.")


def check_text(figure: Figure, figure_path: Path) -> None:
    """Raise BuildError for an equation that a string escape has corrupted, or for any invalid settings."""

    def create_error(text: str, problem: str) -> BuildError:
        strings = (node for node in _walk_source(figure_path) if isinstance(getattr(node, "value", None), str))
        return BuildError.at_line(
            figure_path, min((node.lineno for node in strings if text in node.value), default=1), problem
        )

    texts = [figure.text, *(exercise.prompt for exercise in figure.exercises)]
    if escape := re.search(r"[\a\b\f\v]|\r[a-z]|[^\s|] *\t[a-z]", "\n".join(texts)):
        problem = 'Python has read a backslash in the text as an escape. Make it a raw string: r"""...""".'
        raise create_error(escape[0], problem)
    blocks = (token for text in texts for token in parser.parse(inspect.cleandoc(text)))
    tokens = (child for token in blocks for child in token.children or ())
    links = [link for token in tokens if (link := str(token.attrs.get("href"))).startswith("?")]
    link_settings = [(f"the link {link}", dict(parse_qsl(link[1:], keep_blank_values=True))) for link in links]
    exercise_settings = [(f"the exercise {item.title!r}", item.settings) for item in figure.exercises]
    for origin, settings in [*link_settings, *exercise_settings, ("the poster", figure.poster.settings)]:
        for name in sorted(settings.keys() - PAGE_PARAMETERS):
            try:
                Player(figure.model).parse_settings({name: settings[name]})
            except ValueError as error:
                raise create_error(name, f"{origin}: {error}.") from None


def check_exercises(figure: Figure, figure_path: Path) -> None:
    """Raise BuildError for an exercise whose target is not in its file, or whose solution does not compile."""
    for exercise in figure.exercises:
        try:
            locate_solution(figure, exercise)
        except ValueError as error:
            problem = f"the exercise {exercise.title!r}: {error}. Correct it, or put `exercises: false` in panel.yaml."
            raise BuildError.at_line(figure_path, _find_string_line(figure_path, exercise.title), problem) from None


def check_block_settings(figure: Figure, block: Block) -> None:
    """Raise BuildError if the `settings` option of `block` is invalid for `figure`."""
    settings = dict(parse_qsl(block.settings, keep_blank_values=True))
    try:
        Player(figure.model).parse_settings({name: settings[name] for name in settings if name not in PAGE_PARAMETERS})
    except ValueError as error:
        raise BuildError.at_line(block.module.path, block.module.opening_line, f"settings: {error}.") from None


def check_frame(figure: Figure, figure_path: Path, model_bundle: ModelBundle) -> None:
    """Raise BuildError if the dry run's frame has a layer that no mark draws, or columns that a mark cannot draw."""
    shape = model_bundle.shape
    # A readout may yet appear later in the run.
    for name in (
        item.name for item in figure.readouts if model_bundle.readouts and item.name not in model_bundle.readouts
    ):
        # A file that only imports a built-in figure has no name to correct.
        if figure.model.__module__.startswith("sims.figures.") and _find_string_line(figure_path, name) == 1:
            continue
        problem = f'the model\'s first readouts have no "{name}"; they are {", ".join(model_bundle.readouts)}.'
        console.print(
            f"Warning: {BuildError.at_line(figure_path, _find_string_line(figure_path, name), problem)}", style="yellow"
        )

    for name in (name for name in shape if name not in {*figure.layers, *figure.undrawn}):
        missing_layers = ", ".join(f'"{layer}"' for layer in sorted(figure.layers - shape.keys()))
        problem = f'no mark draws the layer "{name}". '
        problem += (
            f"The figure draws {missing_layers}, which frame() does not return: is one misspelt? "
            if missing_layers
            else ""
        )
        problem += (
            f"Draw it in {figure_path.parent.name}/{figure_path.name}, "
            f'as in stage.scatter("x", "y", source=layer("{name}")), '
            f'take it out of frame(), or give the Figure undrawn=["{name}"].'
        )
        raise _create_frame_error(figure.model, name, problem)

    for name, uses in ((name, uses) for name, uses in column_validation.find_column_uses(figure) if shape.get(name)):
        for column in sorted(uses.keys() - shape[name].keys()):
            problem = f'the layer "{name}" has no column "{column}"; it has {", ".join(shape[name])}. '
            remedy = column_validation.suggest_remedy(figure, column)
            raise BuildError.at_line(figure_path, _find_string_line(figure_path, name), problem + remedy)
        if problem_text := column_validation.describe_layer_error(name, shape[name], uses):
            raise _create_frame_error(figure.model, name, problem_text)

    for tooltip_problem in plot_validation.find_tooltip_problems(figure, shape):
        raise _create_plot_error(figure_path, tooltip_problem)


def _create_frame_error(model: Any, layer: str, problem: str) -> BuildError:
    code = inspect.unwrap(model.frame).__code__
    return BuildError.at_line(
        code.co_filename, _find_string_line(Path(code.co_filename), layer, code.co_firstlineno), problem
    )


def _find_string_line(path: Path, text: str, start: int = 1) -> int:
    """Find the first line from `start` on that has `text` as a string."""
    strings = (node for node in _walk_source(path) if isinstance(node, ast.Constant))
    return min((node.lineno for node in strings if node.value == text and node.lineno >= start), default=start)


def _walk_source(path: Path | str) -> Iterator[Any]:
    return ast.walk(ast.parse(inline_modules.read_source(Path(path))))
