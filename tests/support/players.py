"""Runs a model as a page would, with no browser."""

from urllib.parse import parse_qsl

from sims.runtime.player import Player


def create_player(model, link="", /, **query):
    """Return a player at a link, given as text or by its parameters, all of which must be accepted."""
    player = Player(model)
    assert player.open({"query": dict(parse_qsl(link, keep_blank_values=True)) | query}) == []
    return player


def run_steps(stepper, steps):
    """Call `stepper.step` `steps` times, and return `stepper`."""
    for _ in range(steps):
        stepper.step()
    return stepper
