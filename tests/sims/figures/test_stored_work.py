"""Every figure restores its stored work, and the undo history in it.

The samples stand for what readers' browsers hold. If one fails, add a migration and leave the sample as it is.
"""

import json

import pytest
from invariants import assert_finite_state
from record_work_fixtures import UNDO_COUNT, WORK_DIRECTORY, export_work, generate_edits, open_work, trace_undo


@pytest.fixture(scope="module")
def figure(pages, figure_name):
    return pages[figure_name].figure


def test_restored_work_undoes_like_the_original(figure):
    *_, original = generate_edits(figure, 30)
    # A run in progress is not stored, and some settings follow it.
    original.handle_request({"calls": [["reset", None]]})
    restored, notices = open_work(figure, json.loads(json.dumps(export_work(original))))
    assert notices == []
    assert trace_undo(restored, figure.settings, 5) == trace_undo(original, figure.settings, 5)
    restored.step(2)
    assert_finite_state(restored)


def test_stored_sample_restores_state(figure, figure_name):
    path = WORK_DIRECTORY / f"{figure_name}.json"
    assert path.exists(), "Run `python scripts/record_work_fixtures.py`, and commit what it adds."
    sample = json.loads(path.read_text("utf-8"))
    player, notices = open_work(figure, sample["work"])
    assert notices == []
    assert trace_undo(player, sample["states"][0]["settings"], UNDO_COUNT) == sample["states"]
