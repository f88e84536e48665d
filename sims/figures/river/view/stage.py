"""The layers of the river figure."""

from itertools import pairwise

from sims.pointer import Pointer
from sims.simulation import Frame

from ..animal_positions import crews_to_path
from ..timeline import Crossing, Timeline
from .scene import VIEWPORT, Scene, get_rowed_fraction
from .shapes import build_sprite_layer
from .state_graph import Mark, StateGraph


def build_frame(
    timeline: Timeline, crossing: Crossing, scene: Scene, graph: StateGraph, dragged_animal: tuple[int, Pointer] | None
) -> Frame:
    (placements, boat_x), crew = scene.get_placements(crossing), crossing.crew
    if dragged_animal:
        animal, pointer = dragged_animal
        size = placements[animal][2]
        placements[animal], crew = (pointer.x, pointer.y - size / 2, size), crew | {animal}
    poses = scene.get_poses(placements, boat_x, crossing.is_from_right, crew, timeline.outnumbered)
    return {
        "landscape": scene.landscape,
        "cast": build_sprite_layer(poses, VIEWPORT),
        **_build_graph_layers(timeline, crossing, graph),
        "memory": timeline.trace.build_memory_layer(timeline.step) if timeline.trace else {},
    }


def _build_graph_layers(timeline: Timeline, crossing: Crossing, graph: StateGraph) -> Frame:
    snapshot = timeline.snapshot
    next_path = crews_to_path(timeline.puzzle, timeline.next_crews) if crossing.is_under_way else timeline.path
    path = next_path[:-1] if crossing.is_under_way else next_path
    route = timeline.trace.path if timeline.trace and not timeline.is_searching else path
    if snapshot:
        marks = dict.fromkeys(snapshot.visited, Mark.VISITED) | dict.fromkeys(snapshot.frontier, Mark.FRONTIER)
    else:
        marks = dict.fromkeys(timeline.puzzle.neighbours[path[-1]], Mark.FRONTIER)
    if not timeline.is_searching:
        marks |= dict.fromkeys(route, Mark.ROUTE)
    return {
        **graph.static_layers,
        "tree": graph.build_edge_layer(snapshot.tree if snapshot else []),
        "route": graph.build_edge_layer(pairwise(route)),
        "light": graph.build_highlight_layer(path[-1], next_path[-1], get_rowed_fraction(crossing.progress)),
        **graph.build_node_layers(marks | {path[-1]: Mark.CURRENT}),
    }
