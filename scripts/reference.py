"""Writes the two pages of the manual that come from declarations: `python scripts/reference.py`."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from livefig import manifest
from livefig.site import figure_loader, figure_text

ROOT = Path(__file__).resolve().parent.parent
ORIGIN = "`python scripts/reference.py` writes this page from the source."
#: {heading: {module: the names that an author uses}}
SECTIONS: dict[str, dict[str, list[str]]] = {
    "Models": {
        "sims.simulation": ["Simulation", "command"],
        "sims.settings": ["Logarithmic", "Listed", "Paragraph", "Notation"],
        "sims.setting_group": ["SettingGroup"],
        "sims.pointer": ["Pointer", "View"],
        "sims.toolkit.gestures": ["Interaction", "DragHandler"],
        "sims.toolkit.undo": ["EditTransaction", "UndoStack"],
        "sims.toolkit.viewport": ["Viewport"],
        "sims.media.picture": ["Picture"],
        "sims.media.sound": ["Sound"],
        "sims.kernels": ["kernel", "inline"],
    },
    "Dashboards": {
        "livefig.figure": ["Figure", "Stages", "Readout", "Card", "Poster"],
        "livefig.exercise": ["Exercise"],
        "livefig.hints": ["Hint"],
        "livefig.controls": ["Button", "Upload", "Download"],
        "livefig.media": ["PictureInput", "SoundInput", "SoundOutput"],
    },
    "Plots": {
        "livefig.plots": [
            "Plot",
            "layer",
            "only",
            "axes_inside",
            "glow",
            "dust",
            "discs",
            "field",
            "picture",
            "liquid",
            "marble",
            "strands",
        ]
    },
    "Text": {"livefig.prose": ["Prose", "Block", "Lines", "Words", "Spans", "Diagram"]},
    "Scenes and their marks": {
        "livefig.scene": [
            *("Scene", "Axes", "FittedCamera", "Camera", "Follow", "ColourMap", "Weave"),
            *("Mark", "Mesh", "Spheres", "Points", "Lines", "Arrows", "Labels"),
            *("Solids", "Part", "Box", "Rod", "Ellipsoid", "Hoop"),
            *("Globes", "Look", "Rings", "Floor", "Mountains", "Stars"),
        ]
    },
}
#: Of other classes, an author fills in the fields and calls no method.
CLASSES_WITH_METHODS = {
    "Picture",
    "Sound",
    "Simulation",
    "Interaction",
    "DragHandler",
    "EditTransaction",
    "UndoStack",
    "Viewport",
}


def generate_settings_page() -> Iterator[str]:
    """Yield the lines of a table of settings for each figure of the gallery."""
    yield "# Settings\n\nEach is a URL parameter, and a key of `livefig.set` and of `defaults` in `panel.yaml`."
    yield ORIGIN
    for name, page in figure_loader.load_pages(manifest.load_manifest(ROOT)).items():
        yield f"\n## {name}\n\n| Setting | Takes | Default | Meaning |\n| --- | --- | --- | --- |"
        for row in figure_text.describe_settings(page.figure, page.defaults, page.manifest.load_strings()):
            cells = (f"`{row['name']}`", row["valid_values"], row["default"] and f"`{row['default']}`", row["help"])
            yield "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def generate_outline(node: ast.ClassDef | ast.FunctionDef, lines: list[str]) -> Iterator[str]:
    """Yield a definition's head, docstring and fields, with the comments on them."""
    documented = ast.get_docstring(node) is not None
    yield from lines[node.lineno - 1 : node.body[0].end_lineno if documented else node.body[0].lineno - 1]
    if isinstance(node, ast.ClassDef) and any(isinstance(member, ast.AnnAssign | ast.Assign) for member in node.body):
        yield ""
    for previous, member in zip(node.body, node.body[1:], strict=False) if isinstance(node, ast.ClassDef) else ():
        if isinstance(member, ast.AnnAssign | ast.Assign):
            yield from filter(str.strip, lines[previous.end_lineno : member.end_lineno])
        elif isinstance(member, ast.FunctionDef) and not member.name.startswith("_") and not member.decorator_list:
            yield from ["", *generate_outline(member, lines)] if node.name in CLASSES_WITH_METHODS else ()
        elif (
            isinstance(member, ast.FunctionDef)
            and member.name == "__init__"
            and node.name not in {"Simulation", "SettingGroup"}
        ):
            *opening, last = generate_outline(member, lines)
            yield from ["", *opening, last + " ..." * last.endswith(":")]


def create_outline(member: Any) -> str:
    """Return the outline of a class or function, from the module that defines it."""
    source = inspect.getsource(import_module(member.__module__))
    node = next(
        node
        for node in reversed(ast.parse(source).body)
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == member.__name__
    )
    return "\n".join(generate_outline(node, source.splitlines()))


def generate_python_page() -> Iterator[str]:
    """Yield the outline of everything that a figure is written with."""
    yield f"# Python reference\n\n{ORIGIN}"
    yield "Import each name from the module in its heading, as in `from livefig.plots import glow`."
    for heading, modules in SECTIONS.items():
        yield f"\n## {heading}"
        for name, names in modules.items():
            module = import_module(name)
            text = "\n\n\n".join(create_outline(getattr(module, part)) for part in names)
            yield f"\n### `{name}`\n\n{inspect.getdoc(module)}\n\n```python\n{re.sub(r'  # type: .*', '', text)}\n```"


def render_pages() -> dict[Path, str]:
    """Return the text that each page should have."""
    generators = {"settings.md": generate_settings_page(), "python.md": generate_python_page()}
    return {ROOT / "docs" / name: "\n".join(lines) + "\n" for name, lines in generators.items()}


if __name__ == "__main__":
    for path, text in render_pages().items():
        path.write_text(text, "utf-8", newline="\n")
