"""A bare page that holds the runtime and the models in ./author, with no figure around them."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from page_config_script import render_config_script
from public_host import run_public_host

from livefig import runtime
from livefig.dev import static_server
from livefig.runtime import pyodide
from livefig.runtime.lock import SOURCE_VARIABLE
from livefig.runtime.pyodide import SCRIPT_DIRECTORY

MODELS = {"probe": "probe:Probe", "dice": "dice:Dice"}
PAGE = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import { createTransport, Runtime } from "./HOST";
globalThis.openModel = (boot) => {
  const site = new URL(".", location).href;
  globalThis.runtime ??= new Runtime(boot, site);
  const seen = { progress: [], failed: [] };
  const line = createTransport(runtime.connect(boot, site), {
    progress: (fraction) => seen.progress.push(fraction),
    failed: (error) => seen.failed.push(error.message),
  });
  const ask = async (...calls) => {
    const reply = await line.request(JSON.stringify({ calls }));
    return JSON.parse(new TextDecoder().decode(new Uint8Array(reply, 4, new Uint32Array(reply, 0, 1)[0])));
  };
  return { ask, seen, close: line.close, opened: ask(["open", {}]) };
};
</script>"""


@pytest.fixture(scope="session")
def author_directory():
    return Path(__file__).with_name("author")


@pytest.fixture(scope="session")
def runtime_bundle(author_directory):
    return runtime.build_runtime({model: [] for model in MODELS.values()}, author_directory)


@pytest.fixture(scope="session")
def boot_configs(runtime_bundle):
    return {name: runtime_bundle.get_boot_config(model) for name, model in MODELS.items()}


def write_bare_site(runtime_bundle, directory):
    host = runtime.bundle_scripts([SCRIPT_DIRECTORY / "worker-client.js"])
    for name, path in (runtime_bundle.files | host).items():
        (directory / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, directory / name)
    (directory / "index.html").write_text(PAGE.replace("HOST", next(iter(host))) + render_config_script())
    (directory / "sandbox.html").write_text('<iframe sandbox="allow-scripts" src="index.html"></iframe>')
    return directory


@pytest.fixture(scope="session")
def bare_site_directory(runtime_bundle, tmp_path_factory):
    return write_bare_site(runtime_bundle, tmp_path_factory.mktemp("bare"))


@pytest.fixture(scope="session")
def bare_site_url(bare_site_directory):
    with run_public_host(bare_site_directory) as url:
        yield url


@pytest.fixture(scope="module")
def create_evaluator(browser, author_directory, tmp_path_factory):
    """Given a model in ./author, return a function that evaluates a Python expression in its module, in the browser."""

    def create(model):
        runtime_bundle = runtime.build_runtime({model: []}, author_directory)
        page = stack.enter_context(browser.new_page())
        page.goto(
            stack.enter_context(run_public_host(write_bare_site(runtime_bundle, tmp_path_factory.mktemp("bare"))))
        )
        page.evaluate("boot => (globalThis.probe = openModel(boot)).opened", runtime_bundle.get_boot_config(model))

        def evaluate(expression):
            reply = page.evaluate("text => probe.ask(['command', ['evaluate', text]])", expression)
            assert "error" not in reply, reply["error"]
            return reply["results"][0]["value"]

        return evaluate

    with ExitStack() as stack:
        yield create


@pytest.fixture(scope="module")
def evaluate_in_browser(create_evaluator):
    return create_evaluator(MODELS["probe"])


@pytest.fixture
def wheel_directory(tmp_path, monkeypatch):
    """An empty directory that is pip's only source."""
    (directory := tmp_path / "index").mkdir()
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", directory.as_uri())
    return directory


@pytest.fixture
def unreachable_url():
    """The URL of a local port that has just been closed."""
    with static_server.create_listener() as listener:
        return f"http://{static_server.LOOPBACK}:{listener.getsockname()[1]}/"


@pytest.fixture
def unreachable_index(wheel_directory, unreachable_url, monkeypatch):
    monkeypatch.delenv("PIP_NO_INDEX")
    monkeypatch.setenv("PIP_INDEX_URL", unreachable_url)


@pytest.fixture
def mirror_directory(tmp_path, monkeypatch):
    """An empty directory for Pyodide's packages, in a test with an empty cache and no package source."""
    distribution = pyodide.fetch_distribution()
    monkeypatch.setattr(pyodide, "fetch_distribution", lambda: distribution)
    monkeypatch.setenv("LIVEFIG_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv(SOURCE_VARIABLE)
    (tmp_path / "mirror").mkdir()
    return tmp_path / "mirror"
