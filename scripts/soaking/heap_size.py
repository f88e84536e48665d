"""Measures Python's heap. This file also runs in the worker, so it imports only the standard library."""

import gc
import sys


def measure_live_bytes() -> int:
    """Add up every object that the collector tracks, and the numbers, text and arrays that those refer to."""
    gc.collect()
    pending, visited, total = gc.get_objects(), set(), 0
    while pending:
        item = pending.pop()
        if id(item) in visited:
            continue
        visited.add(id(item))
        total += sys.getsizeof(item, 0) if not isinstance(item, type) else 0
        # An array does not tell the collector whose memory it is a view of.
        referents = [item.base] if type(item).__name__ == "ndarray" else gc.get_referents(item)
        pending += [referent for referent in referents if not gc.is_tracked(referent)]
    return total
