"""Converts an encoding and its progress to layers."""
