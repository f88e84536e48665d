"""The Markdown dialect of articles and figure texts: GitHub's, with equations as MathML and HTML left as text."""

import re
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore, smartquotes, text_join
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from ..support.errors import BuildError

#: Matches at a dollar sign that does not open an equation, because the next one cannot close it.
LITERAL_DOLLAR_PATTERN = re.compile(
    r"""
      \$ [^$]+ \$ \.?\d                              # $5-$10: an amount follows the next sign, as in Pandoc
    | \$ \w [^$]* (?<![\^_\\]) [-–—/:*(`] \$ [\w\\]  # $HOME/$USER: the next sign starts a word
    | (?<=\d) \$ [-–—/] \d[\d.,]* \$                 # 5$-10$
    """,
    re.VERBOSE,
)
COMMENT_PATTERN = re.compile(r"<!--.*?-->", re.DOTALL)
HEADING_ID_PATTERN = re.compile(r"\s*\{\s*#([\w-]+)\s*\}$")


def _render_mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:
        # Its errors share no base class, and have no message.
        raise BuildError(f"The equation ${latex.strip()}$ cannot be read. Check its braces and subscripts.") from None


def _render_inline_display_math(_renderer: Any, tokens: list[Token], index: int, *_: Any) -> str:
    """The plugin would emit a div, which ends the paragraph around it."""
    return f'<span class="math block">{_render_mathml(tokens[index].content, {"display_mode": True})}</span>'


def _parse_literal_dollar(state: StateInline, silent: bool) -> bool:
    if not LITERAL_DOLLAR_PATTERN.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def _skip_inline_comment(state: StateInline, _silent: bool) -> bool:
    if match := COMMENT_PATTERN.match(state.src, state.pos, state.posMax):
        state.pos = match.end()
    return bool(match)


def _skip_block_comment(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Skip a comment that has its lines to itself. It may contain blank lines."""
    match = COMMENT_PATTERN.match(
        state.src, state.bMarks[start_line] + state.tShift[start_line], state.eMarks[end_line - 1]
    )
    if not match:
        return False
    last_line = start_line + match[0].count("\n")
    if state.src[match.end() : state.eMarks[last_line]].strip():
        return False
    if not silent:
        state.line = last_line + 1
    return True


def _apply_heading_ids(state: StateCore) -> None:
    """Move the `{#id}` at the end of a heading into its attributes."""
    for heading, inline in zip(state.tokens, state.tokens[1:], strict=False):
        if heading.type == "heading_open" and (match := HEADING_ID_PATTERN.search(inline.content)):
            heading.attrs["id"], inline.content = match[1], inline.content[: match.start()]


def _create_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True, "linkify": True})
    parser.enable(["table", "smartquotes", "strikethrough", "linkify"])
    # Otherwise a file name such as model.py would become a link.
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # type: ignore[union-attr]
    parser.use(dollarmath_plugin, renderer=_render_mathml, allow_labels=False, allow_space=False, double_inline=True)
    parser.use(footnote_plugin).use(anchors_plugin, max_level=6)
    parser.add_render_rule("math_inline_double", _render_inline_display_math)
    parser.inline.ruler.before("math_inline", "literal_dollar", _parse_literal_dollar)
    parser.inline.ruler.before("autolink", "comment", _skip_inline_comment)
    parser.block.ruler.before("heading", "comment", _skip_block_comment)
    parser.core.ruler.after("block", "heading_ids", _apply_heading_ids)
    return parser


parser = _create_parser()


def render_html(tokens: list[Token]) -> Markup:
    """Render parsed Markdown."""
    text = parser.renderer.render(tokens, parser.options, {})
    # A wide equation scrolls, which the keyboard must be able to do too.
    return Markup(text.replace(' class="math block">', ' class="math block" tabindex="0">'))


def render_plain_text(inline: Token) -> str:
    """Return the text of an inline token, with equations as their source and without footnote marks."""
    parts = (" " if child.type.endswith("break") else child.content for child in inline.children or ())
    return "".join(parts).strip()


def parse_caption(image: Token) -> list[Token]:
    """Return the tokens of an image's text, after the core rules that the parser applies only to ordinary text."""
    inline = Token("inline", "", 0, content=image.content, children=image.children or [])
    state = StateCore("", parser, {}, [inline])
    smartquotes(state)
    text_join(state)
    return inline.children or []
