from pathlib import Path

import sims
from livefig.runtime.imports import find_sources
from sims.editing.modules import FRAMEWORK_NAMES, is_replaceable

SIMS_DIRECTORY = Path(sims.__file__).parent


def test_framework_imports_no_replaceable_module():
    """It would keep the original version of that module after an edit."""
    modules = [
        ".".join(path.relative_to(SIMS_DIRECTORY.parent).with_suffix("").parts) for path in SIMS_DIRECTORY.rglob("*.py")
    ]
    framework_modules = [name.removesuffix(".__init__") for name in modules if name.split(".")[1] in FRAMEWORK_NAMES]
    assert {name.split(".")[1] for name in framework_modules} == FRAMEWORK_NAMES
    for name in framework_modules:
        assert [*filter(is_replaceable, find_sources(name, SIMS_DIRECTORY).modules)] == [], name
