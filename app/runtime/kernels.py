"""Requests a model's kernels from a pool of compiler processes, which persist between builds."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, NamedTuple

from ..support import inline_modules
from ..support.errors import BuildError
from ..support.overrides import get_overrides
from ..support.progress import Step
from ..support.subprocesses import WorkerProcess
from . import dry_run
from .cache import get_cache_directory
from .imports import Sources

#: By cache directory, which a compiler reads from the environment at start-up. The last one used is used first, since
#: it remembers the functions that an edit has not changed.
_idle_compilers: defaultdict[Path, LifoQueue[WorkerProcess]] = defaultdict(LifoQueue)


def _acquire_compiler(pool: LifoQueue[WorkerProcess]) -> WorkerProcess:
    try:
        while not (compiler := pool.get_nowait()).is_alive:
            compiler.stop()
    except Empty:
        return WorkerProcess.start_module("The kernel compiler", f"{__package__}.compiler.service")
    return compiler


def _send_request(request: Any, on_notification: Callable[[Any], None] | None = None) -> Any:
    pool = _idle_compilers[get_cache_directory()]
    compiler = _acquire_compiler(pool)
    try:
        compiler.send(request)
        return compiler.receive(on_notification=on_notification)
    except BuildError:
        raise
    except BaseException:
        # The compiler is still busy, and its reply would answer the next request.
        compiler.stop()
        raise
    finally:
        pool.put(compiler)


def warm_up_compiler() -> None:
    """Make a compiler run its slow initialisation before the first kernel is requested."""
    _send_request(None)


class CompiledModel(NamedTuple):
    #: The WebAssembly module, if there is one, by its path in the browser.
    files: dict[str, bytes]
    #: What static/runtime/kernels.js needs in order to load it.
    header: dict[str, Any] | None
    warnings: list[str]
    #: What the dry run needs in order to look for an integer overflow, if the host found a candidate.
    overflow_job: dict[str, Any] | None


def compile_kernels(model: str, sources: Sources, root: Path, step: Step) -> CompiledModel:
    """Compile the functions that `model`, named "module:Class", defines or imports. Report each to `step`."""
    author_paths = {str(sources.files[name]): name for name in sources.author_paths}
    request = {"root": root, "model": model, "modules": [*sources.modules], "author_paths": author_paths}
    # The compiler must see the code that the browser runs.
    request["texts"] = {path: sources.read_file(name).hex() for path, name in author_paths.items()}
    request["inline_modules"] = {name: item for name in sources.modules if (item := inline_modules.get_module(name))}
    request["overrides"] = {name: path for name, path in get_overrides().items() if name in sources.modules}
    request["timeouts_s"] = {"python": dry_run.PYTHON_TIMEOUT_S, "kernel": dry_run.PROCESS_TIMEOUT_S}
    reply = _send_request(request, lambda progress: step.update(*progress))
    files, header = {}, None
    if reply["directory"]:
        path = f"/kernels/{Path(reply['directory']).name}.wasm"
        files[path] = Path(reply["directory"], "module.wasm").read_bytes()
        header = {"path": path, "variants": reply["variants"]}
    return CompiledModel(files, header, reply["warnings"], reply["overflow_job"])
