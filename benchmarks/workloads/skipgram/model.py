"""A model whose step trains on a fixed batch, or computes t-SNE's gradient, with nothing drawn."""

from typing import Any

import numpy as np
import param

from sims import Frame, Simulation, chance, command
from sims.embeddings import TSNE, SkipGram, build_corpus

EXAMPLE_COUNT, LEARNING_RATE = 5000, 0.025


class SkipGramWorkload(Simulation):
    job: param.Selector[str] = param.Selector(objects=["skipgram", "tsne"], doc="The work of a step.")
    size = param.Integer(200, bounds=(10, 3000), doc="The number of words.")
    restart_on = {"job", "size"}

    def reset(self) -> None:
        if self.job == "tsne":
            self.tsne = TSNE(self.size, scale=5.0)
            self.tsne.set_points(chance.normal(1, self.size, 8), 15)
        else:
            # These ranks follow Zipf's law.
            ranks = (self.size ** chance.uniform(1, 1, 30 * self.size)[0]).astype(np.int32).tolist()
            self.skipgram = SkipGram(build_corpus(" ".join(f"w{rank}" for rank in ranks), 1))
            self.examples = self.skipgram.sample_batch(EXAMPLE_COUNT).examples

    def step(self) -> None:
        if self.job == "tsne":
            self.result = self.tsne.compute_gradient()
        else:
            self.skipgram.train_examples(self.examples, LEARNING_RATE)
            self.result = self.skipgram.inputs

    def frame(self) -> Frame:
        return {}

    @command
    def get_job(self) -> dict[str, Any]:
        """Return the inputs of the next step."""
        if self.job == "tsne":
            arrays = {"affinities": self.tsne.affinities, "positions": self.tsne.positions}
            return {name: array.ravel().tolist() for name, array in arrays.items()}
        inputs, examples = self.skipgram.inputs, self.examples
        sizes = {"dimensions": inputs.shape[1], "targetCount": examples.shape[1] - 1, "learningRate": LEARNING_RATE}
        return sizes | {"inputs": inputs.ravel().tolist(), "examples": examples.ravel().tolist()}

    @command
    def get_result(self) -> Any:
        """Return the vectors or the gradient."""
        return self.result.ravel().tolist()
