"""Loads a reader's table into a model: its source text, its preview and the commands that change how it is read."""
