"""A multilayer perceptron in float32, and its training by backpropagation. `attacks` has adversarial examples."""

from .activations import ACTIVATIONS
from .perceptron import Network
from .training import Trainer

__all__ = ["ACTIVATIONS", "Network", "Trainer"]
