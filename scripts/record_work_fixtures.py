"""Adds a sample of stored work for each figure that has none to tests/reference/kept/work/."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from record_link_fixtures import FIXTURE_DIRECTORY, ROOT, capture_state
from soaking import plan
from soaking.native import SimulatedSession

from livefig import Figure, manifest
from livefig.site import figure_loader
from sims.runtime.player import Player
from sims.toolkit.stored_work import StoredWork

WORK_DIRECTORY = FIXTURE_DIRECTORY / "work"
#: How many undo steps a sample records.
UNDO_COUNT = 2
MAX_SAMPLE_CHARACTERS = 60_000


def generate_edits(figure: Figure, action_count: int) -> Iterator[Player]:
    """Apply seeded random gestures, commands and settings, and yield the player after each."""
    session = SimulatedSession(figure, {})
    # The later laps have no costly settings. The soak's own undo and steps would only dilute the edits.
    actions = chain(*list(plan.generate_laps(figure, {}, steps=1, seed=0))[plan.LAP_COUNT // 2 :])
    edits = (
        action for action in actions if action[0] in {"perform_gesture", "set_settings", "run_command", "hold_keys"}
    )
    for action in islice((edit for edit in edits if edit[1] != ["undo"]), action_count):
        session.run_actions([action])
        yield session.player


def export_work(player: Player) -> StoredWork:
    """Return what a page would have stored."""
    root = player.history.encode()
    return {"root": root.key, "parts": {part.key: part.text for part in root.walk()}}


def open_work(figure: Figure, work: StoredWork) -> tuple[Player, list[str]]:
    """Return a player that has restored `work`, and its notices."""
    player = Player(figure.model)
    return player, player.open({"work": work})


def trace_undo(player: Player, setting_names: Any, undo_count: int) -> list[dict[str, Any]]:
    """Return the settings and the saved state now, and after each of `undo_count` undos."""
    states = [capture_state(player, setting_names)]
    for _ in range(undo_count):
        player.handle_request({"calls": [["command", ["undo"]]]})
        states.append(capture_state(player, setting_names))
    return states


def create_sample(figure: Figure) -> dict[str, Any]:
    """Return the first stored work with the most distinct saved states in its undo history."""
    best_count, best_sample = 0, {}
    for player in generate_edits(figure, 150):
        work = export_work(player)
        if len(json.dumps(work)) > MAX_SAMPLE_CHARACTERS or best_count > UNDO_COUNT:
            break
        # Long default texts would only bloat the sample.
        names = [name for name, value in player.get_settings().items() if len(str(value)) < 200]
        states = trace_undo(open_work(figure, work)[0], names, UNDO_COUNT)
        if (count := len({json.dumps(state["saved"]) for state in states})) > best_count:
            best_count, best_sample = count, {"work": work, "states": states}
    return best_sample


def main() -> None:
    WORK_DIRECTORY.mkdir(exist_ok=True)
    for name, page in figure_loader.load_pages(manifest.load_manifest(ROOT)).items():
        if not (path := WORK_DIRECTORY / f"{name}.json").exists():
            path.write_text(json.dumps(create_sample(page.figure), separators=(",", ":")) + "\n", "utf-8")
            print(f"Wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
