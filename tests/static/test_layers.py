"""The import contracts of static/, as import-linter enforces those of the Python packages. Type imports count."""

import posixpath
import re
from pathlib import Path

import pytest

STATIC_DIRECTORY = Path(__file__).parents[2] / "static"
#: From highest to lowest. A directory may import only itself and the later rows, so those of one row are independent.
LAYERS = [
    ["page", "host"],
    ["editor", "embed", "media", "standalone"],
    ["figure"],
    ["ui"],
    ["input"],
    ["stages"],
    ["stages/plot", "stages/prose", "stages/scene"],
    ["runtime"],
    ["client"],
    ["util"],
]
DEPTHS = {directory: depth for depth, directories in enumerate(LAYERS) for directory in directories}
RELATIVE_IMPORT = re.compile(r"""\b(?:from|import)\s*\(?\s*["'](\.\.?/[^"']+)["']""")


def get_layer(path):
    layers = [directory for directory in DEPTHS if path.startswith(f"{directory}/")]
    assert layers, f"{path} is in no layer"
    return max(layers, key=len)


def find_forbidden_imports(path, source):
    layer = get_layer(path)
    targets = (posixpath.normpath(f"{path}/../{specifier}") for specifier in RELATIVE_IMPORT.findall(source))
    return [target for target in targets if (other := get_layer(target)) != layer and DEPTHS[other] <= DEPTHS[layer]]


def test_imports_follow_layers():
    sources = {
        path.relative_to(STATIC_DIRECTORY).as_posix(): path.read_text("utf-8")
        for path in STATIC_DIRECTORY.rglob("*.js")
    }
    assert {get_layer(path) for path in sources} == DEPTHS.keys()
    violations = [(path, target) for path, text in sources.items() for target in find_forbidden_imports(path, text)]
    assert violations == []


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("util/a.js", 'import { b } from "../client/b.js";', ["client/b.js"]),
        ("host/a.js", 'import "../page/b.js";', ["page/b.js"]),
        ("stages/plot/a.js", 'await import("../scene/b.js");', ["stages/scene/b.js"]),
        ("stages/prose/a.js", 'export * from "../switcher.js";', ["stages/switcher.js"]),
        ("ui/export/a.js", '/** @import { B } from "../../figure/b.js" */', ["figure/b.js"]),
        ("ui/export/a.js", 'import "../b.js"; import "../../stages/plot/c.js";', []),
    ],
)
def test_forbidden_import_is_detected(path, source, expected):
    assert find_forbidden_imports(path, source) == expected
