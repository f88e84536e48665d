"""Builds a directory of static files from a manifest."""
