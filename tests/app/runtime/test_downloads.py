"""The build's downloads work under the author's pip and npm settings, or show the tool's own error."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import dev
import pytest
from registries import run_npm_registry, write_wheel

from livefig.runtime import fetch_npm_package
from livefig.runtime.wheels import download_wheels
from livefig.support.errors import BuildError


@pytest.mark.parametrize("source", ["environment", "file"])
def test_pip_install_settings_do_not_apply(wheel_directory, monkeypatch, tmp_path, source):
    write_wheel(wheel_directory, "outer", requirements=["inner"])
    elsewhere = wheel_directory / "elsewhere"
    settings = dict.fromkeys(["user", "dry-run", "no-deps", "require-virtualenv"], "1") | {"no-binary": ":all:"}
    settings |= dict.fromkeys(["prefix", "root", "target"], str(elsewhere))
    if source == "file":
        config = wheel_directory / "pip.conf"
        config.write_text("[global]\n" + "".join(f"{name} = {value}\n" for name, value in settings.items()))
        settings = {"config-file": str(config)}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name.upper().replace('-', '_')}", value)
    assert download_wheels(["outer"], tmp_path) == [tmp_path / "outer-1.0-py3-none-any.whl"]
    assert not elsewhere.exists()


def test_missing_wheel_is_named(wheel_directory, tmp_path):
    write_wheel(wheel_directory, "native", tag="cp314-cp314-win_amd64")
    with pytest.raises(BuildError, match=r"No matching distribution found for native\n.*pure Python"):
        download_wheels(["native"], tmp_path)


def test_pip_error_is_shown_without_guess(wheel_directory, monkeypatch, tmp_path):
    write_wheel(wheel_directory, "outer")
    monkeypatch.setenv("PIP_REQUIRE_HASHES", "1")
    with pytest.raises(BuildError, match="--require-hashes") as raised:
        download_wheels(["outer"], tmp_path)
    assert "pure Python" not in str(raised.value)


def test_connection_error_is_not_blamed_on_wheel(unreachable_index, monkeypatch, tmp_path):
    with pytest.raises(BuildError, match="Retrying") as raised:
        download_wheels(["outer"], tmp_path)
    assert "pure Python" not in str(raised.value)
    monkeypatch.setattr(dev, "PYTHON", Path(sys.executable))
    assert "Numba" not in dev.explain_install_failure()


@pytest.mark.parametrize(("tag", "is_named"), [("cp315-cp315-other_platform", True), ("py3-none-any", False)])
def test_dev_script_names_missing_numba_wheel(wheel_directory, monkeypatch, tag, is_named):
    write_wheel(wheel_directory, "numba", version("numba"), tag)
    monkeypatch.setattr(dev, "PYTHON", Path(sys.executable))
    assert ("no wheel of numba" in dev.explain_install_failure()) == is_named


@pytest.mark.skipif(not (shutil.which("npm") and shutil.which("openssl")), reason="requires npm and openssl")
def test_npm_cafile_is_trusted(tmp_path, monkeypatch):
    certificate, npmrc = tmp_path / "registry.pem", tmp_path / "npmrc"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=registry"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"]
    certificate.write_bytes(subprocess.run([*command, "-keyout", "-"], capture_output=True, check=True).stdout)
    monkeypatch.setenv("LIVEFIG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(npmrc))
    monkeypatch.delenv("DENO_CERT", raising=False)
    with run_npm_registry(tmp_path, certificate) as url:
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", url)
        with pytest.raises(BuildError, match="invalid peer certificate"):
            fetch_npm_package("inner", "1.0.0")
        npmrc.write_text(f"cafile={certificate.as_posix()}\n")
        assert "1234" in (fetch_npm_package("inner", "1.0.0") / "index.js").read_text()


def test_dev_script_installs_into_virtual_environment(wheel_directory, monkeypatch):
    write_wheel(wheel_directory, "outer")
    monkeypatch.setenv("PIP_USER", "1")
    monkeypatch.setenv("PIP_TARGET", str(wheel_directory / "target"))
    monkeypatch.setenv("PIP_PREFIX", str(wheel_directory / "prefix"))
    # The last --root wins, and keeps the installation within the test's directory.
    root = wheel_directory / "root"
    command = [sys.executable, "-m", "pip", "install", *dev.PIP_LOCATION_OPTIONS, f"--root={root}", "outer"]
    subprocess.run(command, check=True)
    (installed,) = wheel_directory.rglob("outer.py")
    assert installed.is_relative_to(root.joinpath(*dev.ENVIRONMENT.parts[1:]))
