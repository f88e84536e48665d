"""Tries the recipes in docs/recipes on the real tools."""
