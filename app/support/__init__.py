"""Errors, subprocesses, templates and progress output, which the whole builder uses."""
