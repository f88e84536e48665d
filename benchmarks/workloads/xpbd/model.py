"""The particles figure, with a step that is the solver's substeps alone, so that the browser can time them."""

from sims import Frame
from sims.figures.particles import Particles
from sims.particles.solver import STEP_S
from sims.toolkit.layers import build_xy_layer


class XpbdWorkload(Particles):
    def reset(self) -> None:
        super().reset()
        self.contact_pairs = self.solver.contacts.find(STEP_S)

    def step(self) -> None:
        self.solver.solve(self.contact_pairs)

    def frame(self) -> Frame:
        return {"particles": build_xy_layer(self.rig.pos_m)}
