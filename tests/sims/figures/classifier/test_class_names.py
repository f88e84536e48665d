"""The classifier shows a file's class names wherever it names a class."""

from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims.figures.classifier.model import Classifier
from sims.figures.classifier.view.class_names import abbreviate_names

NAMES = ["setosa", "versicolor", "virginica"]


def test_confusion_matrices_and_buttons_use_file_names():
    player = create_player(Classifier)
    rows = [f"{3 * label + offset / 10},{offset},{name}" for label, name in enumerate(NAMES) for offset in range(6)]
    player.run_command(["load", "\n".join(["length,width,species", *rows])])
    player.set_settings({"brush": "B", "positive": "C"})
    frame, readouts = player.sim.frame(), player.get_readouts()
    for layer in ("confusion_words", "rival_confusion_words"):
        texts = list(frame[layer]["text"])
        assert [texts.count(name) for name in NAMES] == [2, 2, 2]
        assert "Finding virginica" in texts
        assert not {"A", "B", "C"} & set(texts)
    assert readouts["brush_labels"][:3] == readouts["positive_labels"][:3] == NAMES


def test_shared_leading_words_are_dropped_first():
    assert abbreviate_names([f"Iris-{name}" for name in NAMES], 10) == NAMES


@given(st.lists(st.text("ab -", min_size=1, max_size=20), min_size=1, max_size=4, unique=True), st.integers(4, 12))
def test_abbreviations_fit_and_stay_distinct(names, max_length):
    labels = abbreviate_names(names, max_length)
    assert len(set(labels)) == len(names)
    assert max(map(len, labels)) <= max_length
