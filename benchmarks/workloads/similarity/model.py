"""A model whose step is one job of the normaliser, so that the browser can time it with nothing drawn."""

from typing import Any

import param

from sims import Frame, Readouts, Simulation
from sims.normalize import Normaliser, normalize, tokenise
from sims.normalize.candidates import find_candidates, get_target_search
from sims.normalize.language_model import load_english


class SimilarityWorkload(Simulation):
    text = param.String("gimme", doc="A spelling, or a sentence.")
    job: Any = param.Selector(objects=["compare", "decode", "train", "load"], doc="What a step does.")
    restart_on = {"text", "job"}

    def reset(self) -> None:
        self.normaliser = Normaliser([tokenise(self.text)])
        self.edit_distances, self.lcs_lengths = get_target_search().index.compare(self.text)
        self.words: list[str] = []

    def step(self) -> None:
        if self.job == "compare":
            self.edit_distances, self.lcs_lengths = get_target_search().index.compare(self.text)
        elif self.job == "decode":
            find_candidates.cache_clear()
            self.words = normalize(tokenise(self.text))
        elif self.job == "train":
            self.normaliser.train(0, self.normaliser.initial_weights, self.steps)
        else:
            load_english.cache_clear()
            get_target_search.cache_clear()
            get_target_search()

    def frame(self) -> Frame:
        return {"similarity": {"edits": self.edit_distances, "common": self.lcs_lengths}}

    def readouts(self) -> Readouts:
        return {"sentence": " ".join(self.words)}
