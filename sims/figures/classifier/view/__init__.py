"""Converts the state of the model to layers and text."""
