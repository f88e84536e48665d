"""Finds and replaces blocks in the dialect of Python-Markdown, whose own parser keeps no line numbers.

A CommonMark parser does the work, with one more rule for the containers that Python-Markdown's extensions add.
"""

import re
from collections.abc import Callable
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from ..blocks import Block, create_blocks, parse_fence

INDENT_WIDTH = 4
#: Opens an admonition, a collapsible block, a content tab, a definition or a footnote, whose content is indented.
CONTAINER_PATTERN = re.compile(r"(!!!|\?\?\?\+?) ?\w|===[!+]* +\"|: +\S|\[\^[^\]]+\]:")
#: Opens HTML whose content is never Markdown. Any other element may have the attribute `markdown`.
RAW_HTML_PATTERN = re.compile(r"<(!--|(pre|script|style|textarea)\b)", re.IGNORECASE)


def _get_line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _parse_container(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    if state.is_code_block(start_line) or not CONTAINER_PATTERN.match(_get_line(state, start_line)):
        return False
    if not silent:
        outer_indent = state.blkIndent
        state.blkIndent, state.line = state.sCount[start_line] + INDENT_WIDTH, start_line + 1
        state.md.block.tokenize(state, start_line + 1, end_line)
        state.blkIndent = outer_indent
    return True


def _parse_raw_html(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    is_raw = bool(RAW_HTML_PATTERN.match(_get_line(state, start_line)))
    return is_raw and html_block(state, start_line, end_line, silent)


def _create_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").disable(["inline", "reference"])
    parser.block.ruler.before("fence", "container", _parse_container, {"alt": ["paragraph"]})
    parser.block.ruler.at("html_block", _parse_raw_html, {"alt": ["paragraph"]})
    return parser


_parser = _create_parser()


def find_blocks(text: str, path: Path, post_id: str, line_offset: int = 0) -> list[tuple[Block, Token]]:
    """Return each block in `text` with its token. `line_offset` lines of the file at `path` precede `text`."""
    pairs = [
        (fence, token)
        for token in (_parser.parse(text) if "livefig" in text else ())
        if token.type == "fence" and token.map
        if (fence := parse_fence(path, line_offset + token.map[0] + 1, token.info, token.content))
    ]
    blocks = create_blocks([fence for fence, _ in pairs], post_id)
    return [(block, token) for block, (_, token) in zip(blocks, pairs, strict=True)]


def replace_blocks(
    text: str,
    blocks: list[tuple[Block, Token]],
    format_placeholder: Callable[[Block], str],
    *,
    show_source: bool,
    has_nested_fences: bool,
) -> str:
    """Replace each of `blocks` with a placeholder paragraph, after its code if that is to be shown.

    `show_source` is the default for that. `has_nested_fences` is whether the renderer accepts an indented fence.
    """
    lines = re.split(r"\r\n?|\n", text)
    for block, token in reversed(blocks):
        assert token.map
        start, end = token.map
        opening_prefix = lines[start].partition(token.markup)[0]
        prefix = re.sub(r"[^>\s]", " ", opening_prefix)
        has_list_marker = prefix != opening_prefix
        if has_list_marker:
            prefix += " " * (-len(prefix) % INDENT_WIDTH)
        replacement = [format_placeholder(block), ""]
        if show_source if block.shows_source is None else block.shows_source:
            code_lines = block.code.split("\n")
            if has_nested_fences or not prefix:
                replacement[:0] = [f"{token.markup}python", *code_lines, token.markup, ""]
            else:
                replacement[:0] = [*(" " * INDENT_WIDTH + line for line in code_lines), ""]
        lines[start:end] = [opening_prefix, *(prefix + line for line in replacement)]
    return "\n".join(lines)
