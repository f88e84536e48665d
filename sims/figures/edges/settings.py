"""The edges figure's settings."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic

#: {label: value} of each stage of the method that can be shown.
VIEWS = {"Picture": "picture", "Blur": "blur", "Gradient": "gradient", "Edges": "edges", "Corners": "corners"}


class EdgesSettings(SettingGroup):
    scene: param.Selector[str] = param.Selector(
        objects={
            "Blocks": "blocks",
            "Road": "road",
            "Chessboard": "chessboard",
            "Dots in a row": "dots",
            "Blackboard": "blank",
            "Your picture": "own",
        },
        doc="The picture to search. You can draw on any of them.",
    )
    tool: param.Selector[str] = param.Selector(
        objects=["pen", "ruler", "point"], doc="What a drag on the picture does: draw, draw straight, or only point."
    )
    blur = param.Number(
        1.4, bounds=(0, 6), step=0.1, label="Blur σ (px)", doc="The Gaussian's width. More hides noise, and detail."
    )
    threshold = param.Number(
        5.0,
        bounds=(1, 40),
        step=0.5,
        label="Edge threshold (levels/px)",
        doc="The gradient that starts an edge, where white is 255 levels. An edge continues down to 40% of it.",
    )
    view: param.Selector[str] = param.Selector(objects=VIEWS, label="Show", doc="The stage that is shown large.")
    min_votes = param.Integer(90, bounds=(10, 500), label="Votes for a line", doc="The lowest peak that is a line.")
    max_lines = param.Integer(12, bounds=(0, 40), label="Most lines", doc="Only the strongest lines are kept.")
    max_corners = param.Integer(100, bounds=(0, 300), label="Most corners", doc="Only the strongest corners are kept.")
    corner_quality = Logarithmic(
        0.002, bounds=(0.0001, 1), label="Corner threshold", doc="The weakest corner, as a fraction of the strongest."
    )
    noise = param.Number(
        0.0, bounds=(0, 50), step=1, label="Noise (levels)", doc="The standard deviation of noise in each pixel."
    )
    gradual = param.Boolean(False, label="Vote gradually", doc="Let the edge pixels vote in turn as the figure plays.")

    restart_on = {"scene", "gradual"}
    work_settings = {"scene"}
    presets = {"scene": {"chessboard": {"max_lines": 18}, "dots": {"min_votes": 40, "max_lines": 1, "max_corners": 0}}}
