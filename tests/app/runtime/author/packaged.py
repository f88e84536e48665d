"""A model that imports packages of a lock, none of which it lists."""

import contourpy

from sims import Simulation, command


class Packaged(Simulation):
    def frame(self):
        (line,) = contourpy.contour_generator(z=[[0, 0], [4, 4]]).lines(1)
        return {"contour": {"y": line[:, 1]}}

    @command
    def evaluate(self, expression):
        return eval(expression)

    def compute_sum(self):
        """The host lacks this package, and the dry run does not read it, so the browser fetches it on first use."""
        from linked import extension

        return extension.total
