"""Builds the figures of a blog's blocks, as one site, in a worker process.

The author's code then cannot alter or end the generator's process, and a preview server's rebuilds find Panel imported.
"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ..blocks import Block
from ..support.subprocesses import WorkerProcess


@cache
def _get_worker() -> WorkerProcess:
    return WorkerProcess.start_module("The build of the figures", f"{__package__}.worker")


def publish_blocks(
    blocks: Sequence[Block], output_directory: Path, *, root: Path, title: str, language: str = "en"
) -> list[Path]:
    """Write the figures of `blocks` to `output_directory`, and delete those of earlier builds.

    The site's options come from the panel.yaml in `root`, if there is one, and otherwise `title` is its title.
    `language` is the blog's, and applies if it is built in and panel.yaml names none.
    Return the author's modules and data files that were published. Raise BuildError if any block fails.
    """
    if not blocks and not output_directory.exists():
        return []
    if not _get_worker().is_alive:
        _get_worker.cache_clear()
    worker = _get_worker()
    request = {"root": root.resolve(), "output_directory": output_directory.resolve(), "title": title}
    worker.send(request | {"language": language, "blocks": [*map(asdict, blocks)]})
    try:
        published_paths = set(map(Path, worker.receive()))
    except KeyboardInterrupt:
        worker.stop()
        raise
    return sorted(published_paths - {block.module.path.resolve() for block in blocks})
