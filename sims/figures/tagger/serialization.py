"""Encodes a reader's treebank for stored work. It never goes in a link."""

from sims.toolkit.stored_work import Part

from .treebank import Treebank

FIELD_NAMES = ("vocabulary", "word_ids", "tag_ids", "offsets", "contractions", "header_line_count")


def encode_treebank(treebank: Treebank) -> Part:
    return Part.encode({name: getattr(treebank, name) for name in FIELD_NAMES})


def decode_treebank(part: Part) -> Treebank:
    return Treebank(**part.decode())
