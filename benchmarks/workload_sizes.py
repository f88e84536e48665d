"""For each figure, a small and a large job, how much more the large one should cost, and what it is set against."""

from collections.abc import Callable
from typing import NamedTuple

from . import (
    adversarial,
    chess,
    classifier,
    cloth,
    clusters,
    collisions,
    descent,
    distributions,
    edges,
    embeddings,
    hair,
    homography,
    maze,
    normalize,
    orbits,
    particles,
    reconstruction,
    regression,
    robot,
    smoke,
    sound,
    sudoku,
    tagger,
    text_search,
    tracking,
    training,
    transformer,
    water,
)
from .harness import BenchmarkSite
from .spam import generate_messages


class Workloads(NamedTuple):
    #: The settings of the large job.
    large: dict[str, object]
    #: How many times as much work the method's complexity says that is.
    work: float
    #: Times the figure's hot kernel against its peer, small or large. None if it has no hot loop.
    measure_speedup: Callable[[BenchmarkSite, bool], float] | None = None
    peer: str = "JavaScript"
    #: The settings of the small job, where they are not the defaults.
    small: dict[str, object] = {}
    #: The figure that exists only to time that kernel, if it needs one.
    workload: str = ""
    target: float = 2.0


WORKLOADS = {
    "cloth": Workloads({"resolution": 202}, 10, cloth.measure_speedup, target=cloth.TARGET_SPEEDUP),
    "solar-system": Workloads({"speed": "year"}, 12),
    "draw-a-curve": Workloads({"layers": 3}, 65, training.measure_speedup, "TensorFlow.js"),
    "gravity": Workloads(
        {"preset": "cluster", "bodies": 5000}, 100, orbits.measure_speedup, small={"preset": "cluster", "bodies": 500}
    ),
    "descent": Workloads({"max_steps": 5000}, 10, descent.measure_speedup, workload="optimizers"),
    "hair": Workloads({"strands": 4000}, 6.7, hair.measure_speedup),
    "water": Workloads({"particles": 20_000}, 10, water.measure_speedup),
    "smoke": Workloads({"resolution": 512}, 4, smoke.measure_speedup),
    "particles": Workloads({"iterations": 20}, 10, particles.measure_speedup, workload="xpbd"),
    # Ten times the discs are a third the size, and so take three times the substeps.
    "collisions": Workloads({"count": 20_000}, 32, collisions.measure_speedup),
    "drone": Workloads({}, 1),
    "classifier": Workloads({"count": 3000}, 10, classifier.measure_speedup, workload="knn"),
    "regression": Workloads({"count": 200}, 10, regression.measure_speedup),
    "linear-map": Workloads({"topic": "principal_axes", "count": 2000}, 10, small={"topic": "principal_axes"}),
    "spam": Workloads({"spam_messages": generate_messages(360, 1), "ham_messages": generate_messages(360, 0)}, 10),
    "clusters": Workloads({"count": 4000}, 10, clusters.measure_speedup, workload="kmeans"),
    "distributions": Workloads({"n": 100}, 6.3, distributions.measure_speedup),
    "adversarial": Workloads({"topic": "training"}, 16, adversarial.measure_speedup, "TensorFlow.js", workload="pgd"),
    "maze": Workloads({"size": 142}, 13, maze.measure_speedup, "PathFinding.js", workload="pathfinding"),
    # A step resumes each comparison for a number of nodes that does not depend on the depth. All eight are then busy.
    "chess": Workloads({"depth": 6}, 8, chess.measure_speedup, "kokopu, chessops", workload="perft"),
    "text-search": Workloads(
        {"pages": "own", "documents": text_search.generate_documents(200), "query": "w1 OR w9"},
        6.7,
        text_search.measure_speedup,
        workload="tfidf",
    ),
    "sudoku": Workloads({"max_steps": 100_000}, 20, sudoku.measure_speedup, workload="constraints"),
    "river": Workloads({"chickens": 10, "foxes": 5, "boat": 6}, 10),
    "reconstruction": Workloads({"count": 3000}, 3, reconstruction.measure_speedup, workload="bundle"),
    "robot": Workloads({"size": "large"}, 4.3, robot.measure_speedup, workload="hmm"),
    "normalize": Workloads({"particles": 50}, 5, normalize.measure_speedup, workload="similarity"),
    # The tree is collapsed to about twice the columns of the default's.
    "huffman": Workloads({"sample": "multilingual"}, 2),
    "tagger": Workloads(
        {"sentence": "Her plants need more light. " * 10}, 10, tagger.measure_speedup, workload="tagging"
    ),
    "edges": Workloads({"scene": "chessboard"}, 2.3, edges.measure_speedup, "OpenCV.js, jsfeat", workload="filters"),
    # RANSAC then runs its full 500 trials.
    "homography": Workloads(
        {"tolerance": 0.5}, 9, homography.measure_speedup, "OpenCV.js and jsfeat", workload="features"
    ),
    "transformer": Workloads(
        {"layers": 3, "width": 48}, 3.4, transformer.measure_speedup, "TensorFlow.js", target=transformer.TARGET_SPEEDUP
    ),
    "sound": Workloads({"filters": 64, "coefficients": 24}, 2.5, sound.measure_speedup, "PFFFT", workload="mfcc"),
    # A step is mostly the drawing of its frame, whatever the motion.
    "tracking": Workloads({"speed": 10}, 2, tracking.measure_speedup, "OpenCV.js", workload="tracker"),
    "embeddings": Workloads({"map_size": 300}, 4, embeddings.measure_speedup, workload="skipgram"),
}
