"""The commands behind a table's preview."""

import json

import pytest
from players import create_player

from sims.figures.classifier.model import Classifier
from sims.figures.draw_a_curve.model import DrawACurve
from sims.figures.spam import Spam
from sims.runtime.player import Player

POINTS = "Survey\nx,y,z\n1,5,9\n2,,4\n4,6,8\n7,3,2\nTotal,14,23\n"
MESSAGES = "Inbox\nlabel,text,subject\nspam,win,prize\nham,,re\nham,hello,hi\nham,bye,later\nspam,cash,money\n"


def open_table(model, *texts):
    player = create_player(model)
    sheets = [[f"Sheet {number}" * (len(texts) > 1), text] for number, text in enumerate(texts, 1)]
    return player, player.run_command(["open_table", sheets])


def get_state(player):
    return player.run_command(["download"]).split("\n")[1:], player.run_command(["preview_table"])


def test_every_table_upload_has_preview(pages):
    text_figures = {"embeddings", "sudoku", "tagger", "text-search", "transformer"}
    for name, page in pages.items():
        for control in (*page.figure.visible_controls, *page.figure.folded_controls):
            if control.details.get("upload"):
                assert control.details["table"] == (name not in text_figures), name


def test_preview_explains_excluded_rows():
    player, _ = open_table(DrawACurve, POINTS)
    preview = player.run_command(["preview_table"])
    assert preview["summary"] == "3 rows, header on line 2, 3 rows left out"
    reasons = ["above the header", "header", "", "missing value", "", "", "total or mean"]
    assert [row["reason"] for row in preview["rows"]] == reasons
    assert [column["role"] for column in preview["columns"]] == ["Across", "Up", ""]
    assert [row["line"] for row in player.run_command(["preview_table", 0, True])["rows"]] == [1, 4, 7]


@pytest.mark.parametrize(
    ("model", "text", "column_change"),
    [
        (Classifier, POINTS, {"y_column": 3}),
        (DrawACurve, POINTS, {"y_column": 3}),
        (Spam, MESSAGES, {"message_column": 3}),
    ],
)
def test_each_change_is_one_stored_private_edit(model, text, column_change):
    player = Player(model)
    player.open({"store": True})
    sheets = [["First", text], ["Second", text.split("\n", 1)[1].replace("5", "15").replace("win", "claim")]]
    states, parts = [], {}
    for call in (
        ["open_table", sheets],
        ["change_table", {"sheet": 1}],
        ["change_table", column_change],
        ["include_table_line", 4, False],
    ):
        player.run_command(call)
        reply = player.build_report()
        parts |= reply["work"]["parts"]
        states.append(get_state(player))
        assert reply["query"].keys() - reply["private"] <= {"preset"}
    assert len({tuple(rows) for rows, _ in states}) == len(states)

    reloaded = Player(model)
    assert reloaded.open({"work": json.loads(json.dumps({"root": reply["work"]["root"], "parts": parts}))}) == []
    for state in reversed(states):
        assert get_state(reloaded) == state
        reloaded.run_command(["undo"])
    assert reloaded.get_readouts()["table_summary"] == "" and reloaded.run_command(["preview_table"]) is None


def test_ambiguous_table_waits_for_option():
    player, is_loaded = open_table(DrawACurve, "x\ty\n1\t950\n2\t1.200\n")
    assert not is_loaded and player.sim.preset != "own" and not player.sim.undo_stack
    answers = {answer["label"]: answer["options"] for answer in player.run_command(["preview_table"])["answers"]}
    player.run_command(["change_table", answers["Thousands: 1200"]])
    assert player.sim.data.points.y.tolist() == [950, 1200] and len(player.sim.undo_stack) == 1


def test_rejected_change_keeps_data():
    player, _ = open_table(DrawACurve, "x,y\n1,2.5\n2,4.5\n")
    player.run_command(["change_table", {"decimal": ","}])
    assert "“2.5” on line 2" in player.run_command(["preview_table"])["problem"]
    player.run_command(["close_table"])
    assert player.sim.data.points.y.tolist() == [2.5, 4.5] and not player.run_command(["preview_table"])["problem"]


def test_other_sheet_replaces_non_numeric_sheet():
    player, is_loaded = open_table(DrawACurve, "Read me\nSee the next sheet", "x,y\n1,1.234\n2,4.567\n")
    assert not is_loaded and "no column of numbers" in player.run_command(["preview_table"])["problem"]
    player.run_command(["change_table", {"sheet": 1}])
    assert player.sim.data.points.y.tolist() == [1.234, 4.567]
    assert player.get_readouts()["table_summary"] == "2 rows, header on row 1, sheet 2 of 2"


def test_header_and_exclusion_can_be_overridden():
    player, _ = open_table(DrawACurve, "2020,2021\n5,7\n4,3\n")
    player.run_command(["change_table", {"header_line": 0}])
    assert player.sim.data.points.x.tolist() == [2020, 5, 4]
    player, _ = open_table(DrawACurve, "x,y\n1,10\n2,25\n3,31\n6,66\n")
    player.run_command(["include_table_line", 5, True])
    assert player.sim.data.points.y.tolist() == [10, 25, 31, 66]


def test_unused_text_column_is_reported():
    player, _ = open_table(Classifier, "x,y,town\n" + "".join(f"{row},{row % 5},t{row}\n" for row in range(12)))
    preview = player.run_command(["preview_table"])
    assert preview["summary"].endswith("no classes")
    assert "“town”, with 12 values, is not used as classes." in preview["notes"]


@pytest.mark.parametrize("changes", [{"sheet": 3}, {"decimal": "x"}, {"skip_lines": "1"}, {"y_column": 0}, {"a": 1}])
def test_invalid_option_error_names_option(changes):
    player, _ = open_table(DrawACurve, POINTS)
    with pytest.raises(ValueError, match=next(iter(changes))):
        player.run_command(["change_table", changes])
