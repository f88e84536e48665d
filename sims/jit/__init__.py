"""Calls compiled functions in the browser, and makes Numba behave in the same way on the host."""
