import gc
import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"
# The test processes already occupy every core, and idle BLAS threads busy-wait.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from pathlib import Path

import pytest
import scheduling
from filelock import FileLock
from hypothesis import HealthCheck, settings
from page_driver import PageDriver
from playwright.sync_api import expect
from public_host import run_public_host

from livefig import manifest
from livefig.dev import find_chromium as chromium
from livefig.site import figure_loader
from livefig.site.builder import build_site

ROOT = Path(__file__).parent.parent
# A directory with no wheels, so that no test can download from Pyodide's own host.
os.environ["LIVEFIG_PACKAGE_SOURCE"] = str(ROOT / "tests" / "support")
#: V8 would spend a quarter of each page load on optimising Python in the background. Tests take too few steps to gain.
V8_FLAGS = "--js-flags=--no-wasm-dynamic-tiering --no-wasm-tier-up"

settings.register_profile(
    "quick", derandomize=True, database=None, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=1000)
settings.load_profile("quick")
# The default of 5 s is too short for a page that shares its cores with other workers.
expect.set_options(timeout=30_000)
# Collection and Numba allocate millions of long-lived objects, which the default of 2,000 rescans often.
gc.set_threshold(100_000)


def pytest_addoption(parser):
    parser.addoption("--figure", action="append", help="Build only this figure, and run the shared tests only on it.")


def load_gallery_manifest(config):
    gallery, names = manifest.load_manifest(ROOT), config.getoption("figure")
    return gallery.select_figures(names) if names else gallery


def pytest_generate_tests(metafunc):
    """A test that takes `figure_name` runs over every entry in panel.yaml."""
    if "figure_name" in metafunc.fixturenames:
        names = [entry.name for _, entry in load_gallery_manifest(metafunc.config).iter_entries()]
        metafunc.parametrize("figure_name", names, scope="module")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        items[:] = scheduling.sort_items(items)
        for item in items:
            item.add_marker(pytest.mark.xdist_group(scheduling.get_group_name(item)))


@pytest.fixture(scope="session")
def base_url():
    """Overrides pytest-playwright's fixture, which is an instance method and so causes a deprecation warning."""
    return None


@pytest.fixture(scope="session")
def pages(pytestconfig):
    return figure_loader.load_pages(load_gallery_manifest(pytestconfig))


@pytest.fixture(scope="session")
def build_shared_site(tmp_path_factory, worker_id):
    """Builds a manifest at a relative path and returns the directory, which all xdist workers share."""
    base_directory = tmp_path_factory.getbasetemp()
    shared_directory = base_directory if worker_id == "master" else base_directory.parent

    def build(site_manifest, *path_parts):
        output_directory = shared_directory.joinpath(*path_parts)
        with FileLock(shared_directory / f"{path_parts[0]}.lock"):
            if not (output_directory / "index.html").exists():
                build_site(site_manifest, output_directory)
        return output_directory

    return build


@pytest.fixture(scope="session")
def site(pytestconfig, build_shared_site):
    """The directory of the built gallery."""
    return build_shared_site(load_gallery_manifest(pytestconfig), "host", "a blog", "figures")


@pytest.fixture(scope="session")
def gallery_url(site):
    """The gallery's address, which is under a sub-path."""
    with run_public_host(site.parent.parent) as host_url:
        yield f"{host_url}a%20blog/figures/"


@pytest.fixture(scope="session")
def toy_site(build_shared_site):
    """The directory of an author's site, whose one small figure uses every kind of setting."""
    return build_shared_site(manifest.load_manifest(ROOT / "tests" / "sites" / "toy"), "toy")


@pytest.fixture(scope="session")
def toy_url(toy_site):
    with run_public_host(toy_site) as host_url:
        yield host_url


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    arguments = [*chromium.LAUNCH_ARGUMENTS, V8_FLAGS]
    return browser_type_launch_args | {"executable_path": chromium.find_executable(), "args": arguments}


@pytest.fixture
def create_driver(browser):
    """Creates drivers with empty caches, given Playwright's context options. None may log an error."""
    drivers = []

    def create(**options):
        drivers.append(PageDriver(browser, **options))
        return drivers[-1]

    yield create
    for driver in drivers:
        driver.close()
    assert [problem for driver in drivers for problem in driver.errors] == []


@pytest.fixture(scope="session")
def session_driver(browser):
    driver = PageDriver(browser, has_touch=True)
    yield driver
    driver.close()


@pytest.fixture(scope="module")
def module_driver(session_driver):
    """A driver that starts at a blank page. It keeps the caches of earlier modules, so Python starts sooner."""
    session_driver.errors.clear()
    session_driver.requested_urls.clear()
    yield session_driver
    session_driver.page.goto("about:blank")


@pytest.fixture
def shared_driver(module_driver):
    """The module's driver, at whichever page the previous test left open. It must not log an error."""
    yield module_driver
    errors, module_driver.errors[:] = list(module_driver.errors), []
    assert errors == []


@pytest.fixture
def open_figure(shared_driver, request):
    """`open_figure("cloth", "scene=flag")` returns a driver at that figure, paused. Python starts only if it has to."""

    def navigate(name, query="", paused=True):
        base = request.getfixturevalue("toy_url" if name == "puck" else "gallery_url")
        return shared_driver.navigate(f"{base}{name}/", "&".join(filter(None, [query, "paused=1" * paused])))

    return navigate
