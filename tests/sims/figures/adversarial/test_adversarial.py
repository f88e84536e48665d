"""The classifier on mouse-like drawings, the pad, and the claims that the page makes of each experiment."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims import Pointer
from sims.figures.adversarial import Adversarial
from sims.figures.adversarial.classifiers import get_held_out_digits, load_classifiers
from sims.figures.adversarial.digits import MAX_CONTROL_COUNT, generate_digits, load_styles, rasterise_digit
from sims.figures.adversarial.layout import WIDE
from sims.figures.adversarial.runs import WIDTHS


def sample_arc(x, y, x_radius, y_radius, start_deg, stop_deg):
    """Angles are anticlockwise from the right, and y is downwards."""
    angles = np.radians(np.linspace(start_deg, stop_deg, 16))
    return list(zip(x + x_radius * np.cos(angles), y - y_radius * np.sin(angles), strict=True))


#: Model-written drawings of arcs and lines, which share no data with the training styles.
DRAWINGS = [
    (0, [sample_arc(50, 50, 50, 50, 90, 450)]),
    (0, [sample_arc(50, 50, 25, 50, 60, 440)]),
    (0, [sample_arc(50, 50, 35, 50, 100, 435)]),
    (1, [[(50, 0), (50, 100)]]),
    (1, [[(30, 25), (55, 0), (55, 100)]]),
    (1, [[(30, 20), (50, 0), (50, 100)], [(25, 100), (75, 100)]]),
    (2, [[*sample_arc(50, 27, 28, 27, 170, -40), (20, 100), (85, 100)]]),
    (2, [[*sample_arc(45, 25, 35, 25, 140, -30), (15, 95), (100, 100)]]),
    (2, [[*sample_arc(40, 45, 25, 45, 130, -70), *sample_arc(28, 85, 15, 13, -60, -300), (85, 100)]]),
    (3, [sample_arc(50, 25, 28, 25, 150, -90) + sample_arc(50, 75, 30, 25, 90, -150)]),
    (3, [sample_arc(30, 22, 45, 22, 100, -90) + sample_arc(30, 72, 50, 28, 90, -100)]),
    (3, [[(20, 0), (75, 0), *sample_arc(48, 70, 32, 30, 100, -150)]]),
    (4, [[(65, 100), (65, 0), (10, 68), (90, 68)]]),
    (4, [[(20, 0), (20, 50), (75, 50)], [(75, 0), (75, 100)]]),
    (4, [[(35, 0), (15, 60), (90, 60)], [(62, 25), (60, 100)]]),
    (5, [[(78, 0), (28, 0), *sample_arc(47, 68, 32, 32, 130, -145)]]),
    (5, [[(25, 0), *sample_arc(35, 72, 42, 28, 105, -115)], [(25, 0), (85, 3)]]),
    (5, [[(80, 0), (20, 0), (20, 48), (80, 48), (80, 100), (20, 100)]]),
    (6, [sample_arc(60, 65, 40, 65, 80, 190) + sample_arc(49, 73, 29, 27, 180, 540)]),
    (6, [[(60, 0), *sample_arc(50, 72, 28, 28, 150, 510)]]),
    (6, [sample_arc(52, 50, 32, 50, 50, 270) + sample_arc(52, 72, 30, 28, -90, 180)]),
    (7, [[(15, 0), (85, 0), (40, 100)]]),
    (7, [[(15, 0), (80, 0), (45, 100)], [(35, 52), (88, 52)]]),
    (7, [[(15, 20), (15, 0), (75, 0), (60, 100)]]),
    (8, [sample_arc(50, 23, 23, 23, 0, 360), sample_arc(50, 73, 28, 27, 0, 360)]),
    (8, [[(50 + 27 * np.sin(2 * t), 50 - 50 * np.cos(t)) for t in np.linspace(0, 2 * np.pi, 30)]]),
    (8, [sample_arc(55, 25, 32, 25, 0, 360), sample_arc(48, 75, 32, 25, 0, 360)]),
    (9, [[*sample_arc(48, 25, 27, 25, 0, 360), (75, 100)]]),
    (9, [sample_arc(50, 27, 29, 27, 0, 360) + sample_arc(42, 35, 37, 65, 0, -115)]),
    (9, [[*sample_arc(50, 26, 27, 26, -20, 340), (45, 100)]]),
]


def simulate_mouse(strokes, rng):
    """Return a polyline with a random size, slant and position, and a tremor."""
    rows, matrix = [], rng.uniform(0.4, 1.5) * np.array([[rng.uniform(0.8, 1.2), 0], [rng.uniform(-0.2, 0.1), 1]])
    for stroke in strokes:
        indices = np.linspace(0, len(stroke) - 1, 40)
        points = np.transpose([np.interp(indices, range(len(stroke)), axis) for axis in np.transpose(stroke)])
        rows += [np.rint((points + rng.normal(0, 0.7, points.shape).cumsum(axis=0)) @ matrix), [[np.nan, np.nan]]]
    return np.concatenate(rows) + rng.uniform(0, 50, 2)


def run_to_end(link=""):
    player = create_player(Adversarial, link)
    player.step(200)
    assert player.sim.halted == "finished"
    return player


def draw_stroke(model, points, ending="up", **options):
    for kind, point in [("down", points[0]), *(("move", point) for point in points[1:]), (ending, points[-1])]:
        model.pointer(Pointer(kind, *WIDE.pad_viewport.to_stage(*point), **options))


def test_classifiers_recognise_mouse_drawings():
    rng, labels = np.random.default_rng(0), np.array([digit for digit, _ in DRAWINGS])
    images = np.concatenate(
        [rasterise_digit(simulate_mouse(strokes, rng)) for _ in range(20) for _, strokes in DRAWINGS]
    )
    standard, adversarial = (net.classify(images).reshape(20, -1) == labels for net in load_classifiers())
    assert standard.mean() > 0.97 and standard.mean(axis=0).min() >= 0.75
    assert adversarial.mean() > 0.93


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=1, max_size=6), st.integers(1, 9))
def test_image_is_independent_of_position_and_size(points, scale):
    polyline = np.array(points, float)
    image = rasterise_digit(polyline)
    assert 0.7 < image.max() <= 1
    np.testing.assert_allclose(rasterise_digit(scale * polyline + 31), image, atol=1e-5)


def test_held_out_digits_are_balanced_and_not_in_training_data():
    assert np.diff(load_styles().offsets).max() <= MAX_CONTROL_COUNT
    images, labels = get_held_out_digits()
    assert np.bincount(labels).tolist() == [20] * 10
    assert not set(map(bytes, images)) & set(map(bytes, generate_digits(1, 1000).images))


def test_strokes_replace_sample_and_are_undoable():
    model = Adversarial()
    draw_stroke(model, [(40, 30), (150, 30), (90, 170)])
    assert model.save() == [[40, 30, 150, 30, 90, 170]] and model.readouts()["standard_label"] == 7
    draw_stroke(model, [(5, 5), (50, 50)], "cancel")
    draw_stroke(model, [(5, 5)], entering=True)
    assert len(model.save()) == 1
    model.pointer(Pointer("click", WIDE.clear_button.left + 1, WIDE.clear_button.top - 1))
    assert model.save() is None and not model.frame()["bars"]["left"]
    model.undo()
    assert model.readouts()["standard_label"] == 7
    model.undo()
    assert model.readouts()["standard_label"] == 3


@pytest.mark.parametrize("state", [{}, [[]], [[1]], [[1, 201]], [[0.5, 1]], [[1, 1] * 1001]])
def test_invalid_state_is_rejected(state):
    with pytest.raises(ValueError, match=r"state must be|at most 1,000 points"):
        Adversarial().restore(state)


def test_default_attack_fools_only_standard_network():
    readouts = run_to_end().get_readouts()
    assert readouts["standard_label"] == readouts["adversarial_prediction"] == 3 != readouts["standard_prediction"]
    assert readouts["standard_clean"] > readouts["adversarial_clean"] > 0.93
    assert readouts["standard_robust"] < 0.1 and readouts["adversarial_robust"] > 0.7


def test_changing_epsilon_keeps_step_and_matches_new_run():
    player = run_to_end()
    player.set_settings({"epsilon": 0.3})
    assert player.sim.steps == 20 and player.get_readouts() == run_to_end("epsilon=0.3").get_readouts()
    assert player.get_readouts()["adversarial_robust"] < 0.1


def test_pgd_is_stronger_than_fgsm():
    fgsm, pgd = (run_to_end(f"method={method}&epsilon=0.2").get_readouts() for method in ("fgsm", "pgd"))
    assert fgsm["adversarial_robust"] > pgd["adversarial_robust"] + 0.03


def test_targeted_attack_reaches_target():
    readouts = run_to_end("sample=7&target=2&epsilon=0.15").get_readouts()
    assert (readouts["standard_prediction"], readouts["adversarial_prediction"]) == (2, 7)


def test_adversarial_training_trades_clean_for_robust_accuracy():
    readouts = run_to_end("topic=training").get_readouts()
    assert readouts["standard_clean"] > readouts["adversarial_clean"] + 0.02
    assert readouts["adversarial_robust"] > readouts["standard_robust"] + 0.4


def test_wide_network_memorises_wrong_labels():
    player = create_player(Adversarial, topic="width")
    player.step(50)
    history = np.array(player.sim.run.history)
    training, held_out = history[:, : len(WIDTHS)], history[:, len(WIDTHS) :]
    assert training[-1, 0] < 0.6 and training[-1, -1] > 0.99
    assert held_out[:, -1].max() > held_out[-1, -1] + 0.05
