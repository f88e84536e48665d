"""The chart of the nodes that each technique saves. Each row adds one technique to the enabled rows above it."""

import math

from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from ..analysis import MINIMAX_NODE_BUDGET, Progress
from ..settings import TECHNIQUE_LABELS
from .layout import CHART_ROW_COUNT, Layout
from .text import format_value

#: As fractions of the chart's width.
BAR_LEFT, BAR_WIDTH, CHANGE_RIGHT = 0.44, 0.28, 0.845
#: The colours of text.
NORMAL, MUTED, SAVING, COST = range(4)
ROW_LABELS = {"minimax": "Minimax", **TECHNIQUE_LABELS}


def describe_change(previous: Progress, current: Progress) -> tuple[str, int]:
    """Return the change in the node count, and its colour. It is only a bound if `previous` ran out of budget."""
    if current.value is None or not previous.has_stopped:
        return "", MUTED
    ratio = current.node_count / previous.node_count
    if ratio >= 2:
        return f"×{ratio:.{int(ratio < 10)}f}", COST
    percent = max(-99, round(100 * (ratio - 1)))
    text = f"{percent:+}%".replace("-", "−") if percent else "0%"
    return "≤" * (previous.value is None) + text, SAVING if percent < 0 else COST if percent else MUTED


def build_chart(layout: Layout, progress: dict[str, Progress]) -> Frame:
    """Return the bars and their numbers."""
    left, width, half_height = layout.chart.left, layout.chart.width, 0.42 * layout.chart.height / CHART_ROW_COUNT
    bar_left, bars, texts, previous = left + BAR_LEFT * width, [], [], None
    for index, name in enumerate(ROW_LABELS, 1):
        y, row = layout.get_row_y(index), progress.get(name)
        if row is None:
            texts.append((bar_left + 0.01 * width, y, "off", "center_left", MUTED))
            continue
        length = BAR_WIDTH * width * math.log(1 + row.node_count, MINIMAX_NODE_BUDGET)
        bars.append((bar_left, bar_left + length, y - half_height, y + half_height))
        prefix = "> " if row.has_stopped and row.value is None else ""
        texts.append((bar_left + 0.01 * width, y, f"{prefix}{row.node_count:,}", "center_left", NORMAL))
        if previous:
            text, colour = describe_change(previous, row)
            texts.append((left + CHANGE_RIGHT * width, y, text, "center_right", colour))
        if row.value is not None:
            texts.append((left + width, y, format_value(row.value), "center_right", NORMAL))
        previous = row
    return {
        "bars": transpose_rows(("left", "right", "bottom", "top"), bars),
        "bar_numbers": transpose_rows(("x", "y", "text", "anchor", "colour"), [row for row in texts if row[2]]),
    }


def build_chart_labels(layout: Layout, techniques: list[str]) -> Frame:
    """Return the headings, and each row's name and switch."""
    left, width, heading_y = layout.chart.left, layout.chart.width, layout.get_row_y(0)
    texts = [
        (
            left + (BAR_LEFT + 0.01) * width,
            heading_y,
            "Nodes" if layout.is_compact else "Nodes (log)",
            "center_left",
            MUTED,
        ),
        (left + CHANGE_RIGHT * width, heading_y, "Change", "center_right", MUTED),
        (left + width, heading_y, "Value", "center_right", MUTED),
    ]
    switches = []
    for index, (name, label) in enumerate(ROW_LABELS.items(), 1):
        y, is_enabled = layout.get_row_y(index), name in {"minimax", *techniques}
        text = name.replace("_", " ").capitalize() if layout.is_compact else label
        texts.append((left + 0.05 * width, y, text, "center_left", NORMAL if is_enabled else MUTED))
        if name != "minimax":
            switches.append((left + 0.017 * width, y, int(is_enabled)))
    return {
        "chart_labels": transpose_rows(("x", "y", "text", "anchor", "colour"), texts),
        "switches": transpose_rows(("x", "y", "is_enabled"), switches),
    }
