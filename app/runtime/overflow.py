"""Finds an integer that overflows in the browser alone, where NumPy's default integer has 32 bits.

It runs on the host and in Pyodide. The host records each expression whose 64-bit result does not fit in 32 bits, and
the browser then looks for one of those whose result has only 32.
"""

import ast
import builtins
import contextlib
import importlib
import random
from types import CodeType
from typing import Any

import numpy as np

HOOK_NAME = "__livefig_observe__"
STEP_COUNT = 3


class Instrumenter(ast.NodeTransformer):
    """Passes the result of each arithmetic expression and call through the hook."""

    def __init__(self, path: str, skipped_lines: set[int]) -> None:
        self.path, self.skipped_lines = path, skipped_lines

    def _wrap_expression(self, node: Any, value: ast.expr) -> ast.expr:
        site = f"{self.path}:{node.lineno}:{node.col_offset}:{node.end_lineno}:{node.end_col_offset}"
        return ast.copy_location(ast.Call(ast.Name(HOOK_NAME, ast.Load()), [value, ast.Constant(site)], []), node)

    def visit(self, node: Any) -> Any:
        is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
        first_line = min(item.lineno for item in (node, *getattr(node, "decorator_list", ()))) if is_function else None
        if first_line in self.skipped_lines or isinstance(node, ast.pattern):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.BinOp | ast.Call):
            return self._wrap_expression(node, node)
        if isinstance(node, ast.AugAssign):
            # Evaluating an index again could have side effects, so the whole array is observed.
            target = node.target.value if isinstance(node.target, ast.Subscript) else node.target
            if not any(isinstance(part, ast.Call) for part in ast.walk(target)):
                value = ast.parse(ast.unparse(target), mode="eval").body
                return [node, ast.copy_location(ast.Expr(self._wrap_expression(node, value)), node)]
        return node


class Observer:
    """`skipped` lists the [path, first line] of each function that Numba compiles, whose source must stay as it is."""

    def __init__(self, skipped: list[list[Any]]) -> None:
        self.skipped = skipped
        #: For each site, a 64-bit result that does not fit in 32 bits.
        self.large_values: dict[str, int] = {}
        #: The sites that gave a 32-bit result, in the order in which they first did.
        self.narrow_sites: dict[str, None] = {}

    def instrument(self, source: str | bytes, site_path: str, filename: str) -> CodeType:
        skipped_lines = {line for path, line in self.skipped if path == site_path}
        tree = Instrumenter(site_path, skipped_lines).visit(ast.parse(source, filename))
        return compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True)

    def observe(self, value: Any, site: str) -> Any:
        if isinstance(value, np.ndarray | np.integer) and value.dtype.kind in "iu" and value.size:
            if value.dtype.itemsize == 4:
                self.narrow_sites[site] = None
            elif value.dtype.itemsize == 8 and site not in self.large_values:
                limits = np.iinfo(f"{value.dtype.kind}4")
                for extreme in (int(value.min()), int(value.max())):
                    if not limits.min <= extreme <= limits.max:
                        self.large_values[site] = extreme
        return value

    def run_first_steps(self, model: str) -> None:
        """Import the instrumented model and run it from fixed seeds. The dry run reports any error."""
        setattr(builtins, HOOK_NAME, self.observe)
        random.seed(0)
        np.random.seed(0)
        with contextlib.suppress(Exception):
            player = importlib.import_module("sims.runtime.player").Player.load(model)
            player.open({})
            player.step(STEP_COUNT)
            player.build_report()

    def find_overflow(self, host_values: dict[str, int]) -> tuple[str, int, int] | None:
        """Return the path and line of the first expression that overflowed here, and its value on the host."""
        for site in self.narrow_sites:
            if site in host_values:
                path, line, *_ = site.rsplit(":", 4)
                return path, int(line), host_values[site]
        return None
