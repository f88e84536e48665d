"""A model whose step decodes the sample's sentences, so that the browser can time it with nothing drawn."""

import numpy as np
import param

from sims import Frame, Simulation
from sims.figures.tagger.training import TagModel, load_sample_dataset
from sims.hmm.sequences import decode_sequences


class TaggingWorkload(Simulation):
    sentence_count = param.Integer(88, bounds=(1, 2000), doc="How many sentences a step decodes.")
    restart_on = {"sentence_count"}

    def reset(self) -> None:
        dataset = load_sample_dataset()
        offsets, lengths = dataset.treebank.offsets, dataset.treebank.lengths
        model = TagModel(dataset, np.arange(len(lengths)), 5.0, "suffixes", True)
        indices = np.arange(self.sentence_count) % len(lengths)
        tokens = np.concatenate([np.arange(offsets[index], offsets[index + 1]) for index in indices])
        features = dataset.features.take(dataset.form_ids[tokens], 1)
        emissions = model.compute_log_emissions(*model.estimate_tag_probabilities(features))
        self.problem = model.log_start, model.log_transitions, emissions, lengths[indices]
        self.path = np.zeros(0, np.int32)

    def step(self) -> None:
        self.path = decode_sequences(*self.problem)

    def frame(self) -> Frame:
        return {"tagging": {"path": self.path}}
