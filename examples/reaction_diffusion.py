import numpy as np
import param
from numba import njit

from livefig import Figure, Plot, layer, theme
from livefig.plots import field
from sims import Simulation

WIDTH, HEIGHT = 256, 160
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)
TEXT = r"""
In the Gray–Scott model $u$ is fed in, $v$ is drained away, and $u + 2v \to 3v$:

$$\dot u = 0.2 \nabla^2 u - u v^2 + F (1 - u)$$

$$\dot v = 0.1 \nabla^2 v + u v^2 - (F + k) v$$
"""


@njit
def react_and_diffuse(u, v, feed, kill):
    """Return `u` and `v` after one Euler step. Nothing flows through the border."""
    next_u, next_v = u.copy(), v.copy()
    for i in range(1, u.shape[0] - 1):
        for j in range(1, u.shape[1] - 1):
            laplacian_u = u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j]
            laplacian_v = v[i - 1, j] + v[i + 1, j] + v[i, j - 1] + v[i, j + 1] - 4 * v[i, j]
            reaction = u[i, j] * v[i, j] ** 2
            next_u[i, j] += 0.2 * laplacian_u - reaction + feed * (1 - u[i, j])
            next_v[i, j] += 0.1 * laplacian_v + reaction - (feed + kill) * v[i, j]
    for grid in (next_u, next_v):
        grid[0], grid[-1] = grid[1], grid[-2]
        grid[:, 0], grid[:, -1] = grid[:, 1], grid[:, -2]
    return next_u, next_v


class ReactionDiffusion(Simulation):
    pattern = param.Selector(objects=["coral", "cells", "maze"], doc="A pair of rates to start from.")
    feed = param.Number(0.055, bounds=(0.01, 0.08), step=0.001, label="Feed rate F", doc="How fast u is supplied.")
    kill = param.Number(0.062, bounds=(0.045, 0.07), step=0.0005, label="Kill rate k", doc="How fast v is removed.")
    presets = {"pattern": {"cells": {"feed": 0.03, "kill": 0.062}, "maze": {"feed": 0.029, "kill": 0.057}}}
    restart_on = {"pattern"}

    def reset(self):
        self.u, self.v = np.ones((HEIGHT, WIDTH)), np.zeros((HEIGHT, WIDTH))
        for x, y in np.random.default_rng(self.seed).uniform(0, (WIDTH, HEIGHT), (16, 2)):
            self.add_drop(x, y)

    def add_drop(self, x, y):
        is_inside = np.hypot(X - x, Y - y) < 5
        self.u[is_inside], self.v[is_inside] = 0.5, 0.25

    def step(self):
        for _ in range(12):
            self.u, self.v = react_and_diffuse(self.u, self.v, self.feed, self.kill)

    def pointer(self, event):
        if event.kind in {"down", "move"}:
            self.add_drop(event.x, event.y)
        return "stroke"

    def frame(self):
        levels = np.interp(self.v, (0, 0.42), (0, 255)).astype(np.uint8)
        return {"dish": {"image": [levels], "left": [0], "right": [WIDTH], "bottom": [0], "top": [HEIGHT]}}


def figure():
    stage = Plot(x=(0, WIDTH), y=(0, HEIGHT), axes=False, night=True)
    field(stage, layer("dish"), theme.ramp("#0a1022", "#1d3b6e", "#c8507a", "#ffb562", "#fff6dc"))
    return Figure(
        ReactionDiffusion,
        stage,
        title="Reaction and diffusion",
        summary="Two chemicals spread and react, and patterns grow from a few drops.",
        hint="Draw to add drops.",
        aspect=WIDTH / HEIGHT,
        keep_aspect=True,
        drawing=True,
        text=TEXT,
    )
