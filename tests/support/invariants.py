"""Invariants of every model, whatever its input."""

import numpy as np

from sims.runtime import wire


def assert_reply_encodes(player):
    """Assert that the player's report can be built and encoded."""
    assert wire.encode_reply(player.handle_request({"calls": []}))


def assert_finite_state(player):
    """The state is finite, apart from the NaN that breaks a line, or the run has stopped and says so."""
    assert_reply_encodes(player)
    if player.sim.halted != "diverged":
        for name, value in player.sim.readouts().items():
            assert not isinstance(value, float) or np.isfinite(value), name
        for name, columns in player.sim.frame().items():
            for values in columns.values():
                if isinstance(values, np.ndarray) and values.dtype.kind == "f" and values.size:
                    assert not np.isinf(values).any() and not np.isnan(values).all(), name
