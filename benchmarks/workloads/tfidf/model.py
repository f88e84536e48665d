"""A model whose step computes the norms of TF-IDF vectors, so that the browser can time that with nothing drawn."""

from collections import Counter

import param

from sims import Frame, Simulation, chance, command
from sims.retrieval import InvertedIndex, TfIdf
from sims.retrieval.ranking import compute_squared_norms

WORDS_PER_PAGE, VOCABULARY_SIZE = 80, 5000


def generate_pages(page_count: int) -> list[list[str]]:
    """Return pages of words whose frequencies follow Zipf's law."""
    ranks = VOCABULARY_SIZE ** chance.uniform(1, page_count, WORDS_PER_PAGE)
    return [[f"w{int(rank)}" for rank in row] for row in ranks.tolist()]


class TfIdfWorkload(Simulation):
    page_count = param.Integer(30, bounds=(1, 2000), doc="How many pages.")
    restart_on = {"page_count"}

    def reset(self) -> None:
        self.tf_idf = TfIdf(InvertedIndex([Counter(words) for words in generate_pages(self.page_count)]))

    def step(self) -> None:
        tf_idf = self.tf_idf
        compute_squared_norms(
            tf_idf.starts, tf_idf.documents, tf_idf.frequencies, tf_idf.logarithms, tf_idf.squared_norms
        )

    def frame(self) -> Frame:
        return {}

    @command
    def get_arrays(self) -> dict[str, list[float]]:
        """Return the kernel's inputs and its result."""
        names = "starts", "documents", "frequencies", "logarithms", "squared_norms"
        return {name: getattr(self.tf_idf, name).ravel().tolist() for name in names}
