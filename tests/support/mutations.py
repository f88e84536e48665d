"""Mutates one value in a real saved state. Random JSON would never pass a model's first check."""

import json

from hypothesis import strategies as st

from sims.toolkit import url_state

NUMBERS = [0, -1, 1, 2, 0.5, 255, 65_536, 2**31 - 1, -(2**31), 2**32, 2**63, 10**400, 1e-30, 5e-324, 1e9, 1e39, -1e308]
OTHERS = [None, True, "", "1", "nan", "\ud800", [], [[]], [None], {}, {"": 0}]


def list_mutations(value):
    """Return replacements for `value`."""
    mutations = [[value]]
    if type(value) in (int, float):
        mutations += [value + 1, value - 1, -value, value * 1000, value + 0.5, float(value), str(value)]
    elif isinstance(value, list | str) and value:
        # The most repetitions that still decode.
        max_repeats = (url_state.MAX_STATE_BYTES - 50_000) // len(json.dumps(value))
        mutations += [value[:1], value[1:], value[:-1], value[: len(value) // 2], value[::-1], value[:1] * len(value)]
        mutations += [
            value + value[-1:],
            value * 2,
            value * min(30, max_repeats),
            value * min(1000, max_repeats),
            value * max_repeats,
        ]
    elif isinstance(value, dict):
        mutations += [{key: value[key] for key in value if key != removed_key} for removed_key in value]
        mutations += [
            value | {"more": 1},
            list(value.values()),
            dict(zip(value, reversed(value.values()), strict=True)),
        ]
    return mutations + NUMBERS + OTHERS


@st.composite
def mutated_values(draw, value):
    """Draw a copy of `value` in which one item, at any depth, is replaced."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    if not keys or not draw(st.integers(0, 3)):
        choices = list_mutations(value)
        return choices[draw(st.integers(0, len(choices) - 1))]
    key, copy = draw(st.sampled_from(keys)), value.copy()
    copy[key] = draw(mutated_values(value[key]))
    return copy
