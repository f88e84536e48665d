"""The Sphinx extension `livefig.sphinx`: `python livefig` blocks in MyST, and the directive `livefig`.

A block stays a literal block in the doctree, so a builder that cannot show a figure shows its source.
"""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.utils import get_source_line
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from .blocks import OPTION_NAMES, Block, Fence, create_blocks
from .posts.markup import render_figure
from .posts.publishing import publish_blocks
from .posts.source_lines import find_code_line, find_fence
from .support.errors import BuildError

#: The directory of the figures and their runtime, relative to the output directory.
FIGURES_DIRECTORY = "_static/livefig"
#: The attributes of a literal block that hold a directive's Fence, and then the validated Block.
FENCE_ATTRIBUTE, BLOCK_ATTRIBUTE = "livefig_fence", "livefig_block"

logger = logging.getLogger(__name__)


class LivefigDirective(SphinxDirective):
    has_content = True
    option_spec = dict.fromkeys(OPTION_NAMES, directives.unchanged)

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        code = "\n".join(self.content)
        node = nodes.literal_block(code, code, language="python")
        self.set_source_info(node)
        path, line = _get_location(node, self.env)
        code_line = find_code_line(path, code, line + 1 + len(self.options)) or line + 1
        node[FENCE_ATTRIBUTE] = Fence(path, min(line, code_line - 1), code_line, code, self.options)
        return [node]


def _get_location(node: nodes.Element, env: BuildEnvironment) -> tuple[Path, int]:
    """Return the file of `node`, which may be an included one, and its approximate line."""
    source, line = get_source_line(node)
    path = Path(source) if source and Path(source).is_file() else Path(env.doc2path(env.docname))
    return path, line or 1


def _get_results(env: Any) -> dict[str, list[Block] | BuildError]:
    """Return each document's blocks, or its error. Sphinx stores these between builds."""
    return vars(env).setdefault("livefig_results", {})


def _take_fence(node: nodes.literal_block, env: BuildEnvironment) -> Fence | None:
    if FENCE_ATTRIBUTE in node:
        return node.attributes.pop(FENCE_ATTRIBUTE)
    # MyST keeps only the first word of an info string, so the rest is read from the file.
    if node.get("language") != "python":
        return None
    path, line = _get_location(node, env)
    return None if path.suffix == ".rst" else find_fence(path, node.astext(), line)


def collect_blocks(app: Sphinx, doctree: nodes.document) -> None:
    env = app.env
    try:
        pairs = [(node, fence) for node in doctree.findall(nodes.literal_block) if (fence := _take_fence(node, env))]
        blocks = create_blocks([fence for _, fence in pairs], env.docname)
    except BuildError as error:
        _get_results(env)[env.docname] = error
        return
    for (node, _), block in zip(pairs, blocks, strict=True):
        node[BLOCK_ATTRIBUTE] = block
    _get_results(env)[env.docname] = blocks


def purge_blocks(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    _get_results(env).pop(docname, None)


def merge_blocks(app: Sphinx, env: BuildEnvironment, docnames: set[str], other: BuildEnvironment) -> None:
    _get_results(env).update({name: result for name, result in _get_results(other).items() if name in docnames})


def _can_show_figures(app: Sphinx) -> bool:
    """The embedded HTML builders write e-books and help files."""
    return app.builder.format == "html" and not getattr(app.builder, "embedded", False)


def build_figures(app: Sphinx, env: BuildEnvironment) -> None:
    """Runs in every build, since a module or data file may have changed while no document did."""
    results = [result for _, result in sorted(_get_results(env).items())]
    errors = [result for result in results if isinstance(result, BuildError)]
    if not errors and _can_show_figures(app):
        blocks = [block for result in results if isinstance(result, list) for block in result]
        output_directory = Path(app.outdir, FIGURES_DIRECTORY)
        try:
            title, language = app.config.project, app.config.language
            for path in publish_blocks(
                blocks, output_directory, root=Path(app.confdir), title=title, language=language
            ):
                logger.info("The figures publish %s", path)
        except BuildError as error:
            errors.append(error)
    for build_error in errors:
        # Sphinx would present an exception as its own crash.
        logger.error("%s", build_error)
        app.statuscode = 1


def insert_figures(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    block_nodes = [node for node in doctree.findall(nodes.literal_block) if BLOCK_ATTRIBUTE in node]
    for index, node in enumerate(block_nodes):
        block = node.attributes.pop(BLOCK_ATTRIBUTE)
        if not _can_show_figures(app):
            continue
        figures_url = relative_uri(app.builder.get_target_uri(docname), FIGURES_DIRECTORY)
        figure = nodes.raw("", render_figure(block, figures_url, include_script=index == 0), format="html")
        if app.config.livefig_show_source if block.shows_source is None else block.shows_source:
            node.parent.insert(node.parent.index(node) + 1, figure)
        else:
            # The container takes over the ids that cross-references point to.
            node.replace_self(nodes.container("", figure))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("livefig_show_source", False, "html", types=frozenset({bool}))
    app.add_directive("livefig", LivefigDirective)
    app.connect("doctree-read", collect_blocks)
    app.connect("env-purge-doc", purge_blocks)
    app.connect("env-merge-info", merge_blocks)
    app.connect("env-updated", build_figures)
    # After extensions that copy excerpts of other documents into this one.
    app.connect("doctree-resolved", insert_figures, priority=900)
    return {"version": version("livefig"), "env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}
