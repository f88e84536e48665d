"""Builds one module of benchmarks/programs as a model, and runs its programs in a page that has only the runtime."""

import json
import shutil
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Page

from livefig import runtime
from livefig.dev import static_server
from livefig.runtime.cache import get_cache_directory
from livefig.runtime.compiler.linker import link_module
from livefig.runtime.pyodide import SCRIPT_DIRECTORY

PROGRAMS_DIRECTORY = Path(__file__).with_name("programs")
MODEL = "timed_model:TimedModel"
MODEL_SOURCE = """from programs import {module_name}
from programs.model import ProgramRunner


class TimedModel(ProgramRunner):
    module = {module_name}
    program_names = {program_names!r}
"""
CONNECT = """async ([hostPath, boot]) => {
  const { createTransport, Runtime } = await import(`./${hostPath}`);
  const site = new URL(".", location).href;
  const failure = Promise.withResolvers();
  const port = new Runtime(boot, site).connect(boot, site);
  const connection = createTransport(port, { progress() {}, failed: failure.reject });
  globalThis.sendCall = async (call) => {
    const reply = await Promise.race([connection.request(JSON.stringify({ calls: [call] })), failure.promise]);
    return new TextDecoder().decode(new Uint8Array(reply, 4, new Uint32Array(reply, 0, 1)[0]));
  };
}"""


class ProgramError(Exception):
    """A program raised an exception, ran as plain Python, or returned a result that differs from the host's."""


@dataclass
class BrowserRunner:
    page: Page
    #: The source of the module of programs.
    source: str
    #: The description of each compiled signature.
    variants: list[dict[str, Any]]

    def send_call(self, *call: Any) -> Any:
        reply = json.loads(self.page.evaluate("(call) => sendCall(call)", list(call)))
        if "error" in reply:
            raise ProgramError(reply["error"])
        return reply["results"][0]

    def run_compiled(self, *arguments: Any) -> Any:
        return json.loads(self.send_call("command", ["run_compiled", arguments])["value"])

    def run_undecorated(self, *arguments: Any) -> Any:
        return json.loads(self.send_call("command", ["run_undecorated", self.source, arguments])["value"])

    def measure_module_kb(self, name: str) -> float:
        """Return the uncompressed size of a WebAssembly module that has only the program `name`."""
        key = self.send_call("command", ["get_function_key", name])["value"]
        exports = [variant["export"] for variant in self.variants if variant["key"] == key]
        paths = [get_cache_directory() / "kernels" / export.removeprefix("run_") / "kernel.o" for export in exports]
        return len(link_module(paths, exports)) / 1000


def read_variants(archive_paths: list[Path]) -> list[dict[str, Any]]:
    data = zstd.decompress(next(path for path in archive_paths if path.name.startswith("model.")).read_bytes())
    return json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])["kernels"]["variants"]


@contextmanager
def open_programs(browser: Browser, module_name: str, program_names: list[str]) -> Iterator[BrowserRunner]:
    """Compile `program_names`, all of which are in `module_name`, and open them in a new page."""
    with TemporaryDirectory() as root, TemporaryDirectory() as site:
        shutil.copytree(PROGRAMS_DIRECTORY, Path(root, "programs"))
        model_source = MODEL_SOURCE.format(module_name=module_name, program_names=program_names)
        Path(root, "timed_model.py").write_text(model_source, "utf-8")
        packed = runtime.build_runtime({MODEL: []}, Path(root))
        host_files = runtime.bundle_scripts([SCRIPT_DIRECTORY / "worker-client.js"])
        for name, path in (packed.files | host_files).items():
            Path(site, name).parent.mkdir(exist_ok=True)
            shutil.copyfile(path, Path(site, name))
        Path(site, "blank.html").write_text('<!doctype html><link rel="icon" href="data:,">', "utf-8")
        with static_server.serve_in_background(Path(site)) as url, browser.new_page() as page:
            page.goto(url + "blank.html")
            page.evaluate(CONNECT, [next(iter(host_files)), packed.get_boot_config(MODEL)])
            source = (PROGRAMS_DIRECTORY / f"{module_name}.py").read_text("utf-8")
            runner = BrowserRunner(page, source, read_variants(packed.models[MODEL].archives))
            runner.send_call("open", {})
            yield runner
