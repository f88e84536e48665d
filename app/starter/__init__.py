"""`livefig new`: copies the pendulum in this directory, as a template for the author's own figure."""

import re
from pathlib import Path

from .. import manifest
from ..support import user_modules
from ..support.errors import BuildError

TEMPLATE_DIRECTORY = Path(__file__).parent
PANEL_YAML = """\
version: 1
title: My figures
sections:
  - figures:
      - {name}
"""
#: YAML would not read these as text.
YAML_KEYWORDS = {"true", "false", "null"}
WINDOWS_DEVICE_PATTERN = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def create_figure(name: str, root: Path) -> list[Path]:
    """Write a figure, and a panel.yaml if there is none. Return the files written. No file is ever changed."""
    _check_name(name)
    user_modules.check_sims_not_shadowed(root)
    title = re.sub("[-_]", " ", name).capitalize()
    texts = {root / name / file: (TEMPLATE_DIRECTORY / file).read_text("utf-8") for file in ("model.py", "figure.py")}
    for path in [*texts, root / f"{name}.py"]:
        if path.exists() or path.is_symlink():
            raise BuildError(f"{path} already exists, so nothing was written. Choose another name.")
    if (root / name).is_file():
        raise BuildError(f"{root / name} is a file, so nothing was written. Choose another name.")
    if not (root / manifest.FILE_NAME).exists():
        texts[root / manifest.FILE_NAME] = PANEL_YAML.format(name=name)
    (root / name).mkdir(exist_ok=True)
    for path, text in texts.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace('title="Pendulum"', f'title="{title}"'))
    return list(texts)


def _check_name(name: str) -> None:
    if not re.fullmatch(manifest.NAME_PATTERN, name) or len(name) > manifest.MAX_NAME_LENGTH:
        raise BuildError(
            f"{name!r} cannot name a figure, since the name is part of its URL. Use up to {manifest.MAX_NAME_LENGTH} "
            "lower-case letters, digits and hyphens, starting with a letter: double-pendulum, for instance."
        )
    if name == "sims":
        raise BuildError("A directory named sims would shadow livefig's own package, sims. Choose another name.")
    if name in manifest.RESERVED_NAMES | YAML_KEYWORDS or WINDOWS_DEVICE_PATTERN.fullmatch(name):
        raise BuildError(f"The name {name} is reserved. Choose another, such as my-{name}.")
