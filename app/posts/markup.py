"""The HTML that shows a block's figure in another generator's page."""

from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup

from ..blocks import Block

SCRIPT_TEMPLATE = Markup('<script src="{}/embed.js"></script>')
#: Not a <figure>, which some themes shrink to the width of its content.
FIGURE_TEMPLATE = Markup(
    '<div class="livefig">{script}'
    '<live-fig id="figure-{label}" src="{url}"{editable}><a href="{url}">{title}</a></live-fig></div>'
)


def render_figure(block: Block, figures_url: str, *, include_script: bool) -> str:
    """Return the element for `block`. `figures_url` leads from the page to the directory of the built figures.

    A page needs the script once, before its first figure.
    """
    figures_url = figures_url.removesuffix("/")
    query = urlencode(parse_qsl(block.settings, keep_blank_values=True), safe=",")
    return str(
        FIGURE_TEMPLATE.format(
            script=SCRIPT_TEMPLATE.format(figures_url) if include_script else "",
            label=block.label,
            editable=" editable" if block.is_editable else "",
            url=f"{figures_url}/{block.name}/?{query}".removesuffix("?"),
            title=block.label.replace("_", " ").capitalize(),
        )
    )
