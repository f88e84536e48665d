"""A model whose step attacks a batch of digits, so that the browser can time it with nothing drawn."""

from sims import Frame, Simulation, command
from sims.figures.adversarial.classifiers import load_classifiers
from sims.figures.adversarial.digits import generate_digits
from sims.network.attacks import run_pgd


class PgdWorkload(Simulation):
    def reset(self) -> None:
        self.set_job(1, 0.1, 0.1, 1)

    @command
    def set_job(self, count: int, epsilon: float, step_size: float, iterations: int) -> None:
        """Choose the number of digits, and the arguments of `run_pgd`."""
        self.arguments = load_classifiers()[1], *generate_digits(0, count), epsilon, step_size, iterations

    @command
    def get_result(self) -> list[float]:
        """Return the pixels of the last step's adversarial examples."""
        return list(self.result.ravel().tolist())

    def step(self) -> None:
        self.result = run_pgd(*self.arguments)

    def frame(self) -> Frame:
        return {}
