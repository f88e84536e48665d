"""Turns the game and its search into layers and text."""
