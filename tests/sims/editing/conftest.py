from pathlib import Path

import pytest
from editing_driver import open_editing_driver

from livefig.manifest import load_manifest


@pytest.fixture(scope="module")
def driver(browser):
    with open_editing_driver(browser, load_manifest(Path(__file__).parents[2] / "sites" / "editable")) as driver:
        yield driver
