import numpy as np

from livefig import interact


@interact(frequency=(0.5, 5.0))
def harmonics(frequency: float = 1.0) -> dict[str, np.ndarray]:
    x = np.linspace(0, 10, 2000)
    return {"x": x} | {f"harmonic {n}": np.sin(n * frequency * x) / n for n in range(1, 5)}
