"""The layout of a forest."""

import pytest

from sims.toolkit.tree_layout import compute_tree_layout


def test_parents_are_centred_over_leaf_columns():
    children = {"a": "bc", "c": "def"}
    positions, width = compute_tree_layout("ag", lambda node: children.get(node, ""), lambda node: 1 + (node == "b"))
    assert width == 6
    assert list(positions.items()) == [
        ("b", (1, 1, 0)),
        ("d", (2.5, 2, 0)),
        ("e", (3.5, 2, 0)),
        ("f", (4.5, 2, 0)),
        ("c", (3.5, 1, 1)),
        ("a", (2.25, 0, 2)),
        ("g", (5.5, 0, 0)),
    ]


def test_depth_may_exceed_recursion_limit():
    positions, _ = compute_tree_layout([5000], lambda node: [node - 1] if node else [])
    assert (positions[5000], positions[0]) == ((0.5, 0, 5000), (0.5, 5000, 0))


def test_empty_forest_has_no_width():
    assert compute_tree_layout([], list) == ({}, 0)


def test_cycle_raises_value_error():
    with pytest.raises(ValueError, match="node 0 is reached twice"):
        compute_tree_layout([0], lambda node: [1 - node])
