from collections import deque
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_data import load_reference

from sims.errors import ParseError
from sims.figures.text_search.samples import KITCHEN, SOLAR_SYSTEM
from sims.retrieval import InvertedIndex, LinkGraph, TfIdf, parse_pages, parse_query

REFERENCE = load_reference("text_search")
SAMPLE_PAGES = parse_pages(SOLAR_SYSTEM).pages
TEXTS = st.lists(st.text("abcd", max_size=5).map(" ".join), max_size=7)
EXPRESSIONS = st.recursive(
    st.sampled_from("abcde"),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
        | inner.map("({})".format)
        | inner.map("not {}".format)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("case", REFERENCE["rankings"])
def test_scores_match_scikit_learn(case):
    index, count = InvertedIndex.from_texts([page.text for page in SAMPLE_PAGES]), len(case["scores"])
    results = TfIdf(index, **case["options"]).rank(parse_query(REFERENCE["query"].replace(" ", " OR ")), count).results
    expected = {document: score for document, score in enumerate(case["scores"]) if score}
    assert {result.document: result.score for result in results} == pytest.approx(expected, rel=0, abs=1e-12)
    assert [expected[result.document] for result in results] == sorted(expected.values(), reverse=True)
    assert index.vocabulary_sizes[count] == case["vocabulary_size"]


@pytest.mark.parametrize("case", REFERENCE["graphs"])
def test_distances_and_crawl_match_networkx(case):
    graph = LinkGraph(case["links"])
    assert graph.distances.tolist() == case["distances"]
    assert [[parent, page] for page, parent in graph.crawl(0).parents.items()] == case["tree"]
    for target, distance in enumerate(case["distances"][0]):
        path = graph.find_path(0, target)
        assert len(path) == distance + 1
        assert all(second in case["links"][first] for first, second in pairwise(path))


def test_sample_has_reference_links():
    assert [list(page.links) for page in SAMPLE_PAGES] == REFERENCE["graphs"][0]["links"]
    assert not any(page.broken_links for page in SAMPLE_PAGES)


@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=8, max_size=8), st.integers(0, 7))
def test_crawl_with_unlinked_pages_matches_plain_queue(links, start):
    crawl, queue, discovered = LinkGraph(links).crawl(start, fetch_unlinked=True), deque([start]), {start}
    for fetch_count in range(8):
        if not queue:
            queue.append(min(set(range(8)) - discovered))
            discovered.add(queue[0])
        assert crawl.get_queue(fetch_count) == list(queue)
        queue.extend(page for page in dict.fromkeys(links[queue.popleft()]) if page not in discovered)
        discovered.update(queue)
    assert crawl.get_queue(8) == []


@given(TEXTS, EXPRESSIONS)
def test_matches_equal_python_boolean_evaluation(texts, expression):
    expected = [row for row, text in enumerate(texts) if eval(expression, {term: term in text for term in "abcde"})]
    query = parse_query(expression)
    assert query.find_matches(InvertedIndex.from_texts(texts)) == expected
    assert parse_query(str(query)) == query


@given(TEXTS, EXPRESSIONS, st.integers(0, 7))
def test_ranking_of_prefix_equals_ranking_of_smaller_index(texts, expression, count):
    query, prefix = parse_query(expression), texts[:count]
    ranking = TfIdf(InvertedIndex.from_texts(texts)).rank(query, len(prefix))
    expected = TfIdf(InvertedIndex.from_texts(prefix)).rank(query)
    assert [result.score for result in ranking.results] == pytest.approx([result.score for result in expected.results])
    assert all(0 <= result.score <= 1 + 1e-12 for result in ranking.results)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Ice water or Rock?", "(ice AND water) OR rock"), ("red-hot NOT “or”", '(red AND hot) AND NOT "or"')],
)
def test_implicit_operators(text, expected):
    assert str(parse_query(text)) == expected


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("", 0, "the end of the query"),
        ("ice AND", 7, "the end of the query"),
        ("ice AND or water", 8, "found “or”"),
        ("ice (a OR b", 4, "no matching “\\)”"),
        ("ice) a", 3, "no matching “\\(”"),
        ("a ()", 3, "found “\\)”"),
        ("a && b", 2, "found “&&”"),
        ("a -b", 2, "write NOT"),
        ('a "b', 2, "not closed"),
        ('a "water ice"', 2, "phrase"),
        ("a " * 13, 24, "at most 12 words"),
        ("(" * 400, 13, "at most 12 deep"),
        ("a" * 501, 500, "at most 500 characters"),
    ],
)
def test_malformed_query_reports_position(text, position, message):
    with pytest.raises(ParseError, match=f"{message}.*at character {position + 1}$") as error:
        parse_query(text)
    assert error.value.position == position


@given(st.text('ab ()"-“OR', max_size=12) | st.text(max_size=8))
def test_any_query_parses_or_raises_parse_error(text):
    with suppress(ParseError):
        assert parse_query(text).get_subqueries()


def test_links_and_labels():
    pages, preamble = parse_pages("Notes\n# C\n[[c++|plus]] [[C++]] [[c]] [[Go]]\n## C++ ##\n[[ C ]]")
    assert pages == [("C", "C: plus C++ c Go", (1,), ("Go",)), ("C++", "C++: C", (0,), ())]
    assert preamble == "Notes"
    assert parse_pages("# C#\na\n# C\n[[c#]]").pages[1].links == (0,)


@pytest.mark.parametrize("newline", ["\r\n", "\r", " \n\n\t"])
def test_saved_file_equals_clean_text(newline):
    assert parse_pages("\ufeff" + KITCHEN.replace("\n", newline)) == parse_pages(KITCHEN)


@pytest.mark.parametrize("source", ["one two\nthree four\n\n\nfive\n", "one two three four\nfive"])
def test_text_without_headings_splits_into_paragraphs_or_lines(source):
    assert [page[:2] for page in parse_pages(source).pages] == [
        ("one two three…", "one two three four"),
        ("five", "five"),
    ]


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match="at most 2 pages; got 3"):
        parse_pages("a\nb\nc", max_pages=2)
    with pytest.raises(ValueError, match="NUL"):
        parse_pages("PK\0")
    with pytest.raises(ValueError, match="at most 2,000 documents"):
        InvertedIndex([{}] * 2001)
    with pytest.raises(ValueError, match="document_count must be between 0 and 1; got 2"):
        InvertedIndex.from_texts(["a"]).get_postings("a", 2)
