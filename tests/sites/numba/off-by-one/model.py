import numpy as np
import param

from sims import Simulation, kernel
from sims.arrays import F64Matrix

N = 256
Y, X = np.mgrid[:N, :N]


@kernel
def react(u: F64Matrix, v: F64Matrix, un: F64Matrix, vn: F64Matrix, F: float, k: float) -> None:
    for i in range(1, u.shape[0]):  # BUG: should stop at shape[0] - 1
        for j in range(1, u.shape[1] - 1):
            uvv = u[i, j] * v[i, j] ** 2
            un[i, j] = (
                u[i, j]
                + 0.16 * (u[i + 1, j] + u[i - 1, j] + u[i, j + 1] + u[i, j - 1] - 4 * u[i, j])
                - uvv
                + F * (1 - u[i, j])
            )
            vn[i, j] = (
                v[i, j]
                + 0.08 * (v[i + 1, j] + v[i - 1, j] + v[i, j + 1] + v[i, j - 1] - 4 * v[i, j])
                + uvv
                - (F + k) * v[i, j]
            )


class GrayScott(Simulation):
    F = param.Number(0.035, bounds=(0, 0.1), step=0.001)
    k = param.Number(0.06, bounds=(0.03, 0.08), step=0.001)

    def reset(self):
        self.u = np.ones((N, N))
        self.v = np.zeros((N, N))
        self.u[108:148, 108:148], self.v[108:148, 108:148] = 0.5, 0.25
        self.v += 0.02 * np.random.rand(N, N)
        self.un, self.vn = self.u.copy(), self.v.copy()

    def step(self):
        for _ in range(5):
            react(self.u, self.v, self.un, self.vn, self.F, self.k)
            react(self.un, self.vn, self.u, self.v, self.F, self.k)

    def pointer(self, event):
        if event.kind in ("down", "move"):
            self.v[(X - event.x) ** 2 + (Y - event.y) ** 2 < 25] = 0.5
        return "stroke"

    def frame(self):
        return {"v": {"image": [self.v]}}
