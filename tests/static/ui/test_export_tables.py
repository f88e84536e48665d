"""How layers of every shape become CSV. The page's own code runs under Deno."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livefig.runtime.deno import run_deno
from livefig.support.templates import STATIC_DIRECTORY
from sims.runtime.wire import encode_reply
from sims.tables import write_table


@pytest.fixture(scope="module")
def export_csv(tmp_path_factory):
    """Send a layer over the wire, and return the CSV that the menu exports."""
    directory = tmp_path_factory.mktemp("tables")
    (directory / "write.js").write_text(f"""
        import {{ decodeReply }} from {json.dumps((STATIC_DIRECTORY / "client" / "wire.js").as_uri())};
        import {{ createTables, formatCsv }} from {json.dumps((STATIC_DIRECTORY / "ui/export/tables.js").as_uri())};
        const frame = decodeReply(Deno.readFileSync(Deno.args[0]).buffer);
        console.log(JSON.stringify(formatCsv(createTables({{ frame, readouts: {{}}, settings: {{}} }})[0])));
    """)

    def export_columns(**columns):
        (directory / "frame").write_bytes(encode_reply({"layer": columns}))
        return json.loads(
            run_deno("run", "--allow-read", directory / "write.js", directory / "frame", failure="No CSV.")
        )

    return export_columns


def parse_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"x": np.float32([0.1, np.nan, -2]), "n": ["a"]}, "x,n 0.1,a , -2,"),
        ({"p": np.array([[1, 2], [3, 4]])}, "p[0],p[1] 1,2 3,4"),
        ({"xs": [np.ones(2), np.zeros(1)], "c": ["a", "b"]}, "row,i,xs,c 0,0,1,a 0,1,1,a 1,0,0,b"),
        ({"i": np.arange(5)[None]}, "row,i_,i 0,0,0 0,1,1 0,2,2 0,3,3 0,4,4"),
        ({"image": [np.array([[5, 6], [7, 8]])]}, "row,i,j,image 0,0,0,5 0,0,1,6 0,1,0,7 0,1,1,8"),
        ({"x": np.ones(1), "none": np.ones((0, 3))}, "x,none 1,"),
    ],
)
def test_column_shapes(export_csv, columns, expected):
    assert export_csv(**columns).split() == expected.split()


@pytest.mark.parametrize(
    "values",
    [
        np.array([1_700_000_000_000, -(2**31) - 1, 2**31, 0], np.int64),
        np.array([2**53 + 1, -(2**63), 2**63 - 1], np.int64),
        np.array([2**32, 2**64 - 1], np.uint64),
        np.array([2**32 - 1, 0], np.uint64),
    ],
)
def test_64_bit_integers_are_written_exactly(export_csv, values):
    assert export_csv(n=values).split()[1:] == [str(value) for value in values.tolist()]
    assert export_csv(n=values[None]).split()[1].split(",") == [str(value) for value in values.tolist()]


def test_float32_round_trips(export_csv):
    values = np.random.default_rng(0).integers(0, 2**32, 5000, np.uint32).view(np.float32)
    values = values[np.isfinite(values)]
    assert np.array_equal(np.float32(export_csv(x=values).split()[1:]), values)


@settings(max_examples=4)
@given(st.lists(st.text('=+-@ \t\n,"é1', min_size=1), min_size=30, max_size=30))
def test_formula_escaping_matches_python(export_csv, texts):
    assert parse_csv(export_csv(**{"=name": texts})) == parse_csv(write_table({"=name": texts}))
