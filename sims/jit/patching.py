"""Replaces parts of Numba. tests/app/runtime/test_numba_programs.py shows whether they still work after an upgrade."""

import functools
from collections.abc import Callable
from typing import Any


def patch_attribute(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace `owner.name` with the decorated function, which gets the original as its first argument."""

    def install_wrapper(wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, functools.wraps(original)(lambda *args, **kwargs: wrapper(original, *args, **kwargs)))

    return install_wrapper
