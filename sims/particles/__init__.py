"""Ropes, chains, bridges and blobs in two dimensions, by position-based dynamics."""
