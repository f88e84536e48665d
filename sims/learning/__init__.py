"""Classical machine learning: regression, classifiers, clusters and cross-validation."""

import importlib
from typing import Any

#: {attribute: defining module}, imported on first access. The build ships these only with a model that imports them.
LAZY_EXPORTS = {
    "cross_validate": ".cross_validation",
    "deal": ".cross_validation",
    "gaussian_nb": ".bayes",
    "kmeans": ".clustering",
    "knn": ".neighbours",
    "lasso": ".regularised_regression",
    "logistic": ".logistic_regression",
    "multinomial_nb": ".bayes",
    "ridge": ".regularised_regression",
}
__all__ = [*LAZY_EXPORTS]


def __getattr__(name: str) -> Any:
    if name in LAZY_EXPORTS:
        return getattr(importlib.import_module(LAZY_EXPORTS[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *LAZY_EXPORTS})
