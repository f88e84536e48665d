"""Applies `sims.editing.model_source` to an author's file."""

from functools import lru_cache
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from tokenize import detect_encoding

from sims.editing.model_source import HostNameError, extract_model_text

from ..support.errors import BuildError


@lru_cache(maxsize=256)
def extract_model_source(path: Path, source: bytes, model_name: str) -> bytes:
    """Return the statements that the global `model_name` depends on, in the encoding of `source`."""
    text = decode_source(source)
    try:
        model_text = extract_model_text(text, model_name, str(path))
    except SyntaxError as error:
        raise BuildError.at_line(path, error.lineno, error.msg) from None
    except HostNameError as error:
        raise BuildError.at_line(path, error.node.lineno, str(error)) from None
    encoding, _ = detect_encoding(BytesIO(source).readline)
    return source if model_text == text else model_text.encode(encoding)
