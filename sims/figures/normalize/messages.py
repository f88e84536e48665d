"""Pasted text as messages, each with an author."""

import re
from typing import NamedTuple

from sims.normalize.tokens import tokenise

#: A longer line is split into chunks of this many tokens, which bounds the time of a step.
MAX_MESSAGE_TOKENS = 30
#: What a chat log puts first: "[10:15] ", "[1/2/24, 10:15:02 PM] " or "1/2/24, 10:15 - ".
TIMESTAMP = re.compile(r"\[\d[\d\s/.,:TZ-]{3,25}(?:[ap]m)?\]\s*|\d[\d/.-]{5,9},?\s\d[\d:]{3,7}\s?(?:[ap]m)?\s-\s", re.I)
#: "<name> ", "name" and a tab, or a name of up to three words and a colon that is no part of a link, time or smiley.
AUTHOR = re.compile(
    r"<([^<>\s]{1,40})>\s|([^\t]{1,40})\t|((?:[^\s:]{1,40} ){0,2}[^\s:]{1,40}?)(?: ?:\s(?![()])|:(?=[^\W\d]{2}))"
)
#: Byte order marks, and the marks of direction that chat programs add.
INVISIBLE_MARKS = re.compile("[\ufeff\u200e\u200f]")


class Message(NamedTuple):
    author: str
    tokens: list[str]


def parse_messages(text: str) -> list[Message]:
    """Parse a message from each line of `text`.

    If a third of the lines start with an author, the others continue the previous line's author. Otherwise "Note: …" is
    only text, and each line counts as a separate author.
    """
    lines = [
        (number, line.strip())
        for number, line in enumerate(INVISIBLE_MARKS.sub("", text).splitlines(), 1)
        if line.strip()
    ]
    lines = [
        (number, line[timestamp.end() :] if (timestamp := TIMESTAMP.match(line)) else line) for number, line in lines
    ]
    prefixes = [AUTHOR.match(line) for _, line in lines]
    has_authors = 3 * sum(map(bool, prefixes)) >= len(lines)
    messages, author = [], ""
    for (number, line), prefix in zip(lines, prefixes, strict=True):
        if has_authors and prefix:
            author, line = "".join(prefix.groups("")).strip(), line[prefix.end() :]
        tokens = tokenise(line)
        chunks = (tokens[start : start + MAX_MESSAGE_TOKENS] for start in range(0, len(tokens), MAX_MESSAGE_TOKENS))
        messages += [Message(author or f"line {number}", chunk) for chunk in chunks]
    return messages
