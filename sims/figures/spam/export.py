"""The spam figure's tables. The heading "push" is a contribution to the natural log odds of spam."""

from collections.abc import Sequence

import numpy as np

from sims.simulation import Frame

from .evaluation import find_top_features
from .explanation import Explanation
from .filters import LogisticFilter


def build_tables(explanation: Explanation, hyperparameters: Sequence[float], errors: Sequence[float]) -> Frame:
    """Return each word's contribution, the top features, and the validation error at each of `hyperparameters`."""
    features = [feature for group in find_top_features(explanation.corpus, explanation.model) for feature in group]
    heading = "freedom_c" if isinstance(explanation.model, LogisticFilter) else "smoothing_k"
    return {
        "words": {
            "word": explanation.verbatim_words,
            "push": explanation.contributions,
            "log_odds": explanation.cumulative_log_odds,
            "left_out": ~explanation.is_included,
        },
        "telling": {"phrase": [phrase for phrase, _ in features], "push": np.array([value for _, value in features])},
        "curve": {heading: hyperparameters, "error_percent": errors} if len(errors) else {},
    }
