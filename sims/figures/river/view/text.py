"""The readouts of a game or a search, including its headline and the note under that."""

from sims.simulation import Readouts

from ..timeline import Crossing, Timeline
from .state_graph import StateGraph

SEARCH_DESCRIPTIONS = {
    "breadth_first": ("Breadth-first search", "It visits the state that has waited longest."),
    "depth_first": ("Depth-first search", "It visits the newest state, and backs up at dead ends."),
    "iterative_deepening": ("Iterative deepening", "Depth-first, to at most {limit}. Then it starts again."),
}


def build_readouts(timeline: Timeline, crossing: Crossing, graph: StateGraph) -> Readouts:
    min_crossings = graph.goal_distances.get(timeline.puzzle.start)
    readouts: Readouts = {
        "crossings": len(timeline.crews),
        "fewest": "None" if min_crossings is None else min_crossings,
        "states": graph.reachable_count,
        "message": timeline.message,
    }
    if timeline.trace and timeline.snapshot:
        memory_sizes = timeline.trace.build_memory_layer(timeline.step)["held"]
        readouts |= {"visited": min(timeline.step, timeline.visit_count), "waiting": len(timeline.snapshot.frontier)}
        readouts |= {"memory": int(memory_sizes[-1]), "peak_memory": int(memory_sizes.max())}
    outcome = _describe_outcome(timeline, min_crossings, graph.reachable_count)
    readouts["headline"], readouts["note"] = outcome or _describe_progress(timeline, crossing)
    return readouts


def _format_count(count: int, noun: str = "crossing") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _describe_outcome(timeline: Timeline, min_crossings: int | None, reachable_count: int) -> tuple[str, str] | None:
    """Return the headline and the note, or None if the outcome is not yet known."""
    if timeline.is_searching:
        return None
    if timeline.puzzle.foxes > timeline.puzzle.chickens:
        return "No solution", "The foxes outnumber the chickens from the start."
    if min_crossings is None:
        return "No solution", f"None of the {_format_count(reachable_count, 'state')} in reach is the goal."
    crossing_count = len(timeline.solution if timeline.trace else timeline.crews)
    optimality = "No way is shorter." if crossing_count == min_crossings else f"It can be done in {min_crossings}."
    if timeline.trace and timeline.step == timeline.visit_count:
        visits = _format_count(timeline.visit_count, "visit")
        return f"Found a way in {_format_count(crossing_count)}", f"It took {visits}. {optimality}"
    return (f"All across in {_format_count(crossing_count)}", optimality) if timeline.is_solved else None


def _describe_progress(timeline: Timeline, crossing: Crossing) -> tuple[str, str]:
    crossing_count = len(timeline.crews)
    if timeline.snapshot and timeline.is_searching:
        name, description = SEARCH_DESCRIPTIONS[timeline.solver]
        return name, description.format(limit=_format_count(timeline.snapshot.iteration))
    if timeline.trace:
        headline = f"Crossing {crossing_count + crossing.is_under_way} of {len(timeline.solution)}"
        return headline, "This is the way that the search found."
    if crossing.is_under_way:
        return f"Crossing {crossing_count + 1}", ""
    hint = "Tap the boat to row across." if timeline.aboard else "Tap animals to put them aboard."
    return (_format_count(crossing_count) if crossing_count else "Get everyone across"), hint
