"""The particles figure's tables. Particles are numbered from 1, as in the setting `selected`."""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.particles.rig import Kind
from sims.simulation import Frame
from sims.toolkit.layers import zip_columns
from sims.trace import Trace

from .editor import RigEditor


def build_tables(editor: RigEditor, tensions_n: F64Vector, catenary_m: F64Matrix | None, history: Trace) -> Frame:
    """Return the particles, the links, any exact catenary and the charts."""
    rig = editor.displayed_rig
    start_m, end_m = rig.get_link_ends_m()
    chart_suffix = "_cm" if editor.settings.scene == "compare" else "_percent"
    return {
        "particles": {
            "particle": np.arange(1, len(rig) + 1),
            **zip_columns(("x_m", "y_m"), rig.pos_m),
            "mass_kg": rig.mass_kg,
            "pinned": rig.pinned,
        },
        "links": {
            **zip_columns(("first_particle", "second_particle"), rig.links.T + 1),
            "kind": [Kind(kind).name.lower() for kind in rig.kinds.tolist()],
            "length_m": np.hypot(*(end_m - start_m)),
            "rest_length_m": rig.rest_length_m,
            "tension_n": tensions_n,
        },
        "catenary": {} if catenary_m is None else zip_columns(("x_m", "y_m"), catenary_m),
        "passes": editor.stepper.history.columns() if editor.stepper else {},
        "history": {
            name: values for name, values in history.columns().items() if name.endswith(("time_s", chart_suffix))
        },
    }
