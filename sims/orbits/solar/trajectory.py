"""The state of the solar system as a function of time, integrated forwards and backwards from an epoch."""

import numpy as np

from sims.arrays import F64Cube, F64Matrix

from .integrator import LIGHT_SPEED_AU_DAY, STAGES, STEP_DAYS, fill_states

#: The rows of a state.
POSITION, VELOCITY, GM = slice(0, 3), slice(3, 6), 6
SEGMENT_DAYS = 16 * STEP_DAYS
#: A browser swaps in a kernel's optimised code only between calls, so one long call would be slow throughout.
MAX_SEGMENTS_PER_CALL = 16


class Trajectory:
    """A state has a column for each body: barycentric position (au), velocity (au/day) and GM (au³/day²).

    A state is cached every SEGMENT_DAYS. A query integrates from the last cached state between the epoch and its date,
    so its result does not depend on earlier queries.
    """

    def __init__(
        self, epoch_day: float, state: F64Matrix, relativity: bool, light_speed_au_day: float = LIGHT_SPEED_AU_DAY
    ) -> None:
        self.epoch_day = epoch_day
        self.state = state
        self.relativity = relativity
        self._inv_c_sq = 1 / (light_speed_au_day * light_speed_au_day) if relativity else 0.0
        #: {number of segments from the epoch, negative before it: state}
        self.cached_states = {0: state}

    def get_state(self, day: float) -> F64Matrix:
        """Return the state `day` days after J2000, as a new array."""
        direction = 1 if day >= self.epoch_day else -1
        segment_count, remainder_days = divmod(abs(day - self.epoch_day), SEGMENT_DAYS)
        segment = cached_segment = direction * int(segment_count)
        while cached_segment not in self.cached_states:
            cached_segment -= direction
        while cached_segment != segment:
            count = min(abs(segment - cached_segment), MAX_SEGMENTS_PER_CALL)
            for state in self._integrate(self.cached_states[cached_segment], direction * SEGMENT_DAYS, count):
                cached_segment += direction
                self.cached_states[cached_segment] = state
        return self._integrate(self.cached_states[segment], direction * remainder_days, 1)[0]

    def _integrate(self, start: F64Matrix, days: float, count: int) -> F64Cube:
        """Return the next `count` states, `days` apart."""
        states = np.empty((count + 1, *start.shape))
        states[0] = start
        fill_states(states.reshape(count + 1, -1), days, self._inv_c_sq, STAGES, np.empty((2, 3 * start.shape[1])))
        return states[1:]
