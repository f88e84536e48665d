"""Speaks to `sims.editing.player` in a real worker, with no editor or figure around it."""

import base64
import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from public_host import run_public_host

from livefig import runtime
from livefig.runtime.archives import describe_download, get_site_path
from livefig.runtime.editing_archive import build_editing_archive
from livefig.site import editing_kit, figure_loader

CONNECT = """(boot) => {
  globalThis.worker?.terminate();
  globalThis.worker = new Worker(boot.worker.name, { type: "module" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ id: 1, boot, site: new URL(".", location).href, config: {} }, [port2]);
  globalThis.request = (text) => new Promise((resolve, reject) => {
    worker.onmessage = port1.onmessage = ({ data }) => {
      if (data.failed) reject(new Error(data.failed));
      if (!(data instanceof ArrayBuffer)) return;
      resolve(new TextDecoder().decode(new Uint8Array(data, 4, new Uint32Array(data, 0, 1)[0])));
    };
    port1.postMessage(text);
  });
}"""


class EditingDriver:
    def __init__(self, browser_page, figures):
        self.page, self._figures = browser_page, figures
        self.figure_names = [*figures]

    def start(self, name):
        """Replace the worker with one that is prepared to run edits of the figure `name`."""
        self.boot, files = self._figures[name]
        self.sources = {file["path"]: file["source"] for file in files}
        self.page.evaluate(CONNECT, self.boot)
        reply = self.request(["prepare", {"files": files}])
        assert "error" not in reply, reply["error"]
        return self

    def request(self, *calls):
        """Return the reply's header."""
        return json.loads(self.page.evaluate("text => request(text)", json.dumps({"calls": calls})))

    def edit(self, *replacements, then=(), trial=False, **options):
        """Apply each (path, old text, new text) to the original sources. `options` are those of "open"."""
        sources = apply_replacements(self.sources, replacements)
        return self.request(["edit", {"sources": sources, "open": options, "trial": trial}], *then)


def apply_replacements(sources, replacements):
    sources = dict(sources)
    for path, old, new in replacements:
        assert sources[path].count(old) == 1, (path, old)
        sources[path] = sources[path].replace(old, new)
    return sources


@contextmanager
def open_editing_driver(browser, manifest):
    """Build the runtime of every figure in `manifest`, and yield a driver."""
    pages = figure_loader.load_pages(manifest)
    rendered = {name: page.render() for name, page in pages.items()}
    roots = {rendered[name]["model"]: page.root for name, page in pages.items()}
    models = {page["model"]: page["packages"] for page in rendered.values()}
    bundle, archive = runtime.build_runtime(models, roots), build_editing_archive()
    figures = {}
    for name, page in pages.items():
        boot = bundle.get_boot_config(rendered[name]["model"])
        boot |= {"parts": [*boot["parts"], describe_download(archive)], "playerModule": "sims.editing.player"}
        figures[name] = boot, editing_kit.describe_editable_files(page, rendered[name])
    with TemporaryDirectory() as directory:
        Path(directory, "runtime").mkdir()
        Path(directory, "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
        for name, path in (bundle.files | {get_site_path(archive): archive}).items():
            if name.startswith("runtime/"):
                shutil.copyfile(path, Path(directory, name))
        with run_public_host(Path(directory)) as url, browser.new_page() as browser_page:
            browser_page.goto(url)
            yield EditingDriver(browser_page, figures)


def write_project(page, directory, replacements=(), defaults=None):
    """Write the project of the figure `page` to `directory`, as the editor does. Return its description."""
    rendered = page.render()
    originals = {file["path"]: file["source"] for file in editing_kit.describe_editable_files(page, rendered)}
    sources = apply_replacements(originals, replacements)
    project = json.loads(json.dumps(editing_kit.describe_project(page, rendered)))
    for file in project["files"]:
        if file.get("only_if_edited") and sources[file["source"]] == originals[file["source"]]:
            continue
        text = sources[file["source"]] if "source" in file else file.get("text", "")
        text += f"{json.dumps(defaults or {})}\n" if file.get("append_defaults") else ""
        (directory / file["path"]).parent.mkdir(parents=True, exist_ok=True)
        (directory / file["path"]).write_bytes(base64.b64decode(file["base64"]) if "base64" in file else text.encode())
    return project
