"""Spelling rules from aligning two words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.normalize.rules import extract_rules


@pytest.mark.parametrize(
    ("standard", "written", "expected"),
    [
        ("going", "goin", ["ng → n"]),
        ("singing", "singin", ["ng → n"]),
        ("that", "dat", ["th → d"]),
        ("the", "da", ["th → d", "e → a"]),
        ("with", "wit", ["th → t"]),
        ("please", "pls", ["no ea", "no e"]),
        ("so", "sooooo", ["o → ooo"]),
        ("good", "goood", ["o → ooo"]),
        ("today", "2day", ["to → 2"]),
        ("later", "l8r", ["ate → 8"]),
        ("believe", "beleive", ["ie → ei"]),
        ("him", "im", ["hi → i"]),
        ("same", "same", []),
    ],
)
def test_known_rules(standard, written, expected):
    assert [*map(str, extract_rules(standard, written))] == expected


@given(*[st.text("abeo2 ", min_size=1, max_size=8)] * 2)
def test_rules_exist_iff_words_differ(standard, written):
    rules = extract_rules(standard, written)
    assert bool(rules) == (standard != written)
    assert all(rule.standard in standard and rule.standard != rule.written for rule in rules)
