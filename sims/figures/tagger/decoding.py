"""One sentence, decoded by the Viterbi algorithm and greedily."""

from collections.abc import Sequence

from sims.hmm.sequences import decode_sequences, fill_trellis

from .training import TagModel


class Decoding:
    """The trellis of one or more `words`. The tables are [word][tag], and scores are natural logarithms."""

    def __init__(self, model: TagModel, words: Sequence[str], correct_tags: Sequence[int] = ()) -> None:
        #: `correct_tags` is empty unless the sentence is a held-out one.
        self.model, self.words, self.correct_tags = model, words, correct_tags
        self.tag_probabilities, self.word_counts = model.estimate_tag_probabilities(
            model.dataset.encode_sentence(words)
        )
        self.emissions = model.compute_log_emissions(self.tag_probabilities, self.word_counts)
        tables = model.log_start, model.log_transitions, self.emissions
        self.scores, back_pointers = fill_trellis(*tables)
        self.back_pointers: list[list[int]] = back_pointers.tolist()
        #: The tag with the highest score in each column.
        self.best_tags: list[int] = self.scores.argmax(axis=1).tolist()
        self.viterbi_tags = self.trace_path(len(words) - 1, self.best_tags[-1])
        self.greedy_tags: list[int] = decode_sequences(*tables, [len(words)], greedy=True).tolist()
        #: The columns in which the two decoders differ.
        self.disagreements = [t for t, tag in enumerate(self.viterbi_tags) if tag != self.greedy_tags[t]]

    @property
    def last_step(self) -> int:
        """Step t fills column t. The later steps follow the back-pointers, one column each, from the last column."""
        return 2 * len(self.words) - 1

    def trace_path(self, column: int, tag: int) -> list[int]:
        """Return the best tags for the words up to `column`, given that it has `tag`."""
        path = [tag]
        for t in range(column, 0, -1):
            path.append(self.back_pointers[t][path[-1]])
        return path[::-1]

    def score_path(self, tags: Sequence[int]) -> float:
        """Return ln P(words, `tags`)."""
        transitions = self.model.log_start[tags[0]] + self.model.log_transitions[tags[:-1], tags[1:]].sum()
        return float(transitions + self.emissions[range(len(tags)), tags].sum())
