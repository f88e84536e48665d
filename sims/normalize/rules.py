"""Spelling rules, such as ng → n, from aligning a word with its normal form."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

VOWELS = set("aeiou")
LETTER_RUN = re.compile("[aeiou]+|[^aeiou]+")


class Rule(NamedTuple):
    """Some letters of the standard word, and how they were written."""

    standard: str
    written: str

    def __str__(self) -> str:
        return f"{self.standard} → {self.written}" if self.written else f"no {self.standard}"


@lru_cache(maxsize=4096)
def extract_rules(standard: str, written: str) -> tuple[Rule, ...]:
    """Return the rules that turn the standard word into the written one, from left to right."""
    if standard != written and sorted(standard) == sorted(written):
        # An alignment would treat a transposition as a deletion and an insertion.
        differences = [index for index, (old, new) in enumerate(zip(standard, written, strict=True)) if old != new]
        return (Rule(standard[differences[0] : differences[-1] + 1], written[differences[0] : differences[-1] + 1]),)
    rules: list[Rule] = []
    for edit, start, end, first, last in SequenceMatcher(None, standard, written, autojunk=False).get_opcodes():
        old, new = standard[start:end], written[first:last]
        if edit == "replace":
            rules += _split_substitution(old, new)
        elif edit != "equal":
            rules.append(_build_indel_rule(standard[:start][-1:], old, new, standard[end:][:1]))
    return tuple(rules)


def _split_substitution(old: str, new: str) -> list[Rule]:
    """Pair up runs of vowels and of consonants, if both sides alternate in the same way, as "the" and "da" do."""
    old_runs, new_runs = LETTER_RUN.findall(old), LETTER_RUN.findall(new)
    runs_align = len(old_runs) == len(new_runs) and (old[0] in VOWELS) == (new[0] in VOWELS)
    return list(map(Rule, old_runs, new_runs, strict=True)) if runs_align else [Rule(old, new)]


def _build_indel_rule(before: str, old: str, new: str, after: str) -> Rule:
    """A lengthened letter or a deleted vowel has no context. Any other edit includes one adjacent letter."""
    if set(new) in ({before}, {after}):
        return Rule(new[0], 3 * new[0])
    if old and set(old) <= VOWELS:
        return Rule(old, "")
    return Rule(before + old, before + new) if before else Rule(old + after, new + after)
