"""The worker process of `livefig serve`. It keeps Panel imported, and records which files each build reads."""

import contextlib
import os
import sys
import traceback
from pathlib import Path
from threading import Thread
from typing import Any

from .. import manifest
from ..runtime.cache import get_cache_directory
from ..support import progress
from ..support.errors import BuildError
from ..support.subprocesses import send_notification, serve_requests
from .file_watcher import FileStates, get_file_state, get_file_states


class Rebuilder:
    def __init__(self, root: Path, output_directory: Path, *files: Path, language: str | None = None) -> None:
        self.language = language
        self.root, self.output_directory, self.files = root, output_directory, files
        self.input_prefixes = tuple(f"{path}{os.sep}" for path in (root, *(file.parent for file in files)))
        #: The state of each project file that a build has read, from before the current build read it.
        self.inputs: FileStates = {}
        self.written_paths: set[str] = set()
        # A virtual environment, the cache or the output may be inside the project directory.
        excluded = (Path(sys.prefix).resolve(), get_cache_directory(), output_directory)
        self.excluded_prefixes = tuple(f"{path}{os.sep}" for path in excluded if not root.is_relative_to(path))
        self.preparation = Thread()
        sys.addaudithook(self._record_file_access)

    def _record_file_access(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], str):
            return
        path = os.path.abspath(arguments[0])  # noqa: PTH100
        if (
            path.startswith(self.input_prefixes)
            and not path.startswith(self.excluded_prefixes)
            and not path.endswith(".pyc")
        ):
            if arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self.written_paths.add(path)
            elif path not in self.inputs and Path(path).is_file():
                self.inputs[path] = get_file_state(path)

    def __call__(self, request: Any) -> Any:
        return self.prepare_next_build() if request == "prepare" else self.build(**request)

    def prepare_next_build(self) -> None:
        """Start what the next build will need. The first one does not wait for Python and the kernel compiler."""
        from ..runtime.model_bundle import start_workers

        def run_preparation() -> None:
            # An error here recurs, and is reported, in the build that needs the failed step.
            with contextlib.suppress(BuildError, OSError):
                start_workers()

        if not self.preparation.is_alive():
            self.preparation = Thread(target=run_preparation, daemon=True)
            self.preparation.start()
        from ..site import rendering  # noqa: F401

    def build(self, build_id: str, required_names: list[str]) -> dict[str, Any]:
        """Return the "error_message", if any, the "compiled_names", and the "inputs" whose change requires a rebuild.

        Of the figures that are not in the cache, only `required_names` are compiled.
        """
        from ..site.builder import LazyBuild, build_site

        if required_names and self.preparation.is_alive():
            with progress.track_step("Starting Python and the kernel compiler"):
                self.preparation.join()
        lazy_build = LazyBuild(build_id, required_names)
        self.inputs = get_file_states([*self.inputs, self.root / manifest.FILE_NAME, *self.files])
        directories, error_message = [self.root], None
        try:
            site = manifest.load_manifest(self.root, self.files).override(language=self.language)
            pictures = str(self.root / site.contents.pictures)
            self.inputs[pictures] = get_file_state(pictures)
            directories += [self.root / (entry.figure or entry.name) for _, entry in site.iter_entries()]
            # The output directory is temporary and has no other owner.
            build_site(site, self.output_directory, replace=True, lazy_build=lazy_build)
        except (BuildError, OSError) as error:
            error_message = str(error).replace(f"{self.root}{os.sep}", "")
        except Exception:
            error_message = traceback.format_exc()
        inputs = {path: state for path, state in self.inputs.copy().items() if path not in self.written_paths}
        if error_message:
            # The fix may be to create a file.
            inputs = get_file_states([*directories, *(Path(path).parent for path in inputs)]) | inputs
        return {"error_message": error_message, "compiled_names": lazy_build.compiled_names, "inputs": inputs}


def _send_progress(steps: list[progress.Step]) -> None:
    lines = [": ".join(filter(None, [step.description, step.detail])) for step in steps]
    fraction = next((step.fraction for step in steps if step.fraction is not None), None)
    send_notification({"text": "\n".join(lines), "fraction": fraction})


if __name__ == "__main__":
    progress.listeners.append(_send_progress)
    serve_requests(Rebuilder(*map(Path, sys.argv[2:]), language=sys.argv[1] or None))
