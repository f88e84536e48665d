"""The descent figure's model: its contours, gestures, arrows and readouts."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import assert_reply_encodes
from players import create_player

from sims.descent import Formula, trajectory
from sims.errors import ParseError
from sims.figures.descent.model import Descent
from sims.figures.descent.surfaces import SURFACES
from sims.figures.descent.view.contours import ContourMap
from sims.figures.descent.view.inset import create_inset_viewport
from sims.pointer import View

create_descent_player = partial(create_player, Descent)


def start_drag(player, start, end, **fields):
    assert player.handle_pointer({"kind": "down", "x": start[0], "y": start[1], **fields}) == "hold"
    player.handle_pointer({"kind": "move", "x": end[0], "y": end[1], **fields})


def compute_signed_area(xs, ys):
    """The signed area of rings that NaN separates."""
    return np.nansum(xs[:-1] * ys[1:] - xs[1:] * ys[:-1]) / 2


@given(x=st.floats(-20, 20), y=st.floats(-20, 20), half_size=st.floats(1e-3, 100))
def test_bands_tile_view_and_labels_match_loss(x, y, half_size):
    loss = Formula("x^2 + 3y^2 + x*y")
    contours = ContourMap(loss, View(x - half_size, x + half_size, y - half_size, y + half_size), 90)
    bands, labels = contours.layers["bands"], contours.layers["levels"]
    covered = sum(compute_signed_area(xs - x, ys - y) for xs, ys in zip(bands["xs"], bands["ys"], strict=True))
    assert covered == pytest.approx(4 * half_size**2)
    values = [float(text.replace(",", "").replace("−", "-")) for text in labels["text"]]
    assert len(values) >= 3
    assert loss.evaluate(labels["x"], labels["y"]) == pytest.approx(values, abs=1e-3 * np.ptp(contours.losses))


def test_undefined_region_is_outlined():
    layers = ContourMap(Formula("ln(x^2 + y^2 - 1)"), View(-2, 2, -2, 2), 200).layers
    assert compute_signed_area(layers["undefined"]["xs"][0], layers["undefined"]["ys"][0]) == pytest.approx(
        np.pi, rel=0.04
    )
    assert layers["undefined_label"]["text"] == ("undefined",)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("view", ["map", "3d"])
@pytest.mark.parametrize(
    "formula",
    [
        "1",
        "x",
        "-x^2-y^2",
        "sqrt(-1-x^2)",
        "1/(x*y)",
        "exp(x^6)",
        "-exp(y^6)",
        "abs(x)+abs(y)",
        "tan(99x*y)",
        "1e-300x",
        "1e307x",
    ],
)
def test_degenerate_formula_encodes_and_halts(formula, view):
    player = create_descent_player(
        formula=formula, view=view, optimizers="sgd,momentum,adam,nelder_mead", max_steps="50"
    )
    for steps in (0, 1, 50):
        player.step(steps)
        assert_reply_encodes(player)
    assert player.sim.halted


def test_formula_in_link_selects_custom_surface():
    player = create_descent_player(formula="(x-1)^2 + y^2", optimizers="adam")
    assert player.sim.surface == "custom"
    route = player.sim.frame()["routes"]
    expected = trajectory("(x-1)^2 + y^2", "adam", SURFACES["custom"].start, 30, lr=player.sim.adam_rate)
    np.testing.assert_allclose(np.transpose([route["xs"][0], route["ys"][0]])[:31], expected)
    assert create_descent_player(**player.build_report()["query"]).get_settings() == player.get_settings()


def test_invalid_formula_is_reverted_and_custom_formula_persists():
    player = create_descent_player(surface="beale")
    before, loss = player.get_settings(), player.sim.loss
    with pytest.raises(ParseError, match="at character 5") as raised:
        player.set_settings({"formula": "x + * y"})
    assert raised.value.position == 4
    assert player.get_settings() == before and player.sim.loss is loss
    for change in ({"formula": "x^4 + y^2"}, {"surface": "bowl"}, {"surface": "custom"}):
        player.set_settings(change)
    assert player.sim.loss.evaluate_at(2, 1) == 17


@pytest.mark.parametrize("name", ["sgd", "momentum", "nesterov"])
@pytest.mark.parametrize(("factor", "status"), [(0.95, "converged"), (1.05, "diverged")])
def test_rate_mark_is_stability_limit(name, factor, status):
    player = create_descent_player(surface="bowl", condition="25", rotation="-40", optimizers=name, max_steps="2000")
    assert player.sim.readouts()["sgd_rate_mark"] == [pytest.approx(2 / 25), "2/L"]
    player.set_settings({f"{name}_rate": factor * player.sim.readouts()[f"{name}_rate_mark"][0]})
    assert player.sim.readouts()[f"{name}_status"] == "running"
    player.step(2000)
    assert player.sim.halted == player.sim.readouts()[f"{name}_status"] == status


def test_start_drag_shows_whole_runs_and_release_restarts():
    player = create_descent_player()
    start_drag(player, SURFACES["himmelblau"].start, (1, 1))
    frame = player.sim.frame()
    assert [xs[0] for xs in frame["trails"]["xs"]] == [1] * 5
    assert list(map(len, frame["trails"]["xs"])) == list(map(len, frame["routes"]["xs"]))
    player.handle_pointer({"kind": "up"})
    assert player.sim.halted is None and player.build_report()["query"] == {"start_x": "1", "start_y": "1"}


def test_click_inspects_optimizer_or_moves_start():
    player = create_descent_player(optimizers="sgd,adam")
    player.step(10)
    sim = player.sim
    x, y = sim.runs["adam"].path[10]
    assert player.handle_pointer({"kind": "hover", "x": x, "y": y}) == "click"
    player.handle_pointer({"kind": "click", "x": x, "y": y})
    assert (sim.inspect, sim.steps) == ("adam", 10)
    player.handle_pointer({"kind": "click", "x": -4, "y": 4})
    assert (sim.settings.start, sim.steps) == ((-4, 4), 0)


def test_start_drag_follows_mesh():
    player = create_descent_player(view="3d")
    sim = player.sim
    x, y, z = sim.mesh.to_scene([[1], [2]], np.array([sim.loss.evaluate_at(1, 2)]), offset=0)[:, 0]
    start_drag(player, (0, 0), (x, y), z=z, eye=(1, 3, 3), layer="start_3d")
    assert (sim.start_x, sim.start_y) == pytest.approx((1, 2), abs=0.02)


@pytest.mark.parametrize("standardise", ["true", "false"])
def test_point_drag_changes_fit_and_link(standardise):
    player = create_descent_player(surface="line_fit", optimizers="momentum", standardise=standardise)
    inset = create_inset_viewport(player.sim.stage_view)
    start_drag(player, inset.to_stage(*player.sim.points[:, 0]), inset.to_stage(0.5, 3.5))
    player.handle_pointer({"kind": "up"})
    sim = create_descent_player(**player.build_report()["query"]).sim
    assert sim.points[:, 0].tolist() == [0.5, 3.5]
    assert sim.loss.get_line(*sim.runs["momentum"].path[-1]) == pytest.approx(np.polyfit(*sim.points, 1), abs=1e-3)


def test_arrows_match_gradient_momentum_and_hessian():
    player = create_descent_player(surface="bowl", rotation="0", start_y="2")
    player.step(4)
    frame, path = player.sim.frame(), player.sim.runs["momentum"].path
    assert frame["arrow_names"]["text"] == ["−gradient", "momentum", "λ = 10", "λ = 1"]
    shafts = [
        complex(*np.diff([xs, ys])[:, 0]) for xs, ys in zip(frame["arrows"]["xs"], frame["arrows"]["ys"], strict=True)
    ]
    assert np.angle(shafts) == pytest.approx(np.angle([complex(*-path[4] * [1, 10]), complex(*path[4] - path[3])]))
    assert np.ptp(frame["curvature"]["xs"][0]) == pytest.approx(0, abs=1e-12)


def test_invalid_formula_preserves_step():
    player = create_descent_player(surface="custom")
    player.step(7)
    with pytest.raises(ValueError, match="stops short"):
        player.set_settings({"formula": "x +"})
    assert player.sim.steps == 7


def test_long_step_stays_above_mesh():
    player = create_descent_player(surface="many_minima", view="3d", optimizers="sgd", sgd_rate="0.5")
    player.step(3)
    mesh, frame, run = player.sim.mesh, player.sim.frame(), player.sim.runs["sgd"]
    trail = np.array([frame["trails_3d"][axis][:-1] for axis in "xyz"])
    assert trail.shape[1] > 12
    halfway = (trail[:, 1:] + trail[:, :-1]) / 2
    x, y = mesh.center[0] + halfway[0] * mesh.radius, mesh.center[1] - halfway[2] * mesh.radius
    assert (halfway[1] > mesh.get_heights(player.sim.loss.evaluate(x, y))).all()
    position = [frame["racers_3d"][axis][0] for axis in "xyz"]
    assert position == pytest.approx(mesh.to_scene(run.path[3:4].T, run.losses[3:4], offset=0.02)[:, 0])


def test_arrow_labels_stay_in_view():
    player = create_descent_player()
    player.set_view({"left": -5.3, "right": 5.3, "bottom": -5, "top": 5})
    for _ in range(40):
        player.step(1)
        labels = player.sim.frame()["arrow_names"]
        assert np.abs(labels["x"]).max() < 5.3 - 1


def test_arrow_labels_do_not_overlap_on_narrow_stage():
    player = create_descent_player()
    player.set_view({"left": -5.3, "right": 5.3, "bottom": -5, "top": 5})
    player.step(30)
    labels = player.sim.frame()["arrow_names"]
    # A label is about 65 by 20 px, and the stage is 343 px wide.
    x_gaps_px, y_gaps_px = (np.abs(np.subtract.outer(labels[axis], labels[axis])) * 343 / 10.6 for axis in "xy")
    assert ((x_gaps_px < 65) & (y_gaps_px < 20)).sum() == len(labels["text"]) == 4
    assert np.abs(labels["x"]).max() < 5.3 - 1
