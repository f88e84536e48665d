import cmath

import numpy as np
import param

from livefig import Figure, Hint, Plot, layer, theme
from livefig.plots import glow
from sims import Simulation
from sims.trace import Trace

# The ball's position and velocity are complex numbers, x + iy. Index 0 is the left player, and 1 the right.
PADDLE_X, WALL_Y, GOAL_X = 1.45, 0.95, 1.7
PADDLE_RADIUS, PADDLE_SPEED = 0.18, 2.4


class Pong(Simulation):
    speed = param.Number(1.8, bounds=(0.5, 4), step=0.1, label="Ball speed", doc="It rises with each return.")
    skill = param.Number(0.4, bounds=(0, 1), step=0.05, label="Opponent's skill", doc="Its speed, relative to yours.")

    def setup(self):
        self.held = frozenset()

    def reset(self):
        self.paddles, self.score, self.is_demo = np.zeros(2), [0, 0], True
        self.serve_ball(direction=1)

    def serve_ball(self, direction):
        self.ball, self.velocity = 0j, direction * cmath.rect(1, 0.6 * np.cos(self.seed + sum(self.score)))
        self.trail = Trace("x", "y", size=14)

    def keys(self, held):
        self.held, self.is_demo = held, False

    def pointer(self, event):
        if event.kind in {"down", "move"}:
            self.paddles[0], self.is_demo = event.y, False
            self.paddles = self.paddles.clip(PADDLE_RADIUS - 1, 1 - PADDLE_RADIUS)
        return "hold" if event.x < 0 else None

    def step(self):
        self.move_paddles(1 / self.steps_per_second)
        self.move_ball(1 / self.steps_per_second)
        self.trail.add(self.ball.real, self.ball.imag)

    def move_paddles(self, dt_s):
        tracking = np.clip(8 * (self.ball.imag - self.paddles), -1, 1)
        left = tracking[0] if self.is_demo else ("up" in self.held) - ("down" in self.held)
        self.paddles += PADDLE_SPEED * dt_s * np.array([left, self.skill * tracking[1]])
        self.paddles = self.paddles.clip(PADDLE_RADIUS - 1, 1 - PADDLE_RADIUS)

    def move_ball(self, dt_s):
        previous, self.ball = self.ball, self.ball + self.speed * self.velocity * dt_s
        if abs(self.ball.imag) > WALL_Y and self.ball.imag * self.velocity.imag > 0:
            self.velocity = self.velocity.conjugate()
        side, direction = (1, 1) if self.velocity.real > 0 else (0, -1)
        offset = (self.ball.imag - self.paddles[side]) / PADDLE_RADIUS
        if direction * previous.real < PADDLE_X <= direction * self.ball.real and abs(offset) < 1.2:
            # The further from the paddle's center, the steeper the return.
            self.velocity = cmath.rect(min(1.05 * abs(self.velocity), 2), 0.8 * offset)
            self.velocity = complex(-direction * self.velocity.real, self.velocity.imag)
        elif direction * self.ball.real > GOAL_X:
            self.score[1 - side] += 1
            self.serve_ball(direction)

    def frame(self):
        trail, ends = self.trail.columns(), self.paddles[:, None] + [-PADDLE_RADIUS, PADDLE_RADIUS]
        return {
            "paddles": {"x": [-PADDLE_X - 0.05, PADDLE_X + 0.05], "bottom": ends[:, 0], "top": ends[:, 1]},
            "trail": trail | {"radius": np.linspace(0.002, 0.02, len(trail["x"]))},
            "ball": {"x": [self.ball.real], "y": [self.ball.imag]},
            "score": {"x": [-0.35, 0.35], "text": [str(points) for points in self.score]},
        }


def figure():
    stage = Plot(x=(-1.6, 1.6), y=(-1, 1), axes=False, night=True)
    stage.line([0, 0], [-1, 1], color=theme.RULE, line_width=3, line_dash="dashed")
    stage.text("x", 0.6, "text", source=layer("score"), color=theme.FAINT, text_font_size="48px", text_align="center")
    stage.vbar("x", 0.04, "top", "bottom", source=layer("paddles"), color=theme.SKY)
    glow(stage, layer("trail"), theme.RED)
    glow(stage, layer("ball"), theme.ORANGE, radius=0.03)
    return Figure(
        Pong,
        stage,
        title="Pong",
        summary="The left paddle plays by itself until you take over.",
        hint=Hint("Click the court, and then hold ↑ or ↓.", touch="Drag on the left half of the court."),
        keys={"ArrowUp": "up", "ArrowDown": "down"},
        keys_help="The up and down arrows move your paddle.",
        keep_aspect=True,
    )
