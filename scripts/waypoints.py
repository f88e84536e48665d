"""Integrate the solar system from J2000, and write a state every 5.6 years: `python scripts/waypoints.py`."""

import json

from sims.orbits.solar.ephemeris import FIRST_JD, LAST_JD, WAYPOINTS_PATH, get_j2000_state
from sims.orbits.solar.time_scale import J2000_JD
from sims.orbits.solar.trajectory import SEGMENT_DAYS, Trajectory

SEGMENTS_PER_WAYPOINT = 64


def main() -> None:
    trajectory = Trajectory(0.0, get_j2000_state(), relativity=True)
    first, last = (int((jd - J2000_JD) / SEGMENT_DAYS) for jd in (FIRST_JD, LAST_JD))
    segments = [segment for segment in range(first, last + 1) if segment and segment % SEGMENTS_PER_WAYPOINT == 0]
    lines = [json.dumps([segment, trajectory.get_state(segment * SEGMENT_DAYS).tolist()]) for segment in segments]
    WAYPOINTS_PATH.write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
