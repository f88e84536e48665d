"""Univariate probability distributions, with inverse transform sampling."""

from .univariate import Categorical, Drawn, Exponential, Normal, Uniform, bernoulli, binomial, poisson

__all__ = [
    "Categorical",
    "Drawn",
    "Exponential",
    "Normal",
    "Uniform",
    "bernoulli",
    "binomial",
    "poisson",
]
