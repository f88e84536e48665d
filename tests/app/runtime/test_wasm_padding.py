import pytest

from livefig.runtime.wasm_padding import pad_table_functions

HEADER_AND_TYPES = "0061736d 01000000 01 05 01 60 00 01 7f"
#: The function e.f, which takes function index 0, and the global e.g.
IMPORTS = "02 0e 02 0165 0166 00 00 0165 0167 03 7f 00"
FUNCTIONS_AND_TABLE = "03 03 02 00 00 04 04 01 70 00 03"
#: Functions 0 and 2, at offset 1.
ELEMENTS = "09 08 01 00 41 01 0b 02 00 02"
#: Functions 1 and 2, which return 7 and 8.
CODE = "0a 0b 02 04 00 41 07 0b 04 00 41 08 0b"


def create_module(imports=IMPORTS, elements=ELEMENTS, code=CODE):
    return bytes.fromhex(HEADER_AND_TYPES + imports + FUNCTIONS_AND_TABLE + elements + code)


def test_only_a_function_in_the_table_is_padded():
    expected_code = "0a fd03 02 04 00 41 07 0b f503 00 41 08" + "01" * 497 + "0b"
    assert pad_table_functions(create_module()) == create_module(code=expected_code)


def test_a_function_above_the_inlining_limit_is_unchanged():
    module = create_module(code="0a e004 02 04 00 41 07 0b d804 00 41 08" + "01" * 596 + "0b")
    assert pad_table_functions(module) == module


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"imports": "02 08 01 0165 016d 02 00 01"}, "The import m has kind 2"),
        ({"elements": "09 05 01 01 00 01 02"}, "An element segment starts with 0100"),
    ],
)
def test_an_unsupported_encoding_is_rejected(sections, message):
    with pytest.raises(ValueError, match=message):
        pad_table_functions(create_module(**sections))
