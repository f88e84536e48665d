"""Divides the stage between the points and the weight plane."""

from sims.pointer import View


def split_stage(stage: View) -> tuple[View, View]:
    """Return the bounds of the points and of the weight plane: in a row or, on a narrow stage, in a column."""
    if stage.width > 1.3 * stage.height:
        x = stage.left + 0.6 * stage.width
        return stage._replace(right=x), stage._replace(left=x)
    y = stage.bottom + 0.44 * stage.height
    return stage._replace(bottom=y), stage._replace(top=y)
