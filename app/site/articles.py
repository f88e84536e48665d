"""Turns the Markdown files that panel.yaml lists under `articles` into pages whose text drives their figures."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from markdown_it.token import Token
from markupsafe import Markup

from sims import Simulation
from sims.runtime.player import Player
from sims.settings import PAGE_PARAMETERS

from ..manifest import NAME_PATTERN, RESERVED_NAMES, Manifest
from ..support.errors import BuildError
from .article_source import find_blocks, parse_article
from .assets import Assets
from .figure_text import highlight_python
from .markdown import parse_caption, parser, render_html, render_plain_text

IMAGE_SUFFIXES = {".avif", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"}
#: The caption comes first, since controls and charts would separate it from the picture.
FIGURE_OPENING = Markup('<figure id="{}"><figcaption>')
FIGURE_CLOSING = Markup('</figcaption><live-fig src="{0}"><a href="{0}">{1}</a></live-fig></figure>')
BLOCK_FIGURE = Markup('<figure id="{0}"><live-fig src="{1}"><a href="{1}">{2}</a></live-fig></figure>')
BLOCK_SOURCE = Markup('<pre tabindex="0"><code>{}</code></pre>')
#: The front matter keys that can hold the summary, in order of preference.
SUMMARY_KEYS = ("description", "summary", "subtitle")


@dataclass
class EmbeddedFigure:
    """One figure in an article: its rendered page, and the settings that it opens with."""

    page: dict[str, Any]
    query: str
    #: An author's model, whose module may since have been unloaded.
    model: type[Simulation] | None = None

    def get_url(self, changes: str = "") -> str:
        """Return its URL relative to the article, with the settings in `changes` applied.

        Raise ValueError if a setting is invalid.
        """
        query = dict(parse_qsl(f"{self.query}&{changes}", keep_blank_values=True))
        player = Player(self.model) if self.model else Player.load(self.page["model"])
        player.parse_settings({name: query[name] for name in query if name not in PAGE_PARAMETERS})
        return f"../{self.page['name']}/?{urlencode(query, safe=',')}".removesuffix("?")


class Article:
    """One article: its `title` and `summary`, as text and as HTML, its `body`, and its figures by label in `figures`.

    `article_paths` are the resolved paths of the site's articles, to which it may link. `author_models` has the
    model of each of `pages` that is not built in.
    """

    def __init__(
        self,
        path: Path,
        pages: dict[str, dict[str, Any]],
        assets: Assets,
        article_paths: set[Path],
        author_models: dict[str, type[Simulation]],
    ) -> None:
        self.path, self.pages, self.assets, self.article_paths = path, pages, assets, article_paths
        self.figures: dict[str, EmbeddedFigure] = {}
        self.author_models = author_models
        fields, tokens = parse_article(path)
        self._embed_blocks(tokens)
        self._embed_figures(tokens)
        self._rewrite_links(tokens)
        self.title_id = tokens[0].attrGet("id") if tokens and tokens[0].tag == "h1" else None
        title = _pop_block(tokens, "h1") or _parse_field(fields, "title")
        if not title:
            raise BuildError(f"{path}:1: an article begins with '# Its title', or has a title in its front matter")
        summary = _parse_field(fields, *SUMMARY_KEYS) or _pop_block(tokens, "p") or Token("inline", "", 0)
        self.title, self.summary = render_plain_text(title), render_plain_text(summary)
        self.title_html, self.summary_html = render_html([title]), render_html([summary])
        self.body = Markup().join(
            Markup("<section>{}</section>").format(render_html(p)) for p in _split_sections(tokens)
        )

    def get_social_card(self, url: str | None, cards: dict[str, Any]) -> dict[str, Any] | None:
        """Return its social card, with its first figure's image. `url` is the site's, and `cards` are the figures'."""
        if not url:
            return None
        first_card = next(
            (cards[embedded_figure.page["name"]] for embedded_figure in self.figures.values()), {"image": None}
        )
        return first_card | {"url": f"{url}{self.path.stem}/"}

    def _add_figure(self, label: str, name: str, query: str) -> EmbeddedFigure:
        self.figures[label] = EmbeddedFigure(self.pages[name], query, self.author_models.get(name))
        return self.figures[label]

    def _embed_blocks(self, tokens: list[Token]) -> None:
        """Replace each `python livefig` block with its figure, after its source if it has that option."""
        for index, block in find_blocks(self.path, tokens).items():
            embedded_figure = self._add_figure(block.label, block.name, block.settings)
            source = BLOCK_SOURCE.format(highlight_python(block.code)) if block.shows_source else Markup()
            tokens[index] = _create_html_token(
                source + BLOCK_FIGURE.format(block.label, embedded_figure.get_url(), embedded_figure.page["title"])
            )

    def _embed_figures(self, tokens: list[Token]) -> None:
        """Make `![caption](figure?settings "label")` a live figure, and copy any image into the site."""
        for index, image in _find_inline_tokens(tokens, "image"):
            name, _, query = (target := str(image.attrs["src"])).partition("?")
            image_path = self.path.parent / unquote(name)
            with self._locate_errors(tokens[index], target):
                if image_path.suffix.lower() in IMAGE_SUFFIXES and image_path.is_file():
                    image.attrs |= {"src": f"../{quote(self.assets.add(image_path))}", "loading": "lazy"}
                    continue
                if name not in self.pages:
                    figure_names = ", ".join(self.pages)
                    raise ValueError(
                        f"{name} is not a picture beside this file, and the site's figures are {figure_names}"
                    )
                if tokens[index].children != [image] or tokens[index - 1].tag != "p":
                    raise ValueError("a figure needs a paragraph to itself; put a blank line on each side")
                label = str(image.attrs.get("title", name))
                if label in self.figures or not re.match(NAME_PATTERN, label):
                    raise ValueError(f'give this figure a one-word label of its own: ![...]({name} "another")')
                embedded_figure = self._add_figure(label, name, query)
                # The paragraph becomes the figure, and the image's text its caption.
                tokens[index - 1] = _create_html_token(FIGURE_OPENING.format(label))
                tokens[index].children = parse_caption(image)
                tokens[index + 1] = _create_html_token(
                    FIGURE_CLOSING.format(embedded_figure.get_url(), embedded_figure.page["title"])
                )

    def _rewrite_links(self, tokens: list[Token]) -> None:
        """Make `[text](#label?settings)` drive a figure. Without scripts it leads to the figure's own page.

        Links to headings are checked, and links to the Markdown files of other articles lead to their pages.
        """
        anchors = self._assign_anchors(tokens)
        for index, link in _find_inline_tokens(tokens, "link_open"):
            file, has_fragment, fragment = (target := str(link.attrs["href"])).partition("#")
            if file.endswith(".md") and (path := (self.path.parent / unquote(file)).resolve()) in self.article_paths:
                link.attrs["href"] = f"../{path.stem}/{has_fragment}{fragment}"
            if not target.startswith("#"):
                continue
            label, _, changes = fragment.partition("?")
            with self._locate_errors(tokens[index], target):
                if label in self.figures:
                    link.attrs |= {"href": self.figures[label].get_url(changes), "data-figure": label}
                elif (anchor := unquote(fragment).lower()) in anchors:
                    link.attrs["href"] = f"#{quote(anchors[anchor])}"
                elif anchor not in {"", "top"}:
                    labels, headings = (", ".join(names) or "none" for names in (self.figures, anchors))
                    raise ValueError(
                        f"no figure or heading here has the label {unquote(label)}; "
                        f"the labels are {labels}, and the headings are {headings}"
                    )

    def _assign_anchors(self, tokens: list[Token]) -> dict[str, str]:
        """Return {lower-case id: id} for the headings. One whose id is a figure's label gets a suffix."""
        anchors = {}
        for token in tokens:
            if token.type == "heading_open" and (anchor := str(token.attrs.get("id", ""))):
                if anchor in self.figures:
                    token.attrs["id"] = anchor = f"{anchor}-section"
                anchors[anchor.lower()] = anchor
        return anchors

    @contextmanager
    def _locate_errors(self, block: Token, target: str) -> Iterator[None]:
        """Report a ValueError at the line of a block that has this link or image."""
        try:
            yield
        except ValueError as error:
            preceding_text = block.content.partition(f"({target}")[0] if f"({target}" in block.content else ""
            line = (block.map or [0])[0] + preceding_text.count("\n") + 1
            raise BuildError(f"{self.path}:{line}: {error}") from None


def load_articles(
    manifest: Manifest,
    pages: dict[str, dict[str, Any]],
    assets: Assets,
    author_models: dict[str, type[Simulation]] | None = None,
) -> dict[str, Article]:
    """Return each article by the name of its directory in the site, given the site's rendered figures."""
    articles: dict[str, Article] = {}
    article_paths = {(manifest.path.parent / file).resolve() for file in manifest.contents.articles}
    for index, file in enumerate(manifest.contents.articles):
        path = manifest.path.parent / file
        if not path.is_file():
            raise manifest.create_error(("articles", index), f"there is no file {file}")
        if not re.match(NAME_PATTERN, path.stem):
            raise manifest.create_error(("articles", index), f"rename {file} in lower-case letters, digits and hyphens")
        if path.stem in {*pages, *articles, *RESERVED_NAMES}:
            raise manifest.create_error(("articles", index), f"the site already has a {path.stem}/; rename {file}")
        articles[path.stem] = Article(path, pages, assets, article_paths, author_models or {})
    return articles


def _find_inline_tokens(tokens: list[Token], token_type: str) -> list[tuple[int, Token]]:
    """Find the inline tokens of one type, each with the index of its block."""
    return [
        (index, child)
        for index, block in enumerate(tokens)
        for child in block.children or ()
        if child.type == token_type
    ]


def _split_sections(tokens: list[Token]) -> list[list[Token]]:
    """Divide the text at each second-level heading, and before the footnotes."""
    sections: list[list[Token]] = []
    for token in tokens:
        is_heading = (token.type, token.tag, token.level) == ("heading_open", "h2", 0)
        if not sections or is_heading or token.type == "footnote_block_open":
            sections.append([])
        sections[-1].append(token)
    return sections


def _pop_block(tokens: list[Token], tag: str) -> Token | None:
    """If the first block is a heading or paragraph with this `tag`, remove it and return its inline token."""
    if not tokens or tokens[0].tag != tag:
        return None
    inline = tokens[1]
    if tag == "p" and not any(child.type != "image" and child.content.strip() for child in inline.children or ()):
        # A picture under the title is not a summary.
        return None
    del tokens[:3]
    return inline


def _parse_field(fields: dict[str, Any], *keys: str) -> Token | None:
    """Parse the first of `keys` that has text in the front matter, as inline Markdown."""
    texts = [text.strip() for key in keys if isinstance(text := fields.get(key), str) and text.strip()]
    return parser.parseInline(texts[0])[0] if texts else None


def _create_html_token(content: str) -> Token:
    return Token("html_block", "", 0, content=str(content))
