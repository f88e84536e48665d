"""Records scikit-learn's t-SNE maps and their trustworthiness in tests/reference/embeddings.json.

Run it with a Python that has scikit-learn, and pass the path of one that has livefig, which trains the word vectors.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn.datasets import make_swiss_roll
from sklearn.manifold import TSNE, trustworthiness

OUTPUT_PATH = Path(__file__).parents[2] / "tests" / "reference" / "embeddings.json"
NEIGHBOUR_COUNT = 10
PRINT_WORD_VECTORS = """
from sims.embeddings import normalize_rows
from sims.figures.embeddings import Embeddings
model = Embeddings()
while not model.halted:
    model.step()
print(normalize_rows(model.run.skipgram.inputs[model.run.dataset.map_ids]).tolist())
"""


def record_case(points: np.ndarray, perplexity: float) -> dict[str, Any]:
    tsne = TSNE(perplexity=perplexity, method="exact", random_state=0)
    positions = tsne.fit_transform(points).astype(float).round(4)
    return {
        "points": points.tolist(),
        "perplexity": perplexity,
        "positions": positions.tolist(),
        "divergence": float(tsne.kl_divergence_),
        "trustworthiness": trustworthiness(points, positions, n_neighbors=NEIGHBOUR_COUNT),
    }


def main() -> None:
    word_vectors = np.array(json.loads(subprocess.check_output([sys.argv[1], "-c", PRINT_WORD_VECTORS])))
    reference = {
        "package": "scikit-learn",
        "version": sklearn.__version__,
        "method": "TSNE(perplexity, method='exact', random_state=0), its kl_divergence_, and trustworthiness with "
        f"n_neighbors={NEIGHBOUR_COUNT}. The words are the figure's unit vectors at the end of its default run.",
        "words": record_case(word_vectors.round(3), 15),
        "swiss_roll": record_case(make_swiss_roll(200, noise=0.3, random_state=0)[0].round(3), 30),
    }
    OUTPUT_PATH.write_text(json.dumps(reference, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
