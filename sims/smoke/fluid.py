"""An incompressible fluid that carries dye and heat: the Navier–Stokes equations, one term at a time."""

import math

import numpy as np

from sims.arrays import F32Matrix, F32Vector

from . import advection, forces
from .boundaries import Boundaries, Sides
from .grid import CHANNELS, HALO, HEAT, Grid
from .pressure import PoissonSolver, compute_net_inflow, subtract_gradient

COOLING_PER_S = 0.9
#: x, y and a radius in metres, then the other columns that `forces.apply_splats` takes.
Splat = tuple[float, ...]


class Fluid:
    """Velocities `u` and `v` in m/s, and `dye`, whose amounts run from 0 to 1."""

    def __init__(self, grid: Grid, sides: Sides) -> None:
        if min(grid) < 1:
            raise ValueError(f"grid must have at least one cell along each axis; got {grid}")
        self.grid, self.sides = grid, sides
        self.u, self.v, self.pressure, self.center_u, self.center_v, self.curl = (grid.create_field() for _ in range(6))
        self.dye, self._next_dye, self._predicted_dye = (grid.create_field(CHANNELS) for _ in range(3))
        self._next_u, self._next_v, self._upstream_u, self._upstream_v, self._scratch, self._net_inflow = (
            grid.create_field() for _ in range(6)
        )
        size = len(self.u)
        self._backward_samples, self._forward_samples = (
            (np.zeros(size, np.int32), np.zeros((2, size), np.float32)) for _ in range(2)
        )
        self.poisson = PoissonSolver(grid)
        #: The RMS divergence before and after the last projection, and its number of cycles or sweeps.
        self.divergence_before_per_s = self.divergence_after_per_s = 0.0
        self.iterations = 0
        self.u += sides.wind_m_s
        self.set_boundaries(Boundaries(grid, sides))

    def step(
        self, dt_s: float, *, viscosity_m2_s: float = 0.0, buoyancy_m_s2: float = 0.0, confinement: float = 0.0,
        fading_per_s: float = 0.0, solver: str = "multigrid",
    ) -> None:  # fmt: skip
        if not (0 <= dt_s < math.inf and 0 <= viscosity_m2_s < math.inf):
            raise ValueError(f"dt_s and viscosity_m2_s must be finite and not negative; got {dt_s}, {viscosity_m2_s}")
        self.update_vorticity()
        self.advect(dt_s, fading_per_s)
        self.apply_forces(dt_s, buoyancy_m_s2, confinement)
        self.diffuse(dt_s, viscosity_m2_s)
        self.project(solver)

    def set_boundaries(self, boundaries: Boundaries) -> None:
        self.boundaries = boundaries
        self.poisson.set_apertures(boundaries.open_x, boundaries.open_y)

    def add_splats(self, splats: list[Splat]) -> None:
        """Add dye, heat and motion."""
        if splats:
            forces.apply_splats(self.u, self.v, self.dye, self.grid.width, self.convert_splats_to_cells(splats))

    def convert_splats_to_cells(self, splats: list[Splat]) -> F32Matrix:
        """Convert positions and radii from metres. Each splat covers at least one cell."""
        grid = self.grid
        rows = [
            (grid.to_cells(x), grid.to_cells(y), max(radius * grid.rows, 1.2), *other_columns)
            for x, y, radius, *other_columns in splats
        ]
        return np.array(rows, np.float32)

    def update_vorticity(self) -> None:
        """Update `center_u`, `center_v` and `curl`."""
        self._fill_halo()
        advection.average_to_centers(self.center_u, self.u, 1)
        advection.average_to_centers(self.center_v, self.v, self.grid.width)
        forces.compute_curl(self.curl, self.center_u, self.center_v, self.grid.width)

    def advect(self, dt_s: float, fading_per_s: float) -> None:
        """Advect the dye and the velocity."""
        width, upstream = self.grid.width, (self._upstream_u, self._upstream_v)
        backward, scales = self._backward_samples, (width, dt_s / self.grid.cell_m)
        retention = np.exp(-dt_s * np.array([fading_per_s] * HEAT + [COOLING_PER_S], np.float32))
        advection.compute_upstream_velocity(*upstream, self.center_u, self.center_v, *backward, *scales)
        downstream = self._next_u, self._next_v
        advection.extrapolate_downstream_velocity(downstream[0], self.center_u, self._upstream_u)
        advection.extrapolate_downstream_velocity(downstream[1], self.center_v, self._upstream_v)
        dyes = self._next_dye, self.dye, self._predicted_dye
        samples = *backward, *self._forward_samples
        advection.advect_dye(*dyes, self.boundaries.fluid, *upstream, *downstream, *samples, retention, *scales)
        advection.advect_velocity(self._next_u, self.u, 1, *upstream, self._scratch, *backward, *scales)
        advection.advect_velocity(self._next_v, self.v, width, *upstream, self._scratch, *backward, *scales)
        self.dye, self._next_dye = self._next_dye, self.dye
        self._swap_velocity_buffers()

    def apply_forces(self, dt_s: float, buoyancy_m_s2: float, confinement: float) -> None:
        """Apply the body forces, and then the boundary conditions."""
        if buoyancy_m_s2 or confinement:
            impulses, strengths = (self._upstream_u, self._upstream_v), (confinement * dt_s, buoyancy_m_s2 * dt_s)
            forces.apply_body_forces(self.u, self.v, self.curl, self.dye, *impulses, self.grid.width, *strengths)
        if self.sides.wind_m_s:
            # Backflow at the outlet would add energy.
            outlet = self.grid.reshape(self.u)[:, -HALO]
            np.maximum(outlet, 0, out=outlet)
        forces.apply_wall_velocity(self.u, self.boundaries.open_x, self.boundaries.u)
        forces.apply_wall_velocity(self.v, self.boundaries.open_y, self.boundaries.v)

    def diffuse(self, dt_s: float, viscosity_m2_s: float) -> None:
        """Apply viscosity."""
        for stage in forces.get_diffusion_stages(viscosity_m2_s * dt_s / self.grid.cell_m**2):
            self._fill_halo()
            forces.apply_diffusion_stage(self._next_u, self.u, self.boundaries.open_x, self.grid.width, *stage)
            forces.apply_diffusion_stage(self._next_v, self.v, self.boundaries.open_y, self.grid.width, *stage)
            self._swap_velocity_buffers()

    def project(self, solver: str = "multigrid") -> None:
        """Remove the divergence. Either solver starts from the last step's pressure."""
        self.divergence_before_per_s = self.compute_divergence_per_s()
        solve = self.poisson.solve_multigrid if solver == "multigrid" else self.poisson.solve_gauss_seidel
        self.iterations = solve(self.pressure, self._net_inflow)
        subtract_gradient(
            self.u, self.v, self.pressure, self.boundaries.open_x, self.boundaries.open_y, self.grid.width
        )
        self.divergence_after_per_s = self.compute_divergence_per_s()

    def compute_divergence_per_s(self) -> float:
        """Return the RMS divergence, excluding that of the sources."""
        grid = self.grid
        sum_of_squares = compute_net_inflow(
            self._net_inflow, self.u, self.v, self.boundaries.source, self.boundaries.fluid, grid.width
        )
        return math.sqrt(sum_of_squares / (grid.rows * grid.columns)) / grid.cell_m

    def centre_line(self) -> F32Vector:
        """Return u at each row, on the tank's vertical center line."""
        return self.grid.get_interior(self.u)[:, self.grid.columns // 2]

    def _fill_halo(self) -> None:
        mirror = -1.0 if self.sides.sticky else 1.0
        forces.fill_velocity_halo(self.u, self.v, self.grid.width, mirror, self.sides.lid_m_s)

    def _swap_velocity_buffers(self) -> None:
        self.u, self._next_u, self.v, self._next_v = self._next_u, self.u, self._next_v, self.v
