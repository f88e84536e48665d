import numpy as np

from livefig import interact


@interact(omega0=(0.2, 3.0), gamma=(0.02, 2.0))
def curve(omega0: float = 1.0, gamma: float = 0.2) -> dict[str, np.ndarray]:
    w = np.linspace(0, 4, 400)
    return {"frequency": w, "amplitude": 1 / np.hypot(omega0**2 - w**2, gamma * w)}
