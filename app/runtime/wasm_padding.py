"""Pads the functions in a WebAssembly module's table with `nop`, so that V8 does not inline them speculatively.

V8's optimising compiler inlines the targets that a `call_indirect` has had so far, and deoptimises the caller when
another appears. CPython's interpreter loop keeps meeting new targets, and each recompilation of it takes about 0.2 s of
CPU time. A function above V8's size limit is never inlined, and a `nop` produces no machine code in any engine.
"""

from io import BytesIO

#: One more than the default of V8's --wasm-inlining-max-size.
MIN_BODY_BYTES = 501
HEADER_BYTES = 8
IMPORT_SECTION, ELEMENT_SECTION, CODE_SECTION = 2, 9, 10
FUNCTION_IMPORT, GLOBAL_IMPORT = 0, 3
NOP = b"\x01"
#: The flags of an active element segment for table 0, then the `i32.const` that starts its offset.
SEGMENT_PREFIX = b"\x00\x41"


def pad_table_functions(module: bytes) -> bytes:
    """Return `module`, with at least MIN_BODY_BYTES in the body of each function that its element section lists."""
    stream = BytesIO(module)
    parts = [stream.read(HEADER_BYTES)]
    import_count = 0
    table_indices: set[int] = set()
    # The format orders the sections as they are handled here.
    while section_id := stream.read(1):
        section = _read_sized(stream)
        if section_id[0] == IMPORT_SECTION:
            import_count = _count_function_imports(BytesIO(section))
        elif section_id[0] == ELEMENT_SECTION:
            table_indices = _read_table_indices(BytesIO(section))
        elif section_id[0] == CODE_SECTION:
            section = _pad_bodies(BytesIO(section), {index - import_count for index in table_indices})
        parts += [section_id, _encode_leb128(len(section)), section]
    return b"".join(parts)


def _count_function_imports(section: BytesIO) -> int:
    function_count = 0
    for _ in range(_read_leb128(section)):
        _read_sized(section)
        name, kind = _read_sized(section), _read_leb128(section)
        if kind == FUNCTION_IMPORT:
            function_count += 1
            _read_leb128(section)
        elif kind == GLOBAL_IMPORT:
            # Its value type and its mutability.
            section.read(2)
        else:
            raise ValueError(f"The import {name.decode()} has kind {kind}; expected a function or a global.")
    return function_count


def _read_table_indices(section: BytesIO) -> set[int]:
    indices: set[int] = set()
    for _ in range(_read_leb128(section)):
        if (prefix := section.read(len(SEGMENT_PREFIX))) != SEGMENT_PREFIX:
            raise ValueError(f"An element segment starts with {prefix.hex()}; expected {SEGMENT_PREFIX.hex()}.")
        # The offset, and the `end` of its expression.
        _read_leb128(section)
        section.read(1)
        indices.update(_read_leb128(section) for _ in range(_read_leb128(section)))
    return indices


def _pad_bodies(section: BytesIO, body_indices: set[int]) -> bytes:
    body_count = _read_leb128(section)
    parts = [_encode_leb128(body_count)]
    for index in range(body_count):
        body = _read_sized(section)
        if index in body_indices:
            # The last byte is the function's `end`.
            body = body[:-1].ljust(MIN_BODY_BYTES - 1, NOP) + body[-1:]
        parts += [_encode_leb128(len(body)), body]
    return b"".join(parts)


def _read_sized(stream: BytesIO) -> bytes:
    """Read a length, and return that many bytes."""
    return stream.read(_read_leb128(stream))


def _read_leb128(stream: BytesIO) -> int:
    value = shift = 0
    while (byte := stream.read(1)[0]) & 0x80:
        value |= (byte & 0x7F) << shift
        shift += 7
    return value | byte << shift


def _encode_leb128(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
