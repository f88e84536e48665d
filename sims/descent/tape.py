"""Records arithmetic on a tape, and differentiates it in reverse mode by appending to the same tape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix

from .evaluation import LANES, Op, evaluate_points, pad_to_lanes

#: Integer powers up to this are expanded into products, which is many times faster than `pow`.
MAX_EXPANDED_POWER = 16


class Tape:
    """Terms in topological order. Common subexpressions are recorded once, and constants are folded."""

    def __init__(self, input_count: int = 2) -> None:
        self.terms: list[Term] = []
        self._terms_by_key: dict[object, Term] = {}
        self.inputs = [self._record(("input", index)) for index in range(input_count)]

    def as_term(self, value: Term | float) -> Term:
        return value if isinstance(value, Term) else self._record(float(value), value=float(value))

    def apply(self, op: Op, first: Term | float, second: Term | float | None = None) -> Term:
        a = self.as_term(first)
        b = a if second is None else self.as_term(second)
        if a.value is not None and b.value is not None:
            registers = np.array([[a.value], [b.value], [0.0]]).repeat(LANES, axis=1)
            evaluate_points(np.array([[op, 2, 0, 1]], np.int32), registers)
            return self.as_term(registers[2, 0])
        if op in (Op.ADD, Op.MULTIPLY, Op.CHAIN):
            a, b = (a, b) if a.index < b.index else (b, a)
            if (identity := 0 if op == Op.ADD else 1) in (a.value, b.value):
                return b if a.value == identity else a
        return self._record((op, a.index, b.index), op, (a, b))

    def _record(
        self, key: object, op: Op | None = None, operands: tuple[Term, ...] = (), value: float | None = None
    ) -> Term:
        if key not in self._terms_by_key:
            self._terms_by_key[key] = Term(self, len(self.terms), op, operands, value)
            self.terms.append(self._terms_by_key[key])
        return self._terms_by_key[key]

    def get_dependencies(self, results: Sequence[Term]) -> list[Term]:
        """Return the inputs, and then every term that `results` depend on, in topological order."""
        needed = {*self.inputs, *results}
        for term in reversed(self.terms):
            if term in needed:
                needed.update(term.operands)
        return [term for term in self.terms if term in needed]


@dataclass(eq=False, repr=False, slots=True)
class Term:
    """An input, a constant (with a `value`) or the result of an operation. Arithmetic on terms extends their tape."""

    tape: Tape
    index: int
    op: Op | None
    operands: tuple[Term, ...]
    value: float | None

    def apply(self, op: Op, other: Term | float | None = None) -> Term:
        return self.tape.apply(op, self, other)

    def __add__(self, other: Term | float) -> Term:
        return self.apply(Op.ADD, other)

    def __sub__(self, other: Term | float) -> Term:
        return self.apply(Op.SUBTRACT, other)

    def __mul__(self, other: Term | float) -> Term:
        return self.apply(Op.MULTIPLY, other)

    def __truediv__(self, other: Term | float) -> Term:
        return self.apply(Op.DIVIDE, other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: float) -> Term:
        return self.tape.apply(Op.SUBTRACT, other, self)

    def __rtruediv__(self, other: float) -> Term:
        return self.tape.apply(Op.DIVIDE, other, self)

    def __neg__(self) -> Term:
        return self * -1

    def __pow__(self, other: Term | float) -> Term:
        exponent = self.tape.as_term(other).value
        if exponent == 0.5:
            return self.apply(Op.SQRT)
        if not exponent or abs(exponent) > MAX_EXPANDED_POWER or not exponent.is_integer():
            return self.apply(Op.POWER, other)
        if exponent < 0:
            return 1 / self**-exponent
        if exponent == 1:
            return self
        root = self ** (exponent // 2)
        return root * root * self if exponent % 2 else root * root


Partial = Callable[[Term, Term, Term], Term | float]
#: The derivative of each operation's result f by its first operand a and, if it has one, by its second, b.
PARTIALS: dict[Op | None, tuple[Partial, ...]] = {
    Op.ADD: (lambda a, b, f: 1, lambda a, b, f: 1),
    Op.SUBTRACT: (lambda a, b, f: 1, lambda a, b, f: -1),
    Op.MULTIPLY: (lambda a, b, f: b, lambda a, b, f: a),
    Op.CHAIN: (lambda a, b, f: b, lambda a, b, f: a),
    Op.DIVIDE: (lambda a, b, f: 1 / b, lambda a, b, f: -f / b),
    Op.POWER: (lambda a, b, f: b.apply(Op.CHAIN, a ** (b - 1)), lambda a, b, f: f.apply(Op.CHAIN, a.apply(Op.LOG))),
    Op.MAX: (lambda a, b, f: 0.5 + 0.5 * (a - b).apply(Op.SIGN), lambda a, b, f: 0.5 - 0.5 * (a - b).apply(Op.SIGN)),
    Op.ATAN2: (lambda a, b, f: b / (a * a + b * b), lambda a, b, f: -a / (a * a + b * b)),
    Op.SQRT: (lambda a, b, f: 0.5 / f,),
    Op.ABS: (lambda a, b, f: a.apply(Op.SIGN),),
    Op.SIGN: (),
    Op.FLOOR: (),
    Op.EXP: (lambda a, b, f: f,),
    Op.LOG: (lambda a, b, f: 1 / a,),
    Op.SIN: (lambda a, b, f: a.apply(Op.COS),),
    Op.COS: (lambda a, b, f: -a.apply(Op.SIN),),
    Op.TAN: (lambda a, b, f: 1 + f * f,),
    Op.ASIN: (lambda a, b, f: 1 / (1 - a * a) ** 0.5,),
    Op.ACOS: (lambda a, b, f: -1 / (1 - a * a) ** 0.5,),
    Op.SINH: (lambda a, b, f: a.apply(Op.COSH),),
    Op.COSH: (lambda a, b, f: a.apply(Op.SINH),),
    Op.TANH: (lambda a, b, f: 1 - f * f,),
    Op.ASINH: (lambda a, b, f: 1 / (1 + a * a) ** 0.5,),
    Op.ERF: (lambda a, b, f: 2 / math.sqrt(math.pi) * (-a * a).apply(Op.EXP),),
    Op.SOFTPLUS: (lambda a, b, f: (a - f).apply(Op.EXP),),
    None: (),
}


def record_gradient(result: Term) -> tuple[Term, Term]:
    """Record the derivatives of `result` with respect to x and y, by reverse-mode differentiation."""
    tape = result.tape
    zero = tape.as_term(0)
    adjoints = {result: tape.as_term(1)}
    for term in reversed(tape.get_dependencies([result])):
        if term not in adjoints:
            continue
        if term.op == Op.MULTIPLY and term.operands[0] is term.operands[1]:
            partials = [(term.operands[0], 2 * term.operands[0])]
        else:
            pairs = zip(term.operands, PARTIALS[term.op], strict=False)
            a, b = term.operands or (term, term)
            partials = [
                (operand, tape.as_term(partial(a, b, term))) for operand, partial in pairs if operand.value is None
            ]
        for operand, derivative in partials:
            # The guard against 0 × ∞ gives a cone such as √(x² + y²) a zero gradient at its apex.
            has_constant_factor = derivative.value or adjoints[term].value
            contribution = adjoints[term].apply(Op.MULTIPLY if has_constant_factor else Op.CHAIN, derivative)
            adjoints[operand] = adjoints.get(operand, zero) + contribution
    return adjoints.get(tape.inputs[0], zero), adjoints.get(tape.inputs[1], zero)


class Program(NamedTuple):
    """The instructions that compute some terms, in the form that the kernels run."""

    code: I32Matrix
    #: The initial value of each register.
    constants: F64Vector
    #: The registers that hold the results.
    results: tuple[int, ...]

    def allocate_registers(self, point_count: int) -> F64Matrix:
        return self.constants[:, None].repeat(pad_to_lanes(point_count), axis=1)

    def fuse_sincos(self) -> Program:
        """Merge the sine and the cosine of one angle into one instruction, at the position of the first."""
        instructions = self.code.tolist()
        sines, cosines = (
            {a: out for op, out, a, _ in instructions if op == target_op} for target_op in (Op.SIN, Op.COS)
        )
        code = []
        for op, out, a, b in instructions:
            if op not in (Op.SIN, Op.COS) or a not in sines or a not in cosines:
                code.append((op, out, a, b))
            elif out == min(sines[a], cosines[a]):
                code.append((Op.SINCOS, sines[a], a, cosines[a]))
        return self._replace(code=np.array(code, np.int32).reshape(-1, 4))


def compile_program(*results: Term) -> Program:
    terms = results[0].tape.get_dependencies(results)
    registers = {term: index for index, term in enumerate(terms)}
    code = [(term.op, registers[term], *(registers[operand] for operand in term.operands)) for term in terms if term.op]
    constants = np.array([term.value or 0.0 for term in terms])
    return Program(np.array(code, np.int32).reshape(-1, 4), constants, tuple(registers[term] for term in results))
