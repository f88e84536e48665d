from pathlib import Path

import pytest

from livefig import manifest

SOURCE_DIRECTORY = Path(__file__).parents[2] / "sites" / "editing"


@pytest.fixture(scope="session")
def editing_site(build_shared_site):
    return build_shared_site(manifest.create_file_manifest(sorted(SOURCE_DIRECTORY.glob("*.py"))), "editing")
