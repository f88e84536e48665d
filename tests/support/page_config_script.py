"""The strings and theme of a site, for a test page that loads scripts of static/ without one."""

from livefig.support.page_config import create_page_config
from livefig.support.site_theme import SiteTheme
from livefig.support.strings import create_string_table
from livefig.support.templates import templates


def render_config_script():
    template = templates.from_string(
        '<script type="application/json" id="livefig-config">{{ config | tojson }}</script>'
    )
    return template.render(config=create_page_config(create_string_table(), SiteTheme()))
