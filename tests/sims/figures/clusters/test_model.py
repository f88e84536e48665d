"""The clusters model: its phases, its draggable centers and its readouts."""

import re
from functools import partial

import numpy as np
import pytest
from players import create_player

from livefig.figures.clusters import TEXT
from sims import Pointer
from sims.figures.clusters import Clusters
from sims.learning import kmeans

open_player = partial(create_player, Clusters)


def run_to_convergence(player):
    player.step(1000)
    assert player.sim.halted == "converged"
    return player.build_report()


def drag(player, start, end, end_kind="up"):
    for kind, (x, y) in ("down", start), ("move", end), (end_kind, end):
        player.handle_pointer({"kind": kind, "x": x, "y": y})


def test_center_is_interpolated_and_draggable_during_animation():
    player = open_player(pace=1)
    before = player.sim.run.centers
    player.glide(30)
    layer = player.sim.frame()["centres"]
    halfway = np.column_stack([layer["x"], layer["y"]])
    assert halfway == pytest.approx((before + player.sim.run.compute_means(False)[0]) / 2)
    furthest = np.hypot(*(halfway - before).T).argmax()
    assert player.sim.pointer(Pointer("down", *halfway[furthest], reach=0.01)) == "hold"
    assert player.sim.interaction.drag.target.index == furthest
    assert player.sim.frame()["centres"]["x"] == pytest.approx(halfway[:, 0], abs=1e-4)


def test_phases_alternate_reduce_inertia_and_match_kmeans():
    player = open_player()
    sim, phases, inertias = player.sim, [], []
    centers, labels = kmeans(sim.cloud.samples, sim.run.centers)
    while not sim.halted:
        player.step(1)
        phases.append(player.get_readouts()["move"].partition(":")[0])
        inertias.append(player.get_readouts()["inertia"])
    assert phases == ["Update", "Assign"] * (sim.run.iteration_count - 1) + ["Update", "Settled"]
    assert inertias == sorted(inertias, reverse=True)
    assert inertias[-1] == pytest.approx(np.square(sim.cloud.samples - centers[labels]).sum())


def test_dragged_centers_persist_through_reset_and_link():
    player = open_player()
    best = run_to_convergence(player)["readouts"]["inertia"]
    centers = player.sim.run.centers
    drag(player, centers[centers[:, 0].argmax()], (-1.05, 0.45))
    query = player.build_report()["query"]
    stuck = run_to_convergence(player)["readouts"]
    assert stuck["move"].startswith("Stuck") and stuck["inertia"] > 2 * best
    player.reset()
    assert (
        run_to_convergence(player)["readouts"]["inertia"]
        == run_to_convergence(open_player(**query))["readouts"]["inertia"]
        == stuck["inertia"]
    )
    player.run_command(["new_start"])
    assert "state" not in player.build_report()["query"]


def test_empty_cluster_is_reported_and_relocated():
    player = open_player()
    run_to_convergence(player)
    centers = player.sim.run.centers
    drag(player, centers[centers[:, 1].argmax()], (1.1, -1.1))
    run_to_convergence(player)
    assert "One centre has no points" in player.sim.get_notes()
    player.set_settings({"rescue": True})
    run_to_convergence(player)
    assert player.sim.run.cluster_sizes.all()


def test_page_links_show_empty_cluster_and_relocation():
    with_empty_cluster, relocated = map(open_player, re.findall(r"\(\?([^)]*state=[^)]*)\)", TEXT))
    run_to_convergence(with_empty_cluster)
    assert "One centre has no points" in with_empty_cluster.sim.get_notes()
    assert not relocated.sim.run.cluster_sizes.all()
    assert (
        run_to_convergence(relocated)["readouts"]["move"].startswith("Settled")
        and relocated.sim.run.cluster_sizes.all()
    )


def test_experiments_match_page_text():
    assert run_to_convergence(open_player(attempt=12))["readouts"]["move"].startswith("Stuck")
    assert run_to_convergence(open_player(preset="islands", attempt=2))["readouts"]["move"].startswith("Stuck")
    islands = run_to_convergence(open_player(preset="islands", attempt=2, start="plusplus"))
    assert islands["readouts"]["move"].startswith("Settled")
    random, plusplus = (islands["frame"][name]["share"] for name in ("random_starts", "spread_starts"))
    assert (random < 1.01 * plusplus[0]).mean() < 0.2 and (plusplus < 1.01 * plusplus[0]).mean() > 0.5
    frame = run_to_convergence(open_player())["frame"]
    assert frame["scores"]["k"][frame["scores"]["score"].argmax()] == 5
    gains = -np.diff(frame["elbow"]["share"])
    assert gains[3] > 10 * gains[4]


@pytest.mark.parametrize("rows", ["1,2\n", "1,2\n" * 9, "1,2\n3,2\n1,2\n", "1e-90,1e90\n2e-90,3e90\n"])
def test_too_few_distinct_points_give_note(rows):
    player = open_player()
    player.run_command(["load", "a,b\n" + rows])
    assert run_to_convergence(player)["readouts"]["inertia"] == pytest.approx(0)
    assert "Too few different points for 5 clusters" in player.sim.get_notes()


def test_painting_on_empty_cloud_starts_run():
    player = open_player(tool="paint")
    player.run_command(["clear"])
    assert player.build_report()["readouts"]["status"] == "waiting"
    drag(player, (-0.9, 0), (0.9, 0))
    run_to_convergence(player)
    assert np.count_nonzero(player.sim.run.cluster_sizes) == 5


def test_table_uses_data_units_and_centers_stay_out_of_link():
    player = open_player(k=2, scaling="same")
    player.run_command(["load", "a,b\n0,0\n0,20\n1000,0\n1000,20\n"])
    drag(player, player.sim.run.centers[0], (-player.sim.run.centers[1, 0], 0.1))
    report = run_to_convergence(player)
    assert report["readouts"]["inertia"] == pytest.approx(400) and "state" not in report["query"]
    assert float(player.run_command(["download"]).splitlines()[1].split(",")[-1]) == pytest.approx(10)


def test_undo_ends_center_drag():
    player = open_player()
    drag(player, (1.05, 1.05), (1.05, 1.05))
    x, y = player.sim.run.centers[0]
    assert player.handle_pointer({"kind": "down", "x": x, "y": y}) == "hold"
    player.run_command(["undo"])
    player.handle_pointer({"kind": "cancel", "x": x, "y": y})
    assert len(player.sim.run.labels) == player.build_report()["readouts"]["points"] == 400
