"""A loss of two variables, with its gradient and its Hessian."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector

from .evaluation import X, Y, evaluate_axis, evaluate_grid_rows, evaluate_points, pad_to_lanes
from .tape import Program, Term, compile_program, record_gradient

#: Points are evaluated this many at a time, so that the register matrix stays small.
BLOCK_SIZE = 512


class Loss:
    """A function of x and y, recorded on a tape. Its value is NaN wherever it is undefined or infinite."""

    def __init__(self, term: Term) -> None:
        self.term = term
        self.value_program = compile_program(term)

    @cached_property
    def descent_program(self) -> Program:
        """The program for the loss and for the gradient that an optimizer receives."""
        return compile_program(self.term, *self._gradient_terms).fuse_sincos()

    def get_batch_inputs(self, step_count: int) -> F64Matrix:
        """Return the inputs that `descent_program` takes after x and y, in one row for each step."""
        return np.empty((step_count, 0))

    def evaluate_at(self, x: float, y: float) -> float:
        return float(self.evaluate(x, y))

    def evaluate(self, xs: ArrayLike, ys: ArrayLike) -> np.ndarray:
        """Evaluate the loss at each pair of coordinates."""
        xs, ys = np.broadcast_arrays(xs, ys)
        out = np.empty(xs.size)
        for start in range(0, xs.size, BLOCK_SIZE):
            block = slice(start, start + BLOCK_SIZE)
            out[block] = _run_program(self.value_program, xs.flat[block], ys.flat[block])[0]
        return np.where(np.isfinite(out), out, np.nan).reshape(xs.shape)

    def evaluate_grid(self, xs: F64Vector, ys: F64Vector) -> F64Matrix:
        """Evaluate the loss with one row for each y. A term such as sin(x) is computed once for all rows."""
        x_code, y_code, xy_code, y_registers = self.grid_program
        _, constants, (result,) = self.value_program
        column_count, row_count, register_count = len(xs), len(ys), len(constants)
        registers = np.empty((register_count, pad_to_lanes(column_count)))
        y_values = np.empty((register_count, pad_to_lanes(row_count)))
        out = np.empty((row_count, column_count))
        evaluate_axis(x_code, constants, X, np.ascontiguousarray(xs, float), registers)
        evaluate_axis(y_code, constants, Y, np.ascontiguousarray(ys, float), y_values)
        evaluate_grid_rows(xy_code, registers, y_registers, y_values, result, out)
        return out

    def gradient(self, x: float, y: float) -> F64Vector:
        return np.array(self._evaluate_derivatives(x, y)[:2])

    def evaluate_with_gradient(self, xs: F64Vector, ys: F64Vector) -> F64Matrix:
        """Return a row of losses, and a row for each component of the gradient."""
        return np.vstack([_run_program(self.value_program, xs, ys), _run_program(self._derivative_program, xs, ys)[:2]])

    def hessian(self, x: float, y: float) -> F64Matrix:
        xx, xy, yy = self._evaluate_derivatives(x, y)[2:]
        return np.array([[xx, xy], [xy, yy]])

    def compute_principal_axes(self, x: float, y: float) -> tuple[F64Vector, F64Matrix]:
        """Return the Hessian's eigenvalues, largest first, and its unit eigenvectors as rows."""
        xx, xy, yy = self._evaluate_derivatives(x, y)[2:]
        mean, radius = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
        angle = math.atan2(2 * xy, xx - yy) / 2
        cos, sin = math.cos(angle), math.sin(angle)
        return np.array([mean + radius, mean - radius]), np.array([[cos, sin], [-sin, cos]])

    def _evaluate_derivatives(self, x: float, y: float) -> list[float]:
        """Return the derivatives by x, y, xx, xy and yy."""
        program = self._derivative_program
        registers = program.allocate_registers(1)
        registers[X, 0], registers[Y, 0] = x, y
        evaluate_points(program.code, registers)
        return [registers.item(result, 0) for result in program.results]

    @cached_property
    def _gradient_terms(self) -> tuple[Term, Term]:
        return record_gradient(self.term)

    @cached_property
    def _derivative_program(self) -> Program:
        df_dx, df_dy = self._gradient_terms
        return compile_program(df_dx, df_dy, *record_gradient(df_dx), record_gradient(df_dy)[1])

    @cached_property
    def grid_program(self) -> tuple[I32Matrix, I32Matrix, I32Matrix, I32Vector]:
        """The instructions in x alone, y alone and both, and the registers in y alone that are read afterwards."""
        code, constants, results = self.value_program
        dependencies = [1, 2] + [0] * (len(constants) - 2)
        for _, out, a, b in code.tolist():
            dependencies[out] = dependencies[a] | dependencies[b]
        x_code, y_code, xy_code = (code[np.array(dependencies)[code[:, 1]] == mask] for mask in (1, 2, 3))
        used_registers = {*xy_code[:, 2:].ravel().tolist(), *results}
        y_registers = [register for register in used_registers if dependencies[register] == 2]
        return x_code, y_code, xy_code, np.array(y_registers, np.int32)


def _run_program(program: Program, xs: ArrayLike, ys: ArrayLike) -> F64Matrix:
    point_count = np.size(xs)
    registers = program.allocate_registers(point_count)
    registers[X, :point_count], registers[Y, :point_count] = xs, ys
    evaluate_points(program.code, registers)
    return registers[list(program.results), :point_count]
