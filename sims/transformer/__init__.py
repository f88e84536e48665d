"""A decoder-only transformer (GPT) in float32, with its backpropagation, training and sampling."""

from .network import IGNORED, Architecture, Example, Transformer
from .sampling import apply_temperature, generate_tokens
from .training import Trainer

__all__ = ["IGNORED", "Architecture", "Example", "Trainer", "Transformer", "apply_temperature", "generate_tokens"]
