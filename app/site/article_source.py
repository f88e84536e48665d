"""Parses an article's Markdown file, and finds the figures that its code blocks define."""

from pathlib import Path
from typing import Any

from markdown_it.token import Token

from ..blocks import Block, create_blocks, parse_fence
from ..manifest import Manifest
from ..support.errors import BuildError
from .front_matter import split_front_matter
from .markdown import parser


def parse_article(path: Path) -> tuple[dict[str, Any], list[Token]]:
    """Return the fields of the front matter, and the tokens of the text."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BuildError(f"{path}: this file is not UTF-8; save it as that") from None
    fields, text = split_front_matter(text, path)
    return fields, parser.parse(text)


def find_blocks(path: Path, tokens: list[Token]) -> dict[int, Block]:
    """Return the `python livefig` blocks of the article at `path`, by their indices in `tokens`."""
    fences = {
        index: fence
        for index, token in enumerate(tokens)
        if token.type == "fence" and token.map
        if (fence := parse_fence(path, token.map[0] + 1, token.info, token.content))
    }
    return dict(zip(fences, create_blocks([*fences.values()], path.stem), strict=True))


def list_site_blocks(manifest: Manifest) -> list[Block]:
    """Return the blocks of every article. A missing file is skipped, since `load_articles` reports it."""
    paths = filter(Path.is_file, (manifest.path.parent / file for file in manifest.contents.articles))
    return [block for path in paths for block in find_blocks(path, parse_article(path)[1]).values()]
