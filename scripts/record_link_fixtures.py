"""Adds link fixtures to tests/reference/kept/ for each figure that has none, or has settings that they do not cover.

It never changes an existing fixture, since that link may be in a published article.
"""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import parse_qsl, urlencode

import param
from soaking import plan
from soaking.native import SimulatedSession

from livefig import Figure, manifest
from livefig.site import figure_loader
from sims.runtime.player import Player
from sims.settings import format_value
from sims.toolkit import url_state

ROOT = Path(__file__).parent.parent
FIXTURE_DIRECTORY = ROOT / "tests" / "reference" / "kept"
MAX_STATES = 4


def get_valid_values(figure: Figure) -> dict[str, list[str]]:
    """Return each setting's options or bounds, as link text."""

    def get_values(setting: Any) -> Any:
        return setting.objects if isinstance(setting, param.Selector) else getattr(setting, "bounds", None) or []

    return {name: [format_value(value) for value in get_values(setting)] for name, setting in figure.settings.items()}


def open_link(figure: Figure, link: str) -> tuple[Player, list[str]]:
    """Return a player at a link, and the notices that a reader would see."""
    player = Player(figure.model)
    return player, player.open({"query": dict(parse_qsl(link, keep_blank_values=True))})


def capture_state(player: Player, names: Any) -> dict[str, Any]:
    """Return the values of the settings in `names`, and the saved state, as JSON values."""
    settings = {name: value for name, value in player.get_settings().items() if name in names}
    return json.loads(json.dumps({"settings": settings, "saved": player.sim.save()}, default=str))


def create_fixture(figure: Figure, player: Player) -> dict[str, Any] | None:
    """Return the player's link and the state that it must restore, or None if it does not round-trip."""
    query = player.build_link(player.get_settings())["query"]
    # A link omits settings that are at their defaults, so the fixture pins those too. A date of None means today.
    names = [name for name, setting in figure.settings.items() if name in query or setting.default is not None]
    link, expected = urlencode(query), capture_state(player, names)
    reopened, notices = open_link(figure, link)
    if notices or capture_state(reopened, names) != expected:
        print(f"A link of {figure.title} does not round-trip: {notices} ?{link}", file=sys.stderr)
        return None
    return {"link": link, **expected}


def create_randomized_player(figure: Figure) -> Player:
    session, rng = SimulatedSession(figure, {}), Random(0)
    for name, setting in figure.settings.items():
        initial_value = session.player.get_settings()[name]
        for _ in range(6):
            value = plan.generate_value(setting, initial_value, rng)
            if session.player.get_settings()[name] == initial_value:
                session.set_settings({name: f"{value:.3g}" if isinstance(value, float) else format_value(value)})
    return session.player


def generate_distinct_states(figure: Figure) -> Iterator[Player]:
    """Apply random actions, and yield the player whenever its saved state has a new JSON path."""
    session, known_paths = SimulatedSession(figure, {}), set[str]()
    # The later laps have no costly settings.
    for action in chain(*list(plan.generate_laps(figure, {}, steps=1, seed=0))[plan.LAP_COUNT // 2 :]):
        session.run_actions([action])
        encoded = session.player.encoded_state
        if (
            encoded
            and len(encoded) < 1500
            and (paths := set(_get_json_paths(url_state.decode_state(encoded)))) - known_paths
        ):
            known_paths |= paths
            yield session.player


def _get_json_paths(saved: Any, path: str = "") -> Iterator[str]:
    if isinstance(saved, dict):
        for key, child in saved.items():
            yield from _get_json_paths(child, f"{path}.{key}")
    elif isinstance(saved, list):
        for child in saved:
            yield from _get_json_paths(child, f"{path}[{min(len(saved), 2)}]")
    elif saved is not None:
        yield path


def main() -> None:
    for name, page in figure_loader.load_pages(manifest.load_manifest(ROOT)).items():
        figure, path = page.figure, FIXTURE_DIRECTORY / f"{name}.json"
        fixtures = json.loads(path.read_text("utf-8")) if path.exists() else {"values": {}, "links": []}
        recorded_values, current_values = fixtures["values"], get_valid_values(figure)
        values = recorded_values | {
            key: list(dict.fromkeys(recorded_values.get(key, []) + current)) for key, current in current_values.items()
        }
        if values == recorded_values:
            continue
        new_fixtures = [create_fixture(figure, create_randomized_player(figure))]
        if not recorded_values:
            new_fixtures.append(create_fixture(figure, open_link(figure, "")[0]))
            new_fixtures += [create_fixture(figure, player) for player in generate_distinct_states(figure)][
                -MAX_STATES:
            ]
        lines = ",\n".join(json.dumps(fixture) for fixture in fixtures["links"] + new_fixtures if fixture)
        path.write_text(f'{{"values": {json.dumps(values)},\n"links": [\n{lines}\n]}}\n', "utf-8")
        print(f"Wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
