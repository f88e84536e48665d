"""Converts between a body and the settings that show and edit the selected one."""

import math
from cmath import phase, rect

from .bodies import MAX_MASS, Body
from .reference_frames import ReferenceFrame
from .settings import MAX_SPEED, GravitySettings

#: The settings, with the values that they have while no body is selected.
BODY_SETTING_DEFAULTS = {name: GravitySettings.declarations[name].default for name in ("mass", "speed", "heading")}


def get_body_settings(body: Body, reference_frame: ReferenceFrame) -> dict[str, float]:
    """Return the mass, speed and heading of `body`, rounded for display and clamped to the settings' bounds."""
    velocity = reference_frame.transform_velocity(body)
    return {
        "mass": min(float(f"{body.mass:.4g}"), MAX_MASS),
        "speed": min(round(abs(velocity), 3), MAX_SPEED),
        "heading": round(math.degrees(phase(velocity)), 1),
    }


def apply_body_settings(
    body: Body, reference_frame: ReferenceFrame, changes: dict[str, float], heading_deg: float
) -> Body:
    """Return `body` with the settings in `changes`, and the rest exact. A body at rest starts along `heading_deg`."""
    if changes.keys() - {"mass"}:
        velocity = reference_frame.transform_velocity(body)
        heading_rad = phase(velocity) if velocity and "heading" not in changes else math.radians(heading_deg)
        velocity = rect(changes.get("speed", abs(velocity)), heading_rad)
        body = reference_frame.inverse_transform(body, reference_frame.transform_position(body.position), velocity)
    return body._replace(mass=changes.get("mass", body.mass))
