"""Encodes a model's saved state as one URL parameter: "1." and then JSON, deflated, in URL-safe Base64."""

import base64
import json
import math
import zlib
from typing import Any

VERSION = "1"
#: Static hosts refuse addresses of about 8,000 characters and more.
MAX_VALUE_LENGTH = 7_000
MAX_QUERY_LENGTH = 7_800
#: The bytes that take one character in a query. Any other takes three.
UNESCAPED_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789*-._ ,"
MAX_STATE_BYTES = 1_000_000
#: A character has up to 4 bytes in UTF-8, and each is escaped as 3 characters.
MAX_ESCAPED_CHARACTER_LENGTH = 12


def encode_state(state: Any) -> str:
    """Return the parameter's value. The caller checks it against MAX_VALUE_LENGTH."""
    text = json.dumps(state, separators=(",", ":"), allow_nan=False)
    return f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip('=')}"


def find_oversized_parameters(query: dict[str, str]) -> list[str]:
    """Return the names to omit from `query`, longest value first, so that the rest fits once escaped."""
    if MAX_ESCAPED_CHARACTER_LENGTH * sum(map(len, (*query, *query.values()))) <= MAX_VALUE_LENGTH:
        return []
    sizes = {name: _get_escaped_length(text) for name, text in query.items()}
    omitted = []
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if sizes[name] > MAX_VALUE_LENGTH or sum(len(key) + size + 2 for key, size in sizes.items()) > MAX_QUERY_LENGTH:
            omitted.append(name)
            del sizes[name]
    return omitted


def _get_escaped_length(text: str) -> int:
    data = text.encode(errors="surrogatepass")
    return len(data) + 2 * len(data.translate(None, UNESCAPED_BYTES))


def decode_state(encoded: str) -> Any:
    """Return plain JSON values whose numbers are all finite, or raise ValueError."""
    version, _, body = encoded.partition(".")
    if version != VERSION:
        raise ValueError(f"state has the unknown format version {version[:10]!r}")
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(body + "=="), MAX_STATE_BYTES)
        if inflater.eof:
            return json.loads(data, parse_float=_parse_finite_float, parse_constant=_parse_finite_float)
    except ValueError, zlib.error, RecursionError:
        raise ValueError("state is damaged, and does not decode to JSON") from None
    if len(data) == MAX_STATE_BYTES:
        raise ValueError(f"state decompresses to more than {MAX_STATE_BYTES:,} bytes")
    raise ValueError(f"state is truncated after {len(encoded):,} characters")


def _parse_finite_float(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number
