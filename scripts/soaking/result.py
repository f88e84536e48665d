"""The measurements of a soak test, and its pass criteria."""

from dataclasses import dataclass, field

PYTHON, WORKER, HEAP, NODES = "Python's objects (MB)", "Worker (MB)", "Page heap (MB)", "Nodes"
#: The growth allowed in the second half, as (absolute, relative). WebAssembly's memory grows 20% at a time.
GROWTH_TOLERANCES = {PYTHON: (0.25, 0.02), WORKER: (0.0, 0.25), HEAP: (1.0, 0.05), NODES: (50.0, 0.02)}


@dataclass
class SoakResult:
    """`samples` has the metrics after each lap."""

    steps: int = 0
    resets: int = 0
    samples: list[dict[str, float]] = field(default_factory=list)
    #: Errors, and whatever reached the console.
    errors: list[str] = field(default_factory=list)

    def get_levels(self, metric: str) -> tuple[float, float]:
        """Return the maximum of the first half and the minimum of the last two laps. Only a leak raises the minimum."""
        values = [sample[metric] for sample in self.samples]
        return max(values[: (len(values) + 1) // 2]), min(values[-2:])

    def list_failures(self, expected_steps: int) -> list[str]:
        """Return a message for each criterion that the soak failed."""
        failures = list(dict.fromkeys(self.errors))
        if self.steps < expected_steps:
            failures.append(f"only {self.steps:,} of {expected_steps:,} steps were taken")
        for metric in self.samples[0] if self.samples else []:
            (absolute, relative), (baseline, final) = GROWTH_TOLERANCES[metric], self.get_levels(metric)
            if final > baseline * (1 + relative) + absolute:
                laps = ", ".join(f"{sample[metric]:g}" for sample in self.samples)
                failures.append(f"{metric} did not level off: {laps}")
        return failures
