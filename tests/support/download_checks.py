"""For each figure, a check of its download against values that come from a loaded file, a formula or a reference."""

import math
from collections import Counter

import numpy as np
from players import create_player
from pytest import approx
from reference_data import load_reference

from sims.media import Picture

IRIS = {
    "setosa": [(5.1, 3.5), (4.9, 3.0), (4.7, 3.2), (4.6, 3.1), (5.0, 3.6), (5.2, 3.9)],
    "versicolor": [(7.0, 3.2), (6.8, 3.2), (6.9, 3.1), (7.1, 3.3), (6.7, 3.0), (7.2, 3.1)],
    "virginica": [(6.0, 1.2), (6.1, 1.0), (5.9, 1.1), (6.2, 1.3), (5.8, 0.9), (6.3, 1.1)],
}
IRIS_ROWS = [(x, y, name) for name, points in IRIS.items() for x, y in points]


def flatten_column(values):
    """Return a column as one array. In a column of lines, the lines follow one another."""
    return np.concatenate(values) if len(values) and np.ndim(values[0]) else np.asarray(values)


def export_tables(player):
    """Return {table: {heading: array}} as the page receives it, without the tables that have no rows."""
    tables = {name: dict(columns) for name, columns in player.export_tables()["tables"]}
    return {
        name: {heading: flatten_column(values) for heading, values in columns.items()}
        for name, columns in tables.items()
        if any(len(values) for values in columns.values())
    }


def get_rows(table, *headings):
    return list(zip(*(table[heading].tolist() for heading in headings), strict=True))


def run_and_export(model, step_count=0, rows=None, header="length,width,species", **settings):
    player = create_player(model)
    if rows is not None:
        player.run_command(["load", "\n".join([header, *(",".join(map(str, row)) for row in rows)])])
    player.set_settings(settings)
    player.step(step_count)
    return export_tables(player)


def check_classifier(model):
    tables = run_and_export(model, 600, IRIS_ROWS, k=1)
    assert get_rows(tables["points"], "length", "width", "class") == IRIS_ROWS
    expected = [(actual, verdict, 6 * (actual == verdict)) for actual in IRIS for verdict in IRIS]
    assert get_rows(tables["confusion"], "class", "verdict", "count") == expected
    assert (1, 0, 0) in get_rows(tables["errors"], "k", "training_error_percent", "validated_error_percent")
    # With every point voting, the three-way tie goes to one class.
    assert tables["errors"]["training_error_percent"][tables["errors"]["k"] == 99] == approx([200 / 3])
    assert (0, 100) in get_rows(tables["roc"], "false_alarms_percent", "recall_percent")
    regions = get_rows(tables["regions"], "length", "width", "verdict")
    for x, y, name in IRIS_ROWS:
        assert min(regions, key=lambda row: math.dist(row[:2], (x, y)))[2] == name


def check_regression(model):
    coefficients = [40, -3, 0.5, 0.25, -0.02, 0.001]
    polynomial = np.polynomial.Polynomial(coefficients)
    x = np.arange(2.0, 22.0)
    rows = list(zip(x.tolist(), polynomial(x).tolist(), strict=True))
    tables = run_and_export(model, 0, rows, "dose,response", penalty="none", degree=5)
    assert get_rows(tables["points"], "dose", "response") == rows
    assert tables["coefficients"]["coefficient"] == approx(coefficients, rel=1e-7)
    shifted = polynomial(np.polynomial.Polynomial([12 - 0.5, 1])).coef
    assert tables["coefficients"]["coefficient for (dose − 11.5)"] == approx(shifted, rel=1e-7)
    assert tables["fit"]["response"] == approx(polynomial(tables["fit"]["dose"]))
    assert tables["errors"]["training_mean_squared_error"][0] == approx(polynomial(x).var())
    assert tables["errors"]["training_mean_squared_error"][5] < 1e-15

    # Ridge with one weight has a closed form. The chart's weights are for both columns scaled to ±0.95.
    paths = run_and_export(model, 0, rows, "dose,response", penalty="ridge", degree=1)["paths"]
    u, v = (1.9 * (values - values.mean()) / np.ptp(values) for values in (x, polynomial(x)))
    assert paths["weight"] == approx((u * v).mean() / (u.var() + paths["strength"]))


def check_clusters(model):
    tables = run_and_export(model, 50, IRIS_ROWS, k=3, start="plusplus")
    assert get_rows(tables["points"], "length", "width") == [row[:2] for row in IRIS_ROWS]
    means = sorted(np.mean(points, axis=0).tolist() for points in IRIS.values())
    assert np.array(sorted(get_rows(tables["centres"], "length", "width"))) == approx(np.array(means))
    assert tables["centres"]["points"].tolist() == [6, 6, 6]
    scales = np.std([row[:2] for row in IRIS_ROWS], axis=0)
    inertia = sum(6 * np.var(points / scales, axis=0).sum() for points in IRIS.values())
    assert tables["elbow"]["inertia_percent"][[0, 2]] == approx([100, 100 * inertia / 36])


def check_homography(model):
    tables = export_tables(create_player(model))
    matrix, matches = np.array(list(tables["homography"].values())).T, tables["matches"]
    # The generated book's top left and bottom right corners, as fractions of 640 x 480 pixels.
    corners = np.array(get_rows(tables["corners"], "x_px", "y_px"))
    assert corners[::2] == approx(np.array([[0.44, 0.15], [0.66, 0.85]]) * (640, 480) - 0.5, abs=2)
    x, y, w = matrix @ [matches["cover_x_px"], matches["cover_y_px"], np.ones(len(matches["inlier"]))]
    errors = np.hypot(x / w - matches["scene_x_px"], y / w - matches["scene_y_px"])
    assert (errors <= 3).tolist() == matches["inlier"].astype(bool).tolist() and matches["ratio"].max() <= 0.9


def check_distributions(model):
    player = create_player(model, distribution="normal", mu="2", sigma="0.5", n="25")
    player.run_command(["add_samples"])
    tables = export_tables(player)
    for name, heading, sigma in (("law", "x", 0.5), ("bell", "mean", 0.1)):
        density = np.exp(-0.5 * ((tables[name][heading] - 2) / sigma) ** 2) / (sigma * math.sqrt(math.tau))
        assert tables[name]["density"] == approx(density, abs=1e-6)
    for name, count in (("draws", 25_000), ("means", 1000)):
        histogram = tables[name]
        assert histogram["count"].sum() == count
        assert (histogram["density"] * (histogram["high"] - histogram["low"])).sum() == approx(1)
        # The standard error of the mean of 25,000 draws is 0.0032.
        assert np.average(histogram["low"] + histogram["high"], weights=histogram["count"]) / 2 == approx(2, abs=0.013)


def check_draw_a_curve(model):
    rows = [(year, 300 + 2.5 * (year - 1990)) for year in range(1990, 2021)]
    tables = run_and_export(model, 300, rows, "year,level", layers=0)
    assert get_rows(tables["points"], "year", "level") == rows
    assert tables["fit"]["level"] == approx(300 + 2.5 * (tables["fit"]["year"] - 1990), abs=0.1)
    assert tables["misses"]["miss"] == approx(tables["points"]["fit"] - tables["points"]["level"])


def check_linear_map(model):
    tables = run_and_export(model, topic="solve", matrix="2 1; 0 3", b="4, 6")
    assert {name: (x, y) for name, x, y in get_rows(tables["vectors"], "vector", "x", "y")} == {
        "a1": (2, 0),
        "a2": (1, 3),
        "b": (4, 6),
        "x": approx((1, 2)),
    }
    rows = [(100 + x, 5000 + 30 * x) for x in range(-3, 4)]
    tables = run_and_export(model, 0, rows, "length,mass")
    assert get_rows(tables["points"], "length", "mass") == rows
    mean, tip = np.array(get_rows(tables["principal_axes"], "length", "mass")[:2])
    assert mean == approx([100, 5000])
    assert (tip - mean)[1] / (tip - mean)[0] == approx(30)


def check_descent(model):
    settings = {"start_x": 1, "start_y": 2, "optimizers": ["sgd"], "sgd_rate": 0.1, "view": "3d"}
    tables = run_and_export(model, 2, formula="x^2 + y^2 - 7", **settings)
    assert np.array(get_rows(tables["racers"], "step", "x", "y", "loss")) == approx(np.array([[2, 0.64, 1.28, -4.952]]))
    assert tables["losses"]["loss"] == approx(5 * 0.64 ** tables["losses"]["step"] - 7)
    tables = run_and_export(model, 1000, surface="line_fit", standardise=True, optimizers=["momentum"])
    assert get_rows(tables["points"], "x", "y")[0] == (0.3, 1.2)
    expected = np.polyfit(tables["points"]["x"], tables["points"]["y"], 1)
    assert get_rows(tables["fits"], "slope", "intercept")[0] == approx(expected, abs=1e-3)


def check_solar_system(model):
    epoch = load_reference("planets")["epochs"][0]
    moment = np.datetime64("2000-01-01T12:00:00") + np.timedelta64(round((epoch["jd_tdb"] - 2451545) * 86400), "s")
    date, time = str(moment).split("T")
    bodies = export_tables(create_player(model, date=date, time=time, scale="ideal"))["bodies"]
    positions = {name.lower(): position for name, *position in get_rows(bodies, "name", "x_au", "y_au", "z_au")}
    for name in ("mercury", "earth", "mars", "neptune"):
        assert positions[name] == approx(epoch["heliocentric"][name], abs=1e-3)
    assert 356_000 < 149_597_871 * math.dist(positions["moon"], positions["earth"]) < 407_000


def check_gravity(model):
    # Chenciner and Montgomery (2000) give the figure of eight an energy of -1.28714.
    bodies = run_and_export(model, 20)["bodies"]
    positions = get_rows(bodies, "x", "y")
    potential = -sum(1 / math.dist(positions[index], positions[index - 1]) for index in range(3))
    assert (bodies["mass"] * (bodies["vx"] ** 2 + bodies["vy"] ** 2)).sum() / 2 + potential == approx(
        -1.28714, abs=1e-5
    )
    followed = run_and_export(model, 20, reference="follow")["bodies"]
    assert (0, 0, 0, 0) in get_rows(followed, "x", "y", "vx", "vy")


def check_cloth(model):
    start, end = (run_and_export(model, count, scene="drape", damping=0, wind=0, resolution=16) for count in (0, 6))
    assert len(start["cloth"]["y_m"]) == 256
    drop_m = start["cloth"]["y_m"].mean() - end["cloth"]["y_m"].mean()
    assert end["history"]["time_s"][-1] == approx(0.1)
    assert drop_m == approx(9.81 * 0.1**2 / 2, rel=0.03)


def check_hair(model):
    tables = run_and_export(model, scene="strand", length=0.3, masses=10, gravity=0, wind=0, bending=0)
    assert np.hypot(np.diff(tables["hair"]["x_m"]), np.diff(tables["hair"]["y_m"])) == approx(0.03, rel=1e-4)
    growth = run_and_export(model, scene="spring", stiffness=100, mass=1, damping=0, drag=0)["growth"]
    assert growth["explicit"] == approx(np.sqrt(1 + 1e5 * (growth["step_ms"] / 1000) ** 2))


def check_water(model):
    tables = run_and_export(model, scene="dam", ball=False)
    particles = tables["particles"]
    # The column is 0.9 m by 1.8 m, in the corner of a tank that is 4 m by 2.25 m.
    assert (particles["x_m"].mean(), particles["y_m"].mean()) == approx((-2 + 0.45, -1.125 + 0.9), abs=0.02)
    assert tables["depths"]["hydrostatic_kpa"] == approx(9.81 * tables["depths"]["depth_m"])
    start, end = (run_and_export(model, count, scene="dam", ball=False)["particles"] for count in (20, 21))
    speeds_m_s = 60 * np.hypot(end["x_m"] - start["x_m"], end["y_m"] - start["y_m"])
    assert np.median(2 * speeds_m_s / (start["speed_m_s"] + end["speed_m_s"])) == approx(1, abs=0.02)


def check_smoke(model):
    cells = run_and_export(model, 5, scene="cavity", view="vorticity")["cells"]
    velocity = run_and_export(model, 5, scene="cavity", view="velocity")["cells"]
    size = math.isqrt(len(cells["x_m"]))
    assert np.unique(cells["x_m"]) == approx((np.arange(size) + 0.5) / size)
    u, v, vorticity = (
        values.reshape(size, size) for values in (velocity["u_m_s"], velocity["v_m_s"], cells["vorticity_rad_s"])
    )
    curl = np.gradient(v, 1 / size, axis=1) - np.gradient(u, 1 / size, axis=0)
    assert vorticity[2:-2, 2:-2] == approx(curl[2:-2, 2:-2], abs=1e-3)
    # The lid moves at 1 m/s.
    assert 0.5 < velocity["speed_m_s"].max() < 1


def check_particles(model):
    tables = run_and_export(model, 300, scene="catenary", damping=5)
    particles, links = tables["particles"], tables["links"]
    positions = np.column_stack([particles["x_m"], particles["y_m"]])
    spans = positions[links["second_particle"] - 1] - positions[links["first_particle"] - 1]
    assert np.hypot(*spans.T) == approx(links["length_m"])
    # The two end links carry the weight of the hanging chain.
    lift_n = (links["tension_n"] * np.abs(spans[:, 1]) / links["length_m"])[[0, -1]].sum()
    assert lift_n == approx(9.81 * particles["mass_kg"][~particles["pinned"]].sum(), rel=0.03)


def check_collisions(model):
    tables = run_and_export(model, 0, count=50, scene="hot_and_cold")
    discs, speeds = tables["discs"], tables["speeds"]
    assert (discs["radius_m"] < 0.069).sum() == 50
    assert 0 < discs["x_m"].min() < discs["x_m"].max() < 1.5
    edges_m_s = [*speeds["low_m_s"], np.inf]
    counts = np.histogram(np.hypot(discs["vx_m_s"], discs["vy_m_s"])[-50:], edges_m_s)[0]
    assert speeds["discs_percent"] == approx(2 * counts)
    # The logarithmic chart draws a count of 0 at 1.
    assert run_and_export(model, 1)["history"]["touching_pairs"][0] == 0


def check_drone(model):
    tables = run_and_export(model, 900, task="chase", wind=0)
    assert get_rows(tables["body"], "x_m", "y_m", "z_m")[0] == approx(
        get_rows(tables["target"], "x_m", "y_m", "z_m")[0], abs=0.01
    )
    thrusts_n = [values[-1] for heading, values in tables["history"].items() if heading.endswith("_thrust_n")]
    assert thrusts_n == approx([1.2 * 9.81 / 4] * 4, rel=0.01)


def check_spam(model):
    tables = run_and_export(
        model, spam_messages="win win\nwin cash", ham_messages="hello mum\nhello cash", message="win"
    )
    # With add-one smoothing and classes of equal size, the odds are (3 + 1) / (0 + 1).
    assert get_rows(tables["words"], "word", "push") == [("prior", 0), ("win", approx(math.log(4)))]
    assert dict(get_rows(tables["telling"], "phrase", "push"))["hello"] == approx(-math.log(3))
    assert tables["curve"]["smoothing_k"][[0, 1, -1]] == approx([0, 0.001, 10])


def check_text_search(model):
    documents = "# A\n[[B]] fish fish\n# B\n[[C]]\n# C\nfish"
    tables = run_and_export(model, 3, pages="own", documents=documents, query="fish")
    # "c" and "fish" are each in two pages, so the vector of page C is at 45 degrees to the query.
    assert get_rows(tables["results"], "rank", "page", "score")[1] == (2, "C", approx(math.sqrt(0.5)))
    assert get_rows(tables["words"], "page", "tf", "idf")[0] == ("A", 2, approx(1 + math.log(4 / 3)))
    assert get_rows(tables["index"], "word", "page", "count")[-2:] == [("fish", "A", 2), ("fish", "C", 1)]
    assert get_rows(tables["crawl"], "page", "linked_from") == [("A", ""), ("B", "A"), ("C", "B")]
    assert get_rows(tables["separation"], "from", "to", "links") == [("A", "B", 1), ("A", "C", 2), ("B", "C", 1)]


def check_maze(model):
    tables = run_and_export(model, 400, world="empty", size=20, neighbours=4)
    start, goal = get_rows(tables["ends"], "row", "column")
    assert (start, goal) == ((14, 7), (7, 17))
    for name in ("path", "rival_path"):
        path = get_rows(tables[name], "row", "column")
        assert (path[0], path[-1]) == (start, goal)
        assert tables[name]["cost"].tolist() == list(range(18))
    assert Counter(tables["cells"]["ground"].tolist()) == {"open": 400}


def check_chess(model):
    player = create_player(model, depth="3", engine_replies="0")
    player.run_command(["play_move", "e4"])
    player.step(1000)
    tables = export_tables(player)
    assert get_rows(tables["moves"], "move_number", "san", "uci") == [(1, "e4", "e2e4")]
    # After 1. e4, perft is 20, 600 and 13,160.
    assert get_rows(tables["searches"], "added_technique", "nodes")[0] == ("minimax", 1 + 20 + 600 + 13_160)
    assert len(set(tables["searches"]["white_value_centipawns"][:6])) == 1


def check_sudoku(model):
    tables = run_and_export(model, 2000, problem="easy")
    variables = tables["variables"]
    assert variables["clue"][:9].tolist() == [0, 6, 7, 0, 3, 1, 0, 9, 0]
    for name in ("solution_1", "backtracking", "gsat", "walksat"):
        grid = variables[name].reshape(9, 9)
        assert (np.sort([grid, grid.T]) == np.arange(1, 10)).all()
        assert ((variables[name] == variables["clue"]) | (variables["clue"] == 0)).all()
    assert tables["backtracking"]["depth"][-1] + 1 == (variables["clue"] == 0).sum()
    assert tables["walksat"]["unsatisfied"][-1] == 0


def check_river(model):
    tables = run_and_export(model, 100)
    route = get_rows(tables["route"], "crossings", "left_bank_chickens", "left_bank_foxes", "boat")
    assert (route[0], route[-1]) == ((0, 3, 3, "left"), (11, 0, 0, "right"))
    assert len(tables["states"]["boat"]) == 16


def check_reconstruction(model):
    tables = run_and_export(model, 100, noise=0)
    matches, points = tables["matches"], tables["points"]
    assert matches["is_inlier"].tolist() == (1 - matches["is_wrong"]).tolist()
    matrix = np.column_stack(list(tables["fundamental_matrix"].values()))
    for x, y, u, v, is_wrong in get_rows(matches, "first_x_px", "first_y_px", "second_x_px", "second_y_px", "is_wrong"):
        assert (abs([u, v, 1] @ matrix @ [x, y, 1]) > 1e-9) == is_wrong
    for axis in "xyz":
        assert points[f"{axis}_m"] == approx(points[f"true_{axis}_m"], abs=1e-6)
    # The lighthouse is 5.41 m tall.
    assert 5 < points["z_m"].max() <= 5.41


def check_robot(model):
    player = create_player(model, error="0")
    player.step(30)
    tables = export_tables(player)
    beliefs, (column, row, reading) = tables["beliefs"], get_rows(tables["path"], "column", "row", "reading")[-1]
    assert player.get_readouts()["truth"] == f"column {column}, row {row}"
    assert (column, row, reading) in get_rows(beliefs, "column", "row", "colour")
    assert (beliefs["column"].max(), beliefs["row"].max()) == (15, 11)
    for heading in ("filtered_probability", "smoothed_probability"):
        assert beliefs[heading][beliefs["colour"] == reading].sum() == approx(1, abs=1e-4)


def check_normalize(model):
    player = create_player(model, sentence="see u tomorrow")
    player.step(12)
    tables = export_tables(player)
    assert get_rows(tables["words"], "written", "standard") == [("see", "see"), ("u", "you"), ("tomorrow", "tomorrow")]
    assert tables["particles"]["weight"].sum() == approx(1)
    labels = player.handle_pointer({"kind": "hover", "layer": "words", "row": 1}) and player.get_readouts()
    scores = {name: rest for name, *rest in get_rows(tables["scores"], "candidate", "context", "spelling")}
    displayed = [float(labels[name].replace("−", "-")) for name in ("context", "spelling")]
    assert scores["you"] == approx(displayed, abs=0.05)
    matrix = run_and_export(model, 5, view="styles", text="ann: goin home\nann: goin out\nbob: go home")["matrix"]
    assert get_rows(matrix, "author", "count") == [("ann", 2)]


def check_huffman(model):
    tables = run_and_export(model, text="aaaabbc ")
    expected_code = [("a", "U+0061", 4, "0b0"), ("b", "U+0062", 2, "0b10"), ("c", "U+0063", 1, "0b111")]
    assert get_rows(tables["code"], "character", "code_point", "count", "codeword")[:3] == expected_code
    assert get_rows(tables["merges"], "merge", "left_count", "count") == [(1, 1, 2), (2, 2, 4), (3, 4, 8)]
    assert tables["lengths"]["bits_per_character"].tolist() == [1.75, 1.75, 2, 8]


def check_tagger(model):
    tables = run_and_export(model, sentence="The dog barked")
    assert get_rows(tables["words"], "word", "viterbi") == [("The", "DET"), ("dog", "NOUN"), ("barked", "VERB")]
    transitions = {(source, tag): p for source, tag, p in get_rows(tables["transitions"], "from", "to", "probability")}
    assert sum(transitions.values()) == approx(18)
    rows = get_rows(tables["trellis"], "word", "tag", "log_emission", "log_score", "back_pointer")
    cells = {(word, tag): rest for word, tag, *rest in rows}
    emission, score, back_pointer = cells["dog", "NOUN"]
    assert back_pointer == "DET"
    assert score == approx(cells["The", "DET"][1] + math.log(transitions["DET", "NOUN"]) + emission)
    assert get_rows(tables["accuracy"], "held_out", "total")[-1] == ("sentences", 88)


def check_transformer(model):
    tables = run_and_export(model, 2, word="pig", temperature=2)
    attention, distribution = tables["attention"], tables["next_character"]
    assert get_rows(attention, "layer", "head", "query", "key", "weight")[0] == (1, 1, "p", "p", 1)
    assert not attention["weight"][attention["key_index"] > attention["query_index"]].any()
    powers = np.exp(distribution["logit"] / 2)
    assert distribution["probability"] == approx(powers / powers.sum(), abs=1e-6)
    # An untrained model is about equally unsure of all 28 tokens.
    assert tables["scores"]["training_loss"] == approx(math.log(28), abs=0.3)
    assert get_rows(tables["held_out"], "word", "translation", "correct")[0] == ("a", "away", 0)


def check_sound(model):
    # The whistle is a sine of amplitude 0.1, which is -20 dBFS, at 12 times the pitch.
    tables = run_and_export(model, 10, source="whistle", pitch=125)
    spectrum, filters = tables["spectrum"], tables["mel_filters"]
    assert spectrum["frequency_hz"][spectrum["level_db"].argmax()] == approx(1500, abs=32)
    assert spectrum["level_db"].max() == approx(-20, abs=1.5)
    assert tables["waveform"]["amplitude"].max() == approx(0.1, abs=0.002)
    assert np.diff(2595 * np.log10(1 + filters["center_hz"] / 700)) == approx(2840.02 / 27, abs=0.01)
    first_cosine = np.cos(np.pi * (np.arange(26) + 0.5) / 26) * math.sqrt(2 / 26)
    assert tables["mfcc"]["value"][1] == approx(filters["level_db"] @ first_cosine, abs=1e-3)
    assert get_rows(tables["history"], "time_s", "guess", "c1")[-1] == (0, "D", approx(tables["mfcc"]["value"][1]))


def check_edges(model):
    player = create_player(model, scene="blank", blur="0")
    pixels = np.zeros((200, 300), np.uint8)
    pixels[:, 101:] = 200
    pixels[:, 100] = 100
    player.sim.load_picture(Picture(pixels))
    tables = export_tables(player)
    assert get_rows(tables["lines"], "theta_deg", "rho_px", "votes") == [(0, -50, 200)]
    assert sorted(get_rows(tables["edges"], "x_px", "y_px")) == [(100, y) for y in range(200)]
    assert tables["edges"]["gradient_x_levels_per_px"] == approx(100)
    assert "corners" not in tables


def check_tracking(model):
    # The card moves 80 px to the right in 75 frames, of which the box sees the part across its diagonal stripes.
    tables = run_and_export(model, 75, scene="stripes", method="translation")
    assert get_rows(tables["path"], "frame", "x_px", "y_px")[-1] == approx((75, 295.5, 231.5), abs=1)
    assert tables["path"]["corner_error_px"][-1] == approx(40 * math.sqrt(2), abs=1)
    assert get_rows(tables["iterations"], "a11", "a12", "x_px")[-1] == approx((1, 0, 295.5), abs=1)


def check_adversarial(model):
    tables = run_and_export(model, 20, method="fgsm", epsilon=0.25, sample="1")
    pixels, probabilities = tables["pixels"], tables["probabilities"]
    # The sample 1 is a vertical line between columns 7 and 8.
    assert set(pixels["column"][pixels["input"] > 0].tolist()) == {7, 8}
    assert np.abs(pixels["standard_attacked"] - pixels["input"]).max() == approx(0.25)
    assert probabilities["standard"].sum() == approx(1) and probabilities["standard"].argmax() != 1
    assert tables["accuracy"]["step"].tolist() == list(range(21))


def check_embeddings(model):
    text = "red green blue cyan pink grey. oak ash elm yew fir birch. " * 9
    tables = run_and_export(model, 200, corpus="typed", text=text, word="oak")
    table = tables["vectors"]
    assert dict(get_rows(table, "word", "count")) == Counter(text.replace(".", "").split())
    vectors = {word: np.array(rest) for word, *rest in get_rows(table, "word", *(f"v{i}" for i in range(1, 33)))}
    for word, neighbour, cosine in get_rows(tables["neighbours"], "word", "neighbour", "cosine"):
        a, b = vectors[word], vectors[neighbour]
        assert cosine == approx(a @ b / math.sqrt((a @ a) * (b @ b)), abs=1e-5)
    assert {*tables["neighbours"]["neighbour"][:5]} == {"ash", "elm", "yew", "fir", "birch"}
    assert sorted(tables["map"]["word"]) == sorted(vectors)
