"""Groups and orders the tests for xdist's `--dist=loadgroup`, which gives each idle worker the next group."""

from pathlib import PurePosixPath

#: The longest module. It also builds the gallery, while the other workers run tests that do not need it.
FIRST_MODULE = "tests/static/input/test_touch.py"
#: This has a short group for each figure, so the workers finish at nearly the same time.
LAST_MODULE = "tests/app/figures/test_every_figure.py"
GALLERY_FIXTURES = {"site", "open_figure"}


def get_module_path(item):
    return item.nodeid.partition("::")[0]


def get_group_name(item):
    """Tests that share an open page or a set of Numba kernels have the same group, and so the same worker."""
    module_path = get_module_path(item)
    directory = PurePosixPath(module_path).parent
    if module_path == LAST_MODULE:
        return f"{module_path}:{item.callspec.params.get('figure_name') if hasattr(item, 'callspec') else ''}"
    if directory.is_relative_to("tests/sims") and directory.name not in {"sims", "figures"}:
        return str(directory)
    return module_path


def sort_items(items):
    """Return `items` in the order in which to start them. The order within each module is unchanged."""
    gallery_modules = {get_module_path(item) for item in items if GALLERY_FIXTURES.intersection(item.fixturenames)}

    def get_sort_key(item):
        path = get_module_path(item)
        # The tests of sims run during the gallery's build, since no timeout of theirs depends on the CPU load.
        return path != FIRST_MODULE, path == LAST_MODULE, path in gallery_modules, not path.startswith("tests/sims/")

    return sorted(items, key=get_sort_key)
