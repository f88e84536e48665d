"""The edges figure: what it finds in its scenes, pointing, drawing, and the reader's pictures."""

import math

import numpy as np
import pytest

from sims.figures.edges import Edges
from sims.figures.edges.layout import WIDE, fit_accumulator, fit_image
from sims.figures.edges.selection import LAST_STEP
from sims.media import Picture
from sims.pointer import Pointer, View

BLOCK_VERTICES = [
    *((58, 168), (212, 104), (352, 150), (204, 226), (210, 424), (76, 350), (342, 330)),
    *((470, 158), (492, 432), (368, 384), (604, 368)),
]


def send_pointer(model, kind, x, y, **fields):
    """Send an event at the pixel (x, y)."""
    viewport = fit_image(WIDE.picture, *model.get_lines().space.shape)
    return model.pointer(Pointer(kind, *viewport.to_stage(x, y), reach=10, **fields))


def draw_stroke(model, *points):
    for kind, point in [("down", points[0]), *(("move", point) for point in points[1:]), ("up", points[-1])]:
        send_pointer(model, kind, *point)


def measure_line_distances(model, x, y):
    """Return the distance in pixels from (x, y) to each line."""
    table = model.export_tables()["lines"]
    theta = np.radians(table["theta_deg"])
    return np.abs((x - 319.5) * np.cos(theta) + (y - 239.5) * np.sin(theta) - table["rho_px"])


def create_step_picture(width=40, is_live=False):
    return Picture(np.tile(np.arange(width) >= width // 2, (30, 1)).astype(np.uint8) * 200, is_live)


def test_blocks_have_corner_at_each_vertex():
    corners = Edges().get_features().corners
    assert len(corners) == len(BLOCK_VERTICES)
    assert all(np.hypot(*(corners - vertex).T).min() < 10 for vertex in BLOCK_VERTICES)


def test_chessboard_has_nine_lines_through_each_vanishing_point():
    model = Edges(scene="chessboard")
    theta_deg = model.export_tables()["lines"]["theta_deg"]
    assert ((theta_deg < 60).sum(), (theta_deg > 90).sum(), len(model.get_features().corners)) == (9, 9, 81)


def test_line_passes_through_row_of_dots_and_misses_strays():
    model = Edges(scene="dots")
    assert max(measure_line_distances(model, 80 + 60 * k, 330 - 32 * k)[0] for k in range(9)) < 5
    assert measure_line_distances(model, 150, 90)[0] > 100


def test_dashes_of_road_make_one_line():
    model = Edges(scene="road")
    assert np.maximum(measure_line_distances(model, 305, 480), measure_line_distances(model, 325, 260)).min() < 9


def test_blur_removes_edges_of_noise():
    clean, noisy, blurred = (
        len(Edges(noise=noise, blur=blur).get_features().edge_points) for noise, blur in ((0, 2.5), (15, 0), (15, 2.5))
    )
    assert noisy > 20 * clean
    assert blurred == pytest.approx(clean, rel=0.1)


def test_hovered_pixel_shows_its_neighbourhood_and_sinusoid():
    model = Edges(blur=0)
    model.load_picture(create_step_picture())
    send_pointer(model, "hover", 19, 7)
    frame, lines = model.frame(), model.get_lines()
    assert list(frame["levels"]["text"]) == ["0", "0", "200"] * 3
    assert model.readouts()["selection"] == "Pixel (19, 7) has gradient (100.0, 0.0). An edge: it votes."
    rows, columns = fit_accumulator(WIDE.accumulator, *lines.votes.shape).to_world(*frame["sinusoid"].values())
    theta = np.radians(rows / 2)
    assert 2 * (columns - lines.space.center_column) == pytest.approx(-0.5 * np.cos(theta) - 7.5 * np.sin(theta))
    send_pointer(model, "hover", 20, 7)
    assert model.readouts()["selection"].endswith("A neighbour is at least as steep.")


@pytest.mark.parametrize("offset", [0, 40])
def test_hovered_vote_shows_its_line_and_voters(offset):
    model = Edges()
    peaks = model.frame()["peaks"]
    model.pointer(Pointer("hover", peaks["x"][0] + offset, peaks["y"][0] + 2, reach=10))
    frame, lines = model.frame(), model.get_lines()
    column, row = model.get_selection(lines).cell
    assert ([column, row] == lines.peaks[0].tolist()) == (offset == 0)
    voters, line = frame["voters"]["x"] + 1j * frame["voters"]["y"], frame["cell_line"]
    assert len(voters) == lines.votes[row, column] > 0
    start, stop = complex(line["x0"][0], line["y0"][0]), complex(line["x1"][0], line["y1"][0])
    assert np.abs(((voters - start) * abs(stop - start) / (stop - start)).imag).max() <= 1


def test_gradual_votes_grow_to_full_accumulator():
    model, expected = Edges(gradual=True), Edges().get_lines().votes
    assert not model.get_lines().votes.any()
    model.steps = LAST_STEP // 2
    assert model.get_lines().votes.sum() == pytest.approx(expected.sum() / 2, rel=0.01)
    model.steps = LAST_STEP
    np.testing.assert_array_equal(model.get_lines().votes, expected)


def test_ruled_stroke_is_found_saved_and_undone():
    model = Edges(scene="blank", tool="ruler")
    draw_stroke(model, (100, 100), (300, 400), (500, 300))
    assert model.save() == [[100, 100, 500, 300]]
    assert max(measure_line_distances(model, *point)[0] for point in ((100, 100), (500, 300))) < 6
    model.undo()
    assert (model.save(), model.readouts()["edge_count"]) == (None, 0)


def test_point_tool_keeps_selection_and_draws_nothing():
    model = Edges(tool="point")
    draw_stroke(model, (10, 10), (50, 60))
    model.pointer(Pointer("leave"))
    assert (model.get_selection(model.get_lines()).pixel, model.save()) == ((50, 60), None)


def test_thumbnail_click_chooses_view_in_narrow_layout():
    model = Edges()
    model.look(View(0, 400, -680, 0))
    box = model.frame()["thumbnails"]
    model.pointer(Pointer("click", box["left"][2] + 5, box["top"][2] - 5))
    assert (model.view, box["right"][-1] <= 400) == ("gradient", True)


def test_own_picture_is_stored_but_not_linked():
    model, restored = Edges(), Edges(scene="own")
    model.load_picture(create_step_picture())
    draw_stroke(model, (3, 3), (30, 20))
    assert model.save() is None
    assert "leaves out" in model.get_link_note()
    restored.restore_work(model.save_work())
    np.testing.assert_array_equal(restored.get_features().rgb, model.get_features().rgb)
    model.undo()
    model.undo()
    assert (model.scene, model.canvas.still) == ("blocks", None)


def test_camera_may_change_size_is_not_stored_and_stops_for_sample():
    model = Edges()
    assert model.load_picture(create_step_picture(60, is_live=True))
    send_pointer(model, "hover", 55, 5)
    assert model.load_picture(create_step_picture(20, is_live=True))
    assert model.frame()["picture"]["image"][0].shape == (30, 20, 3)
    assert model.save_work() is None
    model.scene = "road"
    assert not model.load_picture(create_step_picture(is_live=True))


@pytest.mark.parametrize("shape", [(3, 3), (3, 640), (640, 3)], ids=str)
def test_extreme_picture_shape_is_drawn(shape):
    model = Edges(min_votes=10, blur=6)
    model.load_picture(Picture(np.random.default_rng(0).random(shape)))
    assert all(map(math.isfinite, model.frame()["sinusoid"]["y"]))


def test_tiny_picture_is_rejected():
    with pytest.raises(ValueError, match="at least 3 pixels"):
        Edges().load_picture(Picture(np.zeros((2, 50))))


@pytest.mark.parametrize("saved", [{}, [[]], [[1]], [[1, 641]], [[1.5, 2]], [[1, 2] * 1501]], ids=range(6))
def test_invalid_state_is_rejected(saved):
    with pytest.raises(ValueError, match="strokes"):
        Edges().restore(saved)
