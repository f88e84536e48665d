"""The worker process of `publishing.publish_blocks`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ..blocks import Block
from ..manifest import FILE_NAME, Contents, Entry, Manifest, Section, load_manifest
from ..site.builder import build_site
from ..site.output import publish_site
from ..support.errors import BuildError
from ..support.strings import find_built_in_language
from ..support.subprocesses import serve_requests


def create_block_manifest(blocks: list[Block], root: Path, title: str, language: str = "en") -> Manifest:
    """Return a site that has only `blocks`, with the options of the panel.yaml in `root` if there is one."""
    if (root / FILE_NAME).exists():
        manifest = load_manifest(root, require_pages=False)
    else:
        manifest = Manifest(Contents(version=1, title=title), root, root / FILE_NAME, None)
    if "language" not in manifest.contents.model_fields_set:
        manifest = manifest.override(language=find_built_in_language(language))
    sections = [Section(figures=[*map(Entry.from_block, blocks)])]
    # The file's `url` is that of its own figures, which are published elsewhere.
    contents = manifest.contents.model_copy(update={"sections": sections, "articles": [], "url": None})
    return replace(manifest, contents=contents)


def handle_request(request: dict[str, Any]) -> list[str]:
    """Build the request's "blocks" into its "output_directory", and return the author's published files."""
    blocks = TypeAdapter(list[Block]).validate_python(request["blocks"])
    output_directory = Path(request["output_directory"])
    try:
        if not blocks:
            publish_site({}, output_directory, replace=True)
            return []
        manifest = create_block_manifest(blocks, Path(request["root"]), request["title"], request["language"])
        return [*map(str, build_site(manifest, output_directory, replace=True))]
    except OSError as error:
        raise BuildError(str(error)) from None


if __name__ == "__main__":
    serve_requests(handle_request)
