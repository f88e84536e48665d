"""Runs a model for a page: the player, its wire format and its undo history."""
