"""Parsing pasted text into messages."""

import pytest

from sims.figures.normalize.messages import MAX_MESSAGE_TOKENS, parse_messages


@pytest.mark.parametrize(
    ("template", "author"),
    [
        ("@owl: {}", "@owl"),
        ("\ufeff  Night Owl : {}  ", "Night Owl"),
        ("owl:{}", "owl"),
        ("owl\t{}", "owl"),
        ("[10:15] <owl> {}", "owl"),
        ("\u200e[1/2/24, 10:15:02\u202fPM] owl: {}", "owl"),
        ("01/02/2024, 10:15 - owl: {}", "owl"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n\r\n", "\r"])
def test_chat_log_formats(template, author, newline):
    text = newline.join([template.format("see u"), "l8r", template.format("ok")])
    assert parse_messages(text) == [(author, ["see", "u"]), (author, ["l8r"]), (author, ["ok"])]


@pytest.mark.parametrize("line", ["at 10:15 ok", "see https://example.com/a", "hi :) there", "lol :D", "ok : )"])
def test_other_colons_are_not_author_prefixes(line):
    assert [author for author, _ in parse_messages(line)] == ["line 1"]


def test_rare_prefix_is_text():
    assert parse_messages("a\nb\nc\nNote: d")[-1] == ("line 4", ["Note", ":", "d"])


def test_long_line_is_chunked():
    assert [len(tokens) for _, tokens in parse_messages("go " * (2 * MAX_MESSAGE_TOKENS + 1))] == [
        MAX_MESSAGE_TOKENS,
        MAX_MESSAGE_TOKENS,
        1,
    ]
