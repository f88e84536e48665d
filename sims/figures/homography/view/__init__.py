"""The state as layers and text."""
