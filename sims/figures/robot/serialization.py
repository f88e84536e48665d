"""The reader's edits to the maze, and their encodings for a link and for storage."""

from typing import Any, NamedTuple

from sims.arrays import U8Matrix
from sims.toolkit.grid_brush import Cell
from sims.toolkit.grid_codec import decode_grid, encode_grid

from .settings import MAZE_SHAPES
from .world import WALL


class MazeEdits(NamedTuple):
    #: The painted maze, or None for the generated one.
    tiles: U8Matrix | None
    #: The robot's initial cell, or None for a random one.
    start: Cell | None
    #: The `plan` and `size` settings that the maze was generated with.
    maze_settings: dict[str, str]


def encode_work(edits: MazeEdits) -> dict[str, Any]:
    return {"tiles": edits.tiles, "home": edits.start, "settings": edits.maze_settings}


def decode_work(work: dict[str, Any]) -> MazeEdits:
    return MazeEdits(work["tiles"], work["home"] and tuple(work["home"]), work["settings"])


def encode_state(edits: MazeEdits) -> dict[str, Any] | None:
    """Return JSON values for a link, or None if there are no edits."""
    tiles, start, _ = edits
    if tiles is None and start is None:
        return None
    return {"maze": None if tiles is None else encode_grid(tiles), "home": start and list(start)}


def parse_state(saved: Any) -> tuple[U8Matrix | None, Cell | None]:
    """Return the tiles and the start that `encode_state` encoded, or raise ValueError."""
    match saved:
        case {"maze": maze, "home": None | [int(), int()] as start}:
            tiles = None if maze is None else decode_grid(maze, max(MAZE_SHAPES["large"]), WALL)
            if tiles is not None and (tiles == WALL).all():
                raise ValueError("the saved maze has no floor")
            return tiles, start and (int(start[0]), int(start[1]))
    raise ValueError(f"a robot's state must have a maze, and a home of null or [row, column]; got {saved!r:.40}")
