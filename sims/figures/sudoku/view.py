"""Converts a race to layers and text. Each solver's layers have its prefix."""

import numpy as np

from sims.simulation import Frame, Layer, Readouts
from sims.sudoku import FlipTrace
from sims.toolkit.layers import LINE_BREAK, freeze_layer, transpose_rows
from sims.toolkit.memo import LayerCache

from .layout import Board, Layout, get_keys
from .race import SOLVER_NAMES, Race

PREFIXES = tuple(f"{name.lower()}_" for name in SOLVER_NAMES)
#: The levels of a Sudoku cell's background.
PLAIN, CLUE, AMBIGUOUS, VIOLATED = range(4)
VERDICT_TITLES = {
    "unique": "One solution",
    "several": "Several solutions",
    "none": "No solution",
    "clash": "Clues clash",
}
MAX_CHART_POINTS = 240
#: Where the logarithmic chart draws 0 unsatisfied clauses.
CHART_FLOOR = 0.5
DIGITS = np.array([*" 123456789"])
SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
#: The offset of each value's dot from the centre of a cell, as on a telephone's keypad.
DOT_OFFSETS = np.array([complex(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]) * 0.27


def build_points(points: np.ndarray) -> Layer:
    return {"x": points.real.astype(np.float32), "y": points.imag.astype(np.float32)}


def build_polygons(polygons: list[np.ndarray]) -> Layer:
    return {"xs": [points.real.copy() for points in polygons], "ys": [points.imag.copy() for points in polygons]}


class RaceView:
    def __init__(self, race: Race, layout: Layout) -> None:
        self.race, self.layout, self.problem = race, layout, race.problem
        self.cache = LayerCache()
        self.base_levels = np.where(race.clues > 0, CLUE, PLAIN).astype(np.uint8)
        if race.verdict == "several" and not self.problem.is_map:
            self.base_levels[race.solutions[0] != race.solutions[1]] = AMBIGUOUS
        self.regions = [
            freeze_layer(build_polygons([board.to_stage(np.array(outline)) for outline in self.problem.outlines]))
            for board in layout.boards
        ]
        value_count = self.problem.graph.value_count
        ring = 0.2 * np.exp(2j * np.pi * np.arange(value_count) / value_count)
        self.dot_offsets = ring if self.problem.is_map else DOT_OFFSETS
        #: For each solver, the steps that its chart samples, evenly on a logarithmic axis.
        self.chart_steps = [
            np.array(sorted({round(trace.step_count ** (k / MAX_CHART_POINTS)) for k in range(MAX_CHART_POINTS + 1)}))
            for trace in race.traces
        ]

    def build_frame(self, step: int, cursor: int | None) -> Frame:
        frame = self.cache.get("static", None, self._build_static_layers)
        frame = frame | self.cache.get("cursor", cursor, self._build_cursor, cursor)
        for index, trace in enumerate(self.race.traces):
            solver_step = min(step, trace.step_count)
            frame |= self.cache.get(PREFIXES[index], solver_step, self._build_solver_layers, index, solver_step)
        return frame

    def _get_font_size(self, height: float, minimum_px: float = 0) -> str:
        return f"{max(height * self.layout.pixels_per_unit, minimum_px):.1f}px"

    def _get_outline(self, variable: int) -> np.ndarray:
        problem = self.problem
        return np.array(problem.outlines[variable]) if problem.is_map else problem.centers[variable] + SQUARE

    def _build_digits(self, board: Board, variables: np.ndarray, assignment: np.ndarray) -> Layer:
        return build_points(board.to_stage(self.problem.centers[variables])) | {
            "text": DIGITS[assignment[variables]].tolist(),
            "size": [self._get_font_size(0.64 * board.scale, 10)] * len(variables),
        }

    def _build_cursor(self, cursor: int | None) -> Frame:
        outlines = [] if cursor is None else [self.layout.boards[0].to_stage(self._get_outline(cursor))]
        return {"cursor": build_polygons(outlines)}

    def _build_static_layers(self) -> Frame:
        race, problem, layout = self.race, self.problem, self.layout
        frame: Frame = {}
        for name, offsets in (("cell_rules", (1, 2, 4, 5, 7, 8)), ("box_rules", (0, 3, 6, 9))):
            lines = np.array([(k, k + 9j, LINE_BREAK, k * 1j, 9 + k * 1j, LINE_BREAK) for k in offsets]).ravel()
            points = np.concatenate([board.to_stage(lines) for board in layout.boards])
            frame[name] = build_points(points[:0] if problem.is_map else points)
        for prefix, board in zip(PREFIXES, layout.boards, strict=True):
            frame[f"{prefix}clues"] = self._build_digits(board, np.flatnonzero(race.clues), race.clues)

        main_board = layout.boards[0]
        clash_lines = np.c_[problem.centers[race.clashes], np.full(len(race.clashes), LINE_BREAK)]
        # A line stops short of the two digits that it joins.
        inset = 0.36 * np.exp(1j * np.angle(clash_lines[:, 1] - clash_lines[:, 0]))
        clash_lines[:, :2] += np.c_[inset, -inset]
        frame["clashes"] = build_points(main_board.to_stage(clash_lines.ravel()))
        # On a phone, the page's Done button covers the top right corner.
        frame["verdict"] = build_points(main_board.to_stage(np.array([0j if layout.is_narrow else 9 + 0j]))) | {
            "align": ["left" if layout.is_narrow else "right"],
            "y_offset": [-41 if layout.is_narrow else -21],
            "text": [VERDICT_TITLES[race.verdict]],
            "level": [int(not len(race.solutions))],
        }
        keys = get_keys(layout, problem.graph.value_count)
        frame["keys"] = build_points(np.array([*keys.values()])) | {
            "key_width": [layout.key_size.real] * len(keys),
            "key_height": [layout.key_size.imag] * len(keys),
            "text": [str(value or "×") for value in keys],
            "size": [self._get_font_size(0.5 * main_board.scale)] * len(keys),
            "level": [value * problem.is_map for value in keys],
        }
        last_step, blank_count = max(race.step_count, 10), int((race.clues == 0).sum())
        max_count = max(10, *(int(trace.unsatisfied_counts.max()) for trace in (race.gsat, race.walksat)))
        frame["depth_view"] = {"x": [1, 1.2 * last_step], "y": [0, max(blank_count, 1)]}
        frame["clause_view"] = {"x": [1, 1.2 * last_step], "y": [CHART_FLOOR, 1.3 * max_count]}
        return frame

    def _build_solver_layers(self, index: int, step: int) -> Frame:
        race, problem, board = self.race, self.problem, self.layout.boards[index]
        assignment, candidates, is_violated, active_variable = race.get_board_state(index, step)
        variables, values = np.nonzero(candidates)
        dots = build_points(board.to_stage(problem.centers[variables] + self.dot_offsets[values]))
        levels = np.where(is_violated, VIOLATED, self.base_levels).astype(np.uint8)
        left, top, side = board.top_left.real, board.top_left.imag, 9 * board.scale
        # A field's levels span its palette from 0 to 255.
        cell_row = levels.reshape(-1, 1 if problem.is_map else 9)[::-1] * 85, left, left + side, top - side, top
        is_filled = (assignment > 0) & (race.clues == 0)
        no_variables = variables[:0]
        outlines = [] if active_variable is None else [board.to_stage(self._get_outline(active_variable))]
        layers = {
            "cells": transpose_rows(("image", "left", "right", "bottom", "top"), [] if problem.is_map else [cell_row]),
            "regions": self.regions[index] | {"level": assignment if problem.is_map else assignment[:0]},
            "digits": self._build_digits(board, no_variables if problem.is_map else is_filled.nonzero()[0], assignment),
            "dots": dots
            | {
                "level": ((values + 1) * problem.is_map).astype(np.int32),
                "radius": np.full(len(values), board.scale * (0.1 if problem.is_map or index else 0.06), np.float32),
            },
            "crosses": build_points(board.to_stage(problem.centers[is_violated if problem.is_map else no_variables])),
            "active": build_polygons(outlines),
            "title": {
                "x": [left],
                "y": [top],
                "name": [SOLVER_NAMES[index]],
                "facts": [describe_progress(race, index, step)],
            },
            "chart": self._build_chart(index, step),
        }
        return {PREFIXES[index] + name: layer for name, layer in layers.items()}

    def _build_chart(self, index: int, step: int) -> Layer:
        trace, steps = self.race.traces[index], self.chart_steps[index]
        steps = np.append(steps[steps < step], step) if step else steps[:0]
        if isinstance(trace, FlipTrace):
            return {"step": steps, "count": np.maximum(trace.unsatisfied_counts[steps], CHART_FLOOR)}
        return {"step": steps, "count": (self.race.clues == 0).sum() - 1.0 - trace.depths[steps - 1]}


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_progress(race: Race, index: int, step: int) -> str:
    """Return the caption of solver `index` after `step` steps."""
    trace = race.traces[index]
    steps = format_count(min(step, trace.step_count), "flip" if index else "step")
    if step < trace.step_count:
        return f"{steps}, {trace.unsatisfied_counts[step]} unmet" if isinstance(trace, FlipTrace) else steps
    if trace.outcome == "unsatisfiable":
        return f"ruled out everything in {steps}" if trace.step_count else "nothing to try"
    return f"solved in {steps}" if trace.outcome == "solved" else f"gave up at {steps}"


def describe_verdict(race: Race) -> str:
    problem = race.problem
    if race.verdict == "clash":
        first, second = race.clashes[0].tolist()
        value = f"{'colour' if problem.is_map else 'a'} {race.clues[first]}"
        remainder = f" {format_count(len(race.clashes), 'pair')} clash in all." * (len(race.clashes) > 1)
        return f"No solution: {problem.names[first]} and {problem.names[second]} both have {value}.{remainder}"
    if race.verdict == "none":
        subject = f"{problem.graph.value_count} colours cannot complete this map" if problem.is_map else "No solution"
        return f"{subject}, although no two clues clash." if race.clues.any() else f"{subject}."
    if race.verdict == "several" and not problem.is_map:
        cell_count = (race.solutions[0] != race.solutions[1]).sum()
        return f"Several solutions: two of them differ in the {cell_count} yellow cells."
    return "This map can be completed in several ways." if race.verdict == "several" else "Exactly one solution."


def build_readouts(race: Race, step: int, cursor: int | None) -> Readouts:
    selection = "nothing" if cursor is None else f"{race.problem.names[cursor]} ({race.clues[cursor] or 'blank'})"
    readouts: Readouts = {
        "verdict": race.verdict,
        "verdict_text": describe_verdict(race),
        "selection": f"Selected: {selection}.",
        "violated_key": "rule broken",
        "dots_key": "values left",
        "boolean_variables": len(race.formula.options),
        "clauses": race.formula.clause_count,
    }
    for prefix, trace in zip(PREFIXES, race.traces, strict=True):
        readouts[f"{prefix}steps"] = min(step, trace.step_count)
        readouts[f"{prefix}outcome"] = trace.outcome if step >= trace.step_count else "running"
    return readouts
