"""The MkDocs plugin `livefig`, which makes a live figure of each `python livefig` block."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from markdown_it.token import Token
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, meta

from .blocks import Block
from .manifest import FILE_NAME
from .posts import python_markdown
from .posts.markup import render_figure
from .posts.publishing import publish_blocks
from .support.errors import BuildError

#: The directory of the figures and their runtime, relative to `site_dir`.
FIGURES_DIRECTORY = "assets/livefig"
#: Markdown renders a placeholder unchanged, and a tight list omits its paragraph. The group is the name's hexadecimal.
PLACEHOLDER_PATTERN = re.compile(r"(<p>)?livefigblock([0-9a-f]+)x(?(1)</p>)")
#: Matches the end of the URL of a document that loads in a frame. The group is its path in FIGURES_DIRECTORY.
FRAME_URL_PATTERN = re.compile(rf"/{FIGURES_DIRECTORY}/([\w-]+/embed\.html|runtime/hub\.\w+\.html)$")

logger = get_plugin_logger("livefig")


class PluginConfig(base.Config):
    #: The default of each block's `source` option.
    show_source = config_options.Type(bool, default=False)


class LivefigPlugin(BasePlugin[PluginConfig]):
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self._blocks: dict[str, Block] = {}
        self._scanned_uris: set[str] = set()

    # Before plugins that add or remove lines, and before the Material blog takes its excerpts.
    @event_priority(75)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if not (blocks := self._scan_page(page.file, config, markdown)):
            return markdown
        return python_markdown.replace_blocks(
            markdown,
            blocks,
            lambda block: f"livefigblock{block.name.encode().hex()}x",
            show_source=self.config.show_source,
            has_nested_fences="pymdownx.superfences" in config.markdown_extensions,
        )

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        return self._expand_placeholders(html, page)

    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        """With --dirty, MkDocs does not read unchanged pages, but their figures must stay in the site."""
        for file in files.documentation_pages():
            if file.src_uri not in self._scanned_uris:
                self._scan_page(file, config)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """A blog's index has excerpts of other pages, which are not part of its own content."""
        return self._expand_placeholders(output, page)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        output_directory = Path(config.site_dir, FIGURES_DIRECTORY)
        with _convert_errors():
            paths = publish_blocks(
                [*self._blocks.values()],
                output_directory,
                root=_get_root(config),
                title=config.site_name,
                language=str(config.theme.get("language") or config.theme.locale),
            )
        for path in paths:
            logger.info(f"The figures publish {path}")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        """Serve frames without MkDocs's reload script.

        Each copy of it holds a connection open, and a browser allows six, so a few figures would block all downloads.
        """
        default_app = server.get_app()
        assert default_app

        def serve_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            match = FRAME_URL_PATTERN.search(environ["PATH_INFO"])
            if not match or not (path := Path(config.site_dir, FIGURES_DIRECTORY, match[1])).is_file():
                return default_app(environ, start_response)
            content = path.read_bytes()
            start_response("200 OK", [("Content-Type", "text/html"), ("Content-Length", str(len(content)))])
            return [content]

        server.set_app(serve_request)
        if (manifest_path := _get_root(config) / FILE_NAME).exists():
            server.watch(str(manifest_path))

    def _scan_page(self, file: File, config: MkDocsConfig, markdown: str | None = None) -> list[tuple[Block, Token]]:
        """Record and return the blocks of `file`. `markdown` is its text after the front matter, if that was read."""
        self._scanned_uris.add(file.src_uri)
        if markdown is not None and "livefig" not in markdown:
            return []
        source = file.content_string
        body, _ = meta.get_data(source)
        path = Path(file.abs_src_path or Path(config.docs_dir, file.src_uri))
        post_id = file.src_uri.removesuffix(path.suffix)
        with _convert_errors():
            blocks = python_markdown.find_blocks(
                body if markdown is None else markdown, path, post_id, source.count("\n") - body.count("\n")
            )
        self._blocks |= {block.name: block for block, _ in blocks}
        return blocks

    def _expand_placeholders(self, html: str, page: Page) -> str:
        figures_url, indices = get_relative_url(FIGURES_DIRECTORY, page.url), count()

        def expand_placeholder(match: re.Match[str]) -> str:
            block = self._blocks[bytes.fromhex(match[2]).decode()]
            return render_figure(block, figures_url, include_script=next(indices) == 0)

        return PLACEHOLDER_PATTERN.sub(expand_placeholder, html)


def _get_root(config: MkDocsConfig) -> Path:
    """Return the directory of mkdocs.yml."""
    return Path(config.config_file_path or "mkdocs.yml").absolute().parent


@contextmanager
def _convert_errors() -> Iterator[None]:
    """MkDocs shows a PluginError without a traceback."""
    try:
        yield
    except BuildError as error:
        raise PluginError(str(error)) from None
