"""The labels and readouts of a search comparison."""

from sims.search.heuristics import estimate_cost
from sims.simulation import Readouts
from sims.toolkit.grid_brush import Cell

from ..search_comparison import RUN_PREFIXES, SearchComparison, SearchRun


def describe_scores(comparison: SearchComparison, run: SearchRun, cell: Cell, step_count: int) -> str:
    """Return the f, g and h of `cell` after `step_count` expansions."""
    entry, goal, weight = comparison.find_entry(run, cell, step_count), comparison.goal, comparison.weight
    h = estimate_cost(comparison.heuristic, cell[0] - goal[0], cell[1] - goal[1])
    if entry is None:
        return f"not reached · h {h:,.1f}"
    g = run.result.costs[entry]
    factor = "" if weight == 1 else f"{weight:g} × "
    return {
        "astar": f"f {g + weight * h:,.1f} = g {g:,.1f} + {factor}h {h:,.1f}",
        "dijkstra": f"f = g {g:,.1f} · h {h:,.1f} unused",
        "greedy": f"f = h {h:,.1f} · g {g:,.1f} unused",
    }.get(run.algorithm, f"g {g:,.1f} · h {h:,.1f} · no f")


def describe_outcome(comparison: SearchComparison, run: SearchRun, step_count: int) -> str:
    """Return the status of `run` after `step_count` expansions."""
    if run.is_deferred:
        return "waits until you let go"
    if step_count < len(run.result):
        return "searching"
    if not run.result.found_goal:
        return "no way through"
    if comparison.is_preview:
        return f"cost {run.result.cost:,.1f}"
    excess = run.result.cost / comparison.optimal_cost - 1 if comparison.optimal_cost else 0
    optimality = "shortest" if excess < 1e-9 else f"{max(excess, 0.001):,.{int(excess < 0.1)}%} over"
    return f"cost {run.result.cost:,.1f}, {optimality}"


def build_readouts(comparison: SearchComparison, step_count: int) -> Readouts:
    readouts: Readouts = {}
    for prefix, run in zip(RUN_PREFIXES, comparison.runs, strict=True):
        result, reason = run.result, run.suboptimality_reason
        expansion_count = min(step_count, len(result))
        guarantee = f"can miss the shortest path: {reason}" if reason else "always finds a shortest path"
        readouts |= {
            f"{prefix}expanded": expansion_count,
            f"{prefix}frontier": int(result.frontier_sizes[expansion_count - 1]) if expansion_count else 1,
            f"{prefix}cost": result.cost if result.found_goal and expansion_count == len(result) else None,
            f"{prefix}promise": f"{run.name} {guarantee}.",
        }
    return readouts
