"""Every private name in the tables of docs/upgrading.md exists in its library, and the tables match the source."""

import inspect
import pkgutil
import re
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import pytest

from livefig.runtime import libraries, pyodide
from livefig.site.bokeh_subset import BOKEH_DIRECTORY

ROOT = Path(__file__).parents[2]
#: Underscored names that the standard library documents.
PUBLIC_NAMES = {"_asdict", "_current_frames", "_exit", "_fields", "_replace"}
#: Attributes that livefig adds to objects of a library.
ADDED_NAMES = {"_host_module"}


class PrivateUse(NamedTuple):
    location: str
    names: list[str]
    paths: list[str]


def read_private_uses():
    """Parse the rows of the three-column tables."""
    rows = re.findall(r"(?m)^\| `(\S+)` \|([^|\n]*)\|([^|\n]*)\|$", (ROOT / "docs/upgrading.md").read_text("utf-8"))
    return [PrivateUse(location, *(re.findall("`(.*?)`", cell) for cell in cells)) for location, *cells in rows]


PRIVATE_USES = read_private_uses()


@cache
def read_bokehjs_modules():
    _, *sections = re.split(r"/\* (\S+)\.js \*/ function _\(", (BOKEH_DIRECTORY / "bokeh.js").read_text("utf-8"))
    return dict(zip(sections[::2], sections[1::2], strict=True))


def read_browser_file(pattern):
    """Return the contents of the one file that matches `pattern`, relative to an import root."""
    roots = {
        libraries.build_standard_library().directory / "files.zip": f"{pyodide.STANDARD_LIBRARY[1:]}/",
        libraries.build_base_packages().directory / "files.zip": f"{pyodide.SITE_PACKAGES[1:]}/",
        libraries.fetch_tools(): "",
    }
    matches = []
    for path, prefix in roots.items():
        with ZipFile(path) as archive:
            matches += [archive.read(name) for name in archive.namelist() if fnmatchcase(name, prefix + pattern)]
    assert len(matches) == 1, f"{len(matches)} of the browser's files match {pattern}"
    return matches[0]


def has_word(text, word):
    return bool(re.search(rf"\b{word}\b", text))


def has_attribute(owner, name):
    """An instance attribute is found in the source of the class or of a base."""
    if hasattr(owner, name):
        return True
    classes = (base for base in getattr(owner, "__mro__", ()) if hasattr(base, "__firstlineno__"))
    return any(re.search(rf"\bself\.{name}\b(: [^=\n]+)? = ", inspect.getsource(base)) for base in classes)


def find_missing_names(location, names):
    match location.split(":"):
        case ["bokehjs", module]:
            text = read_bokehjs_modules()[module]
        case ["npm", file_name]:
            text = (pyodide.fetch_distribution() / file_name).read_text("utf-8")
        case ["package", path]:
            package, _, file_name = path.partition("/")
            text = (files(package) / file_name).read_text("utf-8")
        case ["browser", pattern]:
            # Strings in bytecode have no delimiters.
            data = read_browser_file(pattern)
            return [name for name in names if name.encode() not in data]
        case _:
            return [name for name in names if not has_attribute(pkgutil.resolve_name(location), name)]
    return [name for name in names if not has_word(text, name)]


@pytest.mark.parametrize("use", PRIVATE_USES, ids=lambda use: use.location)
def test_library_has_names(use):
    assert find_missing_names(use.location, [*use.names, "_absent_name"]) == ["_absent_name"]


@pytest.mark.parametrize("use", PRIVATE_USES, ids=lambda use: use.location)
def test_listed_files_use_names(use):
    names = use.names or [Path(use.location.partition(":")[2]).name.partition(".")[0]]
    sources = [(ROOT / path).read_text("utf-8") for path in use.paths]
    assert [name for name in names if not any(has_word(source, name) for source in sources)] == []
    assert all(any(has_word(source, name) for name in names) for source in sources)


def test_every_private_attribute_is_listed():
    paths = [*ROOT.glob("app/**/*.py"), *ROOT.glob("sims/**/*.py"), *ROOT.glob("static/**/*.js")]
    source = "\n".join(path.read_text("utf-8") for path in paths)
    used_names = set(re.findall(r"[\w)\]?]\.(_[A-Za-z]\w*)", source))
    own_names = set(re.findall(r"(?m)(?:\bdef |\bself\.|^ +(?=\w+(?::| =)))(_\w+)", source))
    listed_names = {name for use in PRIVATE_USES for name in [*use.names, *re.findall(r"\w+", use.location)]}
    assert used_names - own_names - listed_names - PUBLIC_NAMES - ADDED_NAMES == set()
