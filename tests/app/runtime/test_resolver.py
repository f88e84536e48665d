"""The choice of versions, with real pip, a local index and a local mirror."""

import shutil
from dataclasses import replace

import pytest
from registries import write_lock, write_wheel

from livefig.runtime import lock
from livefig.runtime.extra_packages import fetch_packages
from livefig.runtime.libraries import BASE_VERSIONS
from livefig.support.errors import BuildError

pytestmark = pytest.mark.usefixtures("wheel_directory")


@pytest.fixture
def create_lock(mirror_directory):
    return lambda **dependencies: lock.load_lock(str(write_lock(mirror_directory, dependencies)))


def resolve_versions(requirements, package_lock):
    return {package.name: package.version for package in fetch_packages(requirements, package_lock)}


def test_markers_are_evaluated_for_browser(wheel_directory, create_lock):
    requirements = [
        'browser; sys_platform == "emscripten" and python_version == "3.14" and platform_machine == "wasm32"',
        'host; sys_platform != "emscripten"',
        'newer; python_version >= "3.15"',
        'requested; extra == "fast"',
        'optional; extra == "docs"',
        "numpy>=2",
    ]
    write_wheel(wheel_directory, "outer", requirements=requirements)
    write_wheel(wheel_directory, "browser")
    write_wheel(wheel_directory, "requested")
    listed = ['outer[fast]; platform_system == "Emscripten"', 'host; platform_system != "Emscripten"']
    assert resolve_versions(listed, create_lock()).keys() == {"outer", "browser", "requested"}


def test_default_order_is_index_then_lock(wheel_directory, mirror_directory, create_lock, monkeypatch):
    """A dependency of a package from the lock comes from the lock, though the index has a newer one."""
    write_wheel(wheel_directory, "pure", "2.0", requirements=["compiled"])
    write_wheel(wheel_directory, "helper", "2.0")
    for name in "pure", "compiled", "helper":
        write_wheel(mirror_directory, name)
    monkeypatch.setattr(lock, "get_default_source", lambda: mirror_directory)
    default_lock = replace(create_lock(compiled=["helper", "numpy"]), source=None)
    assert resolve_versions(["pure"], default_lock) == {"pure": "2.0", "compiled": "1.0", "helper": "1.0"}


def test_configured_source_precedes_index(wheel_directory, mirror_directory, create_lock, capsys):
    for name in "mirrored", "pinned", "absent":
        write_wheel(mirror_directory, name)
        write_wheel(wheel_directory, name, "2.0")
    mirror_lock = create_lock()
    next(mirror_directory.glob("absent-*")).unlink()
    versions = resolve_versions(["mirrored", "pinned>=2", "absent"], mirror_lock)
    assert versions == {"mirrored": "1.0", "pinned": "2.0", "absent": "2.0"}
    assert "The package source lacks absent" in capsys.readouterr().err


def test_hash_mismatch_does_not_fall_back_to_index(wheel_directory, mirror_directory, create_lock):
    path = write_wheel(mirror_directory, "solver")
    shutil.copy(path, wheel_directory)
    mirror_lock = create_lock()
    write_wheel(mirror_directory, "solver", files={"solver.py": "altered = True"})
    with pytest.raises(BuildError, match="wrong SHA-256"):
        fetch_packages(["solver"], mirror_lock)


def test_lock_decides_dependencies(mirror_directory, create_lock):
    write_wheel(mirror_directory, "solver", requirements=["sockets", "helper>=5"])
    write_wheel(mirror_directory, "helper")
    assert resolve_versions(["solver"], create_lock(solver=["helper"])) == {"solver": "1.0", "helper": "1.0"}


def test_numpy_bound_stops_resolution(mirror_directory, create_lock):
    write_wheel(mirror_directory, "solver", requirements=["numpy<2.5"])
    message = rf"solver 1.0 requires numpy<2.5\nThe browser has numpy {BASE_VERSIONS['numpy']}"
    with pytest.raises(BuildError, match=message):
        fetch_packages(["solver"], create_lock(solver=["numpy"]))


def test_resolver_backtracks_to_older_version(wheel_directory, create_lock):
    write_wheel(wheel_directory, "solver", "2.0", requirements=["numpy>=99"])
    write_wheel(wheel_directory, "solver", "1.0", requirements=["numpy"])
    assert resolve_versions(["solver"], create_lock()) == {"solver": "1.0"}


def test_unavailable_version_names_both_sources(mirror_directory, create_lock):
    write_wheel(mirror_directory, "solver")
    with pytest.raises(BuildError, match=r"(?s)requires solver>=2.*No matching distribution.*has only solver 1\.0"):
        fetch_packages(["solver>=2"], create_lock())


def test_later_resolution_needs_no_source(wheel_directory, mirror_directory, create_lock):
    write_wheel(wheel_directory, "outer", requirements=["inner"])
    write_wheel(mirror_directory, "inner")
    mirror_lock = create_lock()
    packages = fetch_packages(["outer"], mirror_lock)
    shutil.rmtree(wheel_directory)
    shutil.rmtree(mirror_directory)
    assert fetch_packages(["outer"], mirror_lock) == packages
    assert [package.path.is_file() for package in packages] == [True, True]


def test_wheel_path_is_a_requirement(tmp_path, create_lock):
    assert resolve_versions([str(write_wheel(tmp_path, "private", "0.3"))], create_lock()) == {"private": "0.3"}


def test_invalid_requirement_is_named(create_lock):
    with pytest.raises(BuildError, match="`packages` has 'scipy sympy', which is not a requirement"):
        fetch_packages(["scipy sympy"], create_lock())
