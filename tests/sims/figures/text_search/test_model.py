from urllib.parse import urlencode

import pytest
from players import create_player

from livefig.figures.text_search import EXPERIMENTS
from sims.errors import ParseError
from sims.figures.text_search import TextSearch
from sims.figures.text_search.settings import MAX_CHARACTERS, MAX_PAGES
from sims.pointer import Pointer


def run_crawl(**settings):
    player = create_player(TextSearch, urlencode(settings))
    player.step(MAX_PAGES)
    return player


def get_texts(player, layer):
    return list(player.sim.frame()[layer]["text"])


def get_scores(player):
    return {player.sim.engine.document_titles[result.document]: result.score for result in player.sim.ranking.results}


def click_text(player, layer, prefix):
    row = next(row for row, text in enumerate(get_texts(player, layer)) if text.startswith(prefix))
    player.sim.pointer(Pointer("click", layer=layer, row=row))


def test_experiments_show_their_claims():
    players = {name: run_crawl(**settings) for name, settings in EXPERIMENTS.items()}
    scores = {name: get_scores(player) for name, player in players.items()}
    assert get_texts(players["slow"], "headline") == ["Sun to Neptune: 4 links"]
    assert get_texts(players["reverse"], "headline") == ["Neptune to Sun: 1 link"]
    assert not scores["unlinked"] and list(get_scores(run_crawl(query="sedna"))) == ["Sedna"]
    assert set(scores["both"]) == {"Saturn", "Uranus", "Neptune"} < set(scores["either"])
    assert get_texts(players["plural"], "postings")[:3] == ["ring →", "Kuiper belt", "rings →"]
    assert list(scores["rare"])[:2] == ["Titan", "Uranus"]
    assert not {"Titan", "Uranus"} & set(list(scores["common"])[:5])
    assert list(scores["short"])[1] == "Giotto"
    assert list(scores["long"].values())[1:] == [scores["long"]["Giotto"]] * 5


def test_index_has_only_fetched_pages():
    player = run_crawl(view="index", query="ocean")
    player.seek(10)
    assert get_texts(player, "postings") == ["ocean →", "Earth", "Europa ×2"]
    assert get_texts(player, "headline") == ["2 of 10 pages match so far"]


def test_click_selects_target_and_second_click_swaps_ends():
    player = run_crawl()
    click_text(player, "labels", "Sedna")
    assert get_texts(player, "headline") == ["Sun to Sedna: no path"]
    click_text(player, "labels", "Sedna")
    assert get_texts(player, "headline") == ["Sedna to Sun: 1 link"]
    assert player.sim.steps == 0


def test_drag_selects_pages_without_swapping_ends():
    sim = run_crawl().sim
    for kind, row in ("down", 0), ("move", 25), ("move", 19), ("up", 19):
        sim.pointer(Pointer(kind, layer="labels", row=row))
    assert sim.frame()["headline"]["text"] == ("Sun to Titan: 3 links",)


def test_typed_query_is_kept_when_pages_change():
    default_player, typed_player = run_crawl(), run_crawl(query="yeast")
    for player in default_player, typed_player:
        player.set_settings({"pages": "own"})
    assert (default_player.sim.query, typed_player.sim.query) == ("water OR flour", "yeast")


def test_click_explains_result_and_term():
    player = run_crawl(view="ranks", query="ice AND (ocean OR water)")
    click_text(player, "results", "2. Enceladus")
    click_text(player, "bars", "ice")
    summary, arithmetic = get_texts(player, "working")
    assert summary == "“ice” is here once, and in 16 of 30 pages."
    tf, idf, length, weight, product = (float(word) for word in arithmetic.split() if word[0].isdigit())
    assert tf * idf / length * weight == pytest.approx(product, abs=0.001)
    assert get_texts(player, "bars")[-1] == f"score {get_scores(player)['Enceladus']:.3f}"


def test_click_on_index_term_searches_for_it():
    player = run_crawl(view="index")
    click_text(player, "entries", "farthest")
    assert list(get_scores(player)) == ["Neptune"]


def test_malformed_query_keeps_previous_results():
    player = run_crawl()
    expected = get_scores(player)
    with pytest.raises(ParseError, match="at character 5"):
        player.set_settings({"query": "ice (water"})
    assert get_scores(player) == expected


def test_file_loads_reports_omissions_and_can_be_undone():
    player = run_crawl(query="purr")
    player.run_command(["load", "\ufeffMy pets\r\n# Cat\r\nPurr at [[DOG]] and [[Fish]]\r\n# Dog\r\nBark"])
    assert list(get_scores(player)) == ["Cat"]
    assert player.sim.readouts()["collection"] == (
        "2 pages, 1 link. No page has the title “Fish”. The text before the first title is left out."
    )
    player.run_command(["undo"])
    assert player.sim.last_step() == 30


@pytest.mark.parametrize(
    ("source", "message"),
    [("a" * (MAX_CHARACTERS + 1), "100,000 characters"), ("a\n" * (MAX_PAGES + 1), "200 pages"), (" \n", "no text")],
    ids=["characters", "pages", "empty"],
)
def test_invalid_file_changes_nothing(source, message):
    player = run_crawl()
    expected = get_scores(player)
    with pytest.raises(ValueError, match=message):
        player.run_command(["load", source])
    assert get_scores(player) == expected and player.sim.pages == "sample"


@pytest.mark.parametrize("documents", ["", "#", "!!!", "a\nb", "# a\n[[b]]\n# b\n" + "b " * 99 + "a"])
@pytest.mark.parametrize("query", ["", "a", "NOT z"])
def test_degenerate_input_has_rectangular_layers(documents, query):
    for view in ("crawl", "index", "ranks"):
        player = create_player(TextSearch, pages="own", documents=documents, query=query, view=view)
        for step in range(player.sim.last_step() + 1):
            player.seek(step)
            assert player.sim.readouts()["fetched"] == step
            for layer in (*player.sim.frame().values(), *player.sim.export_tables().values()):
                assert len({len(column) for column in layer.values()}) <= 1
