"""Builds the part of a reply that describes the simulation: its frame, readouts, settings and link."""

from typing import Any

import numpy as np
import param

from sims.settings import Listed, get_assigned_values, is_free_text
from sims.simulation import Readouts, Simulation
from sims.toolkit import url_state

from .wire import FrameDiffer

#: Frames per second for a model that glides.
GLIDE_RATE = 60.0


def get_readouts(sim: Simulation) -> Readouts:
    """Return the simulation's readouts, the two that every figure has, and the end of any timeline."""
    last_step = sim.last_step()
    timeline = {} if last_step is None else {"last_step": int(last_step)}
    return {**sim.readouts(), "steps": sim.steps, "status": sim.halted or "running", **timeline}


class Reporter:
    """Holds what one page has received, so that a report has only the changes. The first report is complete."""

    def __init__(self, declarations: dict[str, Any]) -> None:
        self.frame_differ = FrameDiffer()
        self._free_text_names = {name for name, setting in declarations.items() if is_free_text(setting)}
        #: The link parameters that may derive from a reader's file or free text, such as a choice among its columns.
        self._derived_names = {"state", *(name for name, item in declarations.items() if isinstance(item, Listed))}
        #: {readout: the setting whose options it labels}
        self._label_readouts = {
            f"{name}_options" if isinstance(setting, Listed) else f"{name}_labels": name
            for name, setting in declarations.items()
            if isinstance(setting, Listed | param.Selector)
        }
        self._last_labels: dict[str, list[Any]] = {}
        self._last_values: dict[str, Any] | None = None

    def report_run(self, sim: Simulation) -> dict[str, Any]:
        """Return the changed columns of the "frame", the "readouts", the clock's "rate" and any new "option_labels"."""
        frame, readouts = self.frame_differ.diff_frame(sim.frame()), get_readouts(sim)
        rate = 0 if sim.halted else GLIDE_RATE if sim.glides else sim.steps_per_second
        report = {"frame": frame, "readouts": readouts, "rate": rate}
        if sim.glides:
            report |= {"glides": True, "finishing": sim.finishing}
        labels = {
            name: list(readouts[key])
            for key, name in self._label_readouts.items()
            if key in readouts and isinstance(readouts[key], (list, tuple, np.ndarray))
        }
        if labels != self._last_labels:
            report["option_labels"] = self._last_labels = labels
        return report

    def has_unreported_settings(self, sim: Simulation) -> bool:
        """Return whether any setting differs from the last `report_settings`. A model may assign its own."""
        return get_assigned_values(sim) != self._last_values

    def report_settings(self, sim: Simulation, settings: dict[str, Any]) -> dict[str, Any]:
        """Return `settings`, which are copies of the values of `sim`, with any "option_labels"."""
        self._last_values = {name: settings.get(name, value) for name, value in get_assigned_values(sim).items()}
        return {"settings": settings} | ({"option_labels": self._last_labels} if self._last_labels else {})

    def report_link(self, sim: Simulation, query: dict[str, str], has_private_input: bool) -> dict[str, Any]:
        """Return the parameters of `query` that fit in a link, and the names of those that are "too_long".

        "private" names the parameters that reach a URL only when the reader shares it, and "link_note" is the model's.
        """
        too_long = url_state.find_oversized_parameters(query)
        query = {name: text for name, text in query.items() if name not in too_long}
        private_names = self._free_text_names | (self._derived_names if has_private_input else set())
        private = [name for name in query if name in private_names]
        return {"query": query, "too_long": too_long, "private": private, "link_note": sim.get_link_note()}
