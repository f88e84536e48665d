"""Renders one figure to plain values, which is the only part of a build that needs Panel."""

import inspect
from typing import Any

from markupsafe import Markup

from sims.defaults import Defaults

from ..support.templates import POSTER_PLACEHOLDER, templates
from . import dashboard, exercises, figure_text
from .figure_loader import Page


def render_page(page: Page) -> dict[str, Any]:
    """Return everything that the templates need of a figure, as JSON values."""
    figure, defaults = page.figure, page.defaults
    title = page.entry.title or figure.title
    strings = page.manifest.load_strings()
    description = dashboard.describe_figure(figure, strings)
    description["spec"]["defaults"] = defaults
    description["spec"]["settings"] |= Defaults(figure.model, defaults).overrides
    return description | {
        "name": page.name,
        "title": title,
        "summary": figure.summary,
        "subjects": [*map(str, figure.subjects)],
        "aspect": figure.aspect,
        "model": figure.model_spec,
        "packages": list(figure.packages),
        "files": [str(path) for path in figure.files],
        "notices": [str(path) for path in figure.notices],
        "listed_sources": [inspect.getfile(module) for module in figure.source],
        "listed_modules": [module.__name__ for module in figure.source],
        "has_exercises": bool(figure.exercises),
        "scenes": bool(figure.scenes),
        "shell": dashboard.render_shell(figure, title, Markup(POSTER_PLACEHOLDER), strings),
        "article": templates.get_template("article.html").render(
            prose=figure_text.render_prose(figure.text),
            exercises=[exercises.describe_exercise(figure, exercise) for exercise in page.exercises],
            reference=figure_text.describe_settings(figure, defaults, strings),
            translate=strings.translate,
            listings=[figure_text.create_listing(module) for module in figure.source],
        ),
    }
