"""The embeddings figure's tables."""

from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from .run import Run
from .view import Neighbours


def build_tables(run: Run, neighbours: Neighbours | None) -> Frame:
    """Return every word's vector, t-SNE's own coordinates, the neighbours on show, and the training history."""
    corpus, (x, y) = run.dataset.corpus, run.tsne.positions
    components = {f"v{axis + 1}": column for axis, column in enumerate(run.skipgram.inputs.T)}
    pairs = zip(neighbours.ids, neighbours.cosines, strict=True) if neighbours else ()
    rows = [(corpus.words[neighbours.word_id], corpus.words[index], cosine) for index, cosine in pairs if neighbours]
    return {
        "vectors": {"word": corpus.words, "count": corpus.counts, **components},
        "map": {"word": run.dataset.map_words, "x": x, "y": y},
        "neighbours": transpose_rows(("word", "neighbour", "cosine"), rows),
        "training": transpose_rows(("pairs", "loss_nats", "kl_divergence_nats"), run.state.history),
    }
