"""Whatever a link holds, the figure opens it or gives a notice, and its state then stays finite.

For a long run with new examples, add --hypothesis-profile=long.
"""

import base64
import json
import tracemalloc
import zlib
from urllib.parse import parse_qsl

import numpy as np
import param
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_finite_state
from mutations import mutated_values
from record_link_fixtures import FIXTURE_DIRECTORY

from sims.descent.functions import FUNCTIONS
from sims.figures.descent.model import Descent
from sims.figures.linear_map import notation
from sims.figures.linear_map.model import LinearMap
from sims.figures.linear_map.settings import TOPICS
from sims.figures.normalize.model import Normalize
from sims.runtime.player import Player
from sims.settings import format_value
from sims.toolkit import url_state

# NumPy warns of an overflow or a NaN only on the host.
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
#: For the tests that run over every figure.
REDUCED_EXAMPLES = settings(max_examples=settings().max_examples // 4)

NUMERALS = [
    "0",
    "-0",
    "1",
    "-1",
    "2",
    ".5",
    "1e-30",
    "1e-320",
    "1e6",
    "1e38",
    "1e308",
    "1e999",
    "nan",
    "-inf",
    "9" * 400,
]
ODD_TEXT = st.sampled_from([*NUMERALS, "", " ", ",", "\0", "\ud800", "٣", "1_0", "1,5", "0x10", "<b>", "a " * 4000])


def open_and_step(model, query):
    """Open a link as the page does, take some steps, and return the notices."""
    player = Player(model)
    notices = player.handle_request({"calls": [["open", {"query": query}]]})["results"][0]["value"]
    assert all(len(notice) < 400 for notice in notices)
    player.step(3)
    assert_finite_state(player)
    player.reset()
    assert_finite_state(player)
    return notices


@pytest.fixture(scope="module")
def model(pages, figure_name):
    return pages[figure_name].figure.model


@pytest.fixture(scope="module")
def queries(figure_name):
    fixtures = json.loads((FIXTURE_DIRECTORY / f"{figure_name}.json").read_text("utf-8"))
    return [dict(parse_qsl(fixture["link"], keep_blank_values=True)) for fixture in fixtures["links"]]


@REDUCED_EXAMPLES
@given(data=st.data())
def test_mutated_state(model, queries, data):
    query = data.draw(
        st.sampled_from([query for query in queries if "state" in query] or [{"state": url_state.encode_state(0)}])
    )
    saved = data.draw(mutated_values(url_state.decode_state(query["state"])))
    assert len(open_and_step(model, query | {"state": url_state.encode_state(saved)})) <= 1


@REDUCED_EXAMPLES
@given(data=st.data())
def test_mutated_setting(model, queries, data):
    """A link's state may then belong to other settings than it is opened with."""
    query, declarations = data.draw(st.sampled_from(queries)), Player(model).declarations
    name = data.draw(st.sampled_from(list(declarations)))
    text = query.get(name, format_value(declarations[name].default))
    texts = ODD_TEXT | st.builds(
        lambda index, insertion: text[:index] + insertion + text[index:], st.integers(0, len(text)), ODD_TEXT
    )
    if isinstance(declarations[name], param.Selector):
        texts |= st.sampled_from(list(map(format_value, declarations[name].objects)))
    open_and_step(model, query | {name: data.draw(texts | st.text(max_size=20))})


def extend_formula(parts):
    joined = st.tuples(parts, st.sampled_from(["+", "-", "*", "/", "^", " ", ","]), parts).map("".join)
    wrapped = st.sampled_from(["({})", "|{}|", "-{}", "{}²", *(name + "({})" for name in FUNCTIONS)])
    return joined | st.builds(str.format, wrapped, parts)


@given(
    formula=st.recursive(
        st.sampled_from(["x", "y", "x", "y", "e", "999", *NUMERALS[:11]]), extend_formula, max_leaves=8
    ),
    view=st.sampled_from(list(Descent.param.view.objects)),
)
def test_arbitrary_formula(formula, view):
    notices = open_and_step(Descent, {"surface": "custom", "formula": formula, "view": view})
    assert all("at character" in notice for notice in notices)


ENTRIES = st.sampled_from([*NUMERALS[:9], "1/3", "-1e6"])


@given(
    matrix=st.lists(ENTRIES, min_size=4, max_size=4).map(" ".join),
    vectors=st.fixed_dictionaries(dict.fromkeys("uvb", st.tuples(ENTRIES, ENTRIES).map(",".join))),
    topic=st.sampled_from(list(TOPICS.values())),
)
def test_arbitrary_matrix_and_vectors(matrix, vectors, topic):
    open_and_step(LinearMap, {"matrix": matrix, "topic": topic, **vectors})


@given(st.lists(st.tuples(ENTRIES | ODD_TEXT, st.sampled_from([" ", ",", ";", "],[", "/", "\n"])), max_size=5))
def test_matrix_text_round_trips_or_is_rejected(pieces):
    try:
        matrix = notation.parse_matrix("".join(map("".join, pieces)))
    except ValueError as error:
        assert str(error).startswith("matrix ")
    else:
        assert np.isfinite(matrix).all() and np.array_equal(
            notation.parse_matrix(notation.format_entries(matrix)), matrix
        )


@given(data=st.data())
def test_corrupted_state_decodes_unchanged_or_is_rejected(data):
    saved = {"points": list(range(40))}
    encoded = url_state.encode_state(saved)
    start = data.draw(st.integers(0, len(encoded)))
    damaged = encoded[:start] + data.draw(ODD_TEXT | st.text(max_size=2)) + encoded[data.draw(st.integers(start)) :]
    try:
        assert url_state.decode_state(damaged) == saved
    except ValueError as error:
        assert str(error).startswith("state ")


def test_decompression_bomb_is_rejected_in_bounded_memory():
    encoded = "1." + base64.urlsafe_b64encode(zlib.compress(b"[" + b"0," * 20_000_000, 1)).decode()
    tracemalloc.start()
    with pytest.raises(ValueError, match="decompresses to more than"):
        url_state.decode_state(encoded)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * url_state.MAX_STATE_BYTES


def test_link_cannot_request_long_training():
    player = Player(Normalize)
    (notice,) = player.open(
        {"query": {"text": ("u r " * 15 + "\n") * 700, "state": url_state.encode_state([50, 2000])}}
    )
    assert "more text than a link can hold" in notice and player.sim.history.furthest_step == 0
