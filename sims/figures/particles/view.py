"""Converts the rig, the gesture in progress and the solver stepper to layers and text."""

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.particles.parts import to_xy_rows
from sims.particles.rig import BEAD_RADIUS_M, HUE_COUNT, Kind, Rig
from sims.simulation import Frame, Layer, Readouts
from sims.toolkit.dragging import GrabTarget
from sims.toolkit.layers import (
    build_arrow_polyline,
    build_xy_layer,
    freeze,
    freeze_layer,
    join_polylines,
    sample_unit_circle,
)

from .solver_stepper import Correction, SolverStepper

#: Tints are the blobs' hues, then the kinds of link, and then this one for heavy or unlinked particles.
WEIGHT_TINT = HUE_COUNT + len(Kind)
NO_POINTS = np.zeros((2, 0))
EMPTY_LAYER = freeze_layer(build_xy_layer(NO_POINTS))
NO_HIGHLIGHT_LAYER = freeze_layer(EMPTY_LAYER | {"radius": np.zeros(0, np.float32)})
NO_STEPPER_LAYERS: Frame = {
    **dict.fromkeys(("constraint", "corrected", "correction"), EMPTY_LAYER),
    "involved": NO_HIGHLIGHT_LAYER,
    "passes": {},
}
CONSTRAINT_NOTES = {
    "distance": "The lighter end moves further, and a pin not at all.",
    "elastic": "It is meant to give, so some of the error stays.",
    "area": "The whole skin moves at once, outwards or inwards.",
    "collision": "Two things that overlap move apart.",
    "wall": "A particle moves back into the room.",
}


class RigView:
    """Builds the layers of one rig. It is valid for as long as only the rig's positions change."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.radius_m = rig, rig.radius_m.astype(np.float32)
        blob_ids = rig.get_blob_ids()
        is_skin = (blob_ids[rig.links[:, 0]] >= 0) & (blob_ids[rig.links[:, 0]] == blob_ids[rig.links[:, 1]])
        #: Excludes the skins of blobs.
        self.links_by_kind = [np.flatnonzero((rig.kinds == kind) & ~is_skin) for kind in Kind]
        self.tint = np.full(len(rig), WEIGHT_TINT, np.int32)
        self.tint[rig.links] = HUE_COUNT + rig.kinds[:, None]
        self.tint[blob_ids >= 0] = rig.blobs[blob_ids[blob_ids >= 0], 2]
        self.tint[self.radius_m > 2 * BEAD_RADIUS_M] = WEIGHT_TINT
        self.blob_tint, self.blob_slices = rig.blobs[:, 2].copy(), [slice(*blob[:2]) for blob in rig.blobs.tolist()]
        freeze([self.radius_m, self.tint, self.blob_tint])
        ropes, self.chain_ends, self.beam_ends, cords = (rig.links[links].T for links in self.links_by_kind)
        #: The particle at each vertex of a layer's polyline. The index after the last particle's breaks the line.
        self.polyline_indices = {
            name: np.vstack([ends, np.full(ends.shape[1], len(rig))]).T.ravel()
            for name, ends in (("ropes", ropes), ("cords", cords))
        }

    def build_rig_layers(self, tensions_n: F64Vector) -> Frame:
        rig = self.rig
        pos_m = np.empty((2, len(rig) + 1), np.float32)
        pos_m[:, :-1], pos_m[:, -1] = rig.pos_m, np.nan
        x, y = pos_m[0, :-1], pos_m[1, :-1]
        # These are indexed by axis, end and link.
        chain_m, beam_m = rig.pos_m.take(self.chain_ends, 1), rig.pos_m.take(self.beam_ends, 1)
        offset_m = chain_m[:, 1] - chain_m[:, 0]
        dx, dy = offset_m[0], offset_m[1]
        return {
            "particles": {"x": x, "y": y, "radius": self.radius_m, "tint": self.tint},
            "pins": build_xy_layer(rig.pos_m[:, rig.pinned]),
            "blobs": {
                "xs": [x[ring] for ring in self.blob_slices],
                "ys": [y[ring] for ring in self.blob_slices],
                "tint": self.blob_tint,
            },
            **{
                name: build_xy_layer(pos_m.take(indices, 1)) if len(indices) else EMPTY_LAYER
                for name, indices in self.polyline_indices.items()
            },
            "chains": build_xy_layer((chain_m[:, 0] + chain_m[:, 1]) / 2)
            | {"length": np.hypot(dx, dy), "angle": np.arctan2(dy, dx)},
            "beams": {
                "x0": beam_m[0, 0],
                "y0": beam_m[1, 0],
                "x1": beam_m[0, 1],
                "y1": beam_m[1, 1],
                "tension_n": np.rint(tensions_n.take(self.links_by_kind[Kind.BEAM])),
            },
        }

    def build_highlight_layer(self, particles: list[int]) -> Layer:
        """Return a circle around each of `particles`."""
        if not particles:
            return NO_HIGHLIGHT_LAYER
        radius_m = self.radius_m[particles] + np.float32(BEAD_RADIUS_M)
        return build_xy_layer(self.rig.pos_m[:, particles]) | {"radius": radius_m}

    def build_gesture_layers(self, grab: GrabTarget | None, draft: Rig | None, cut_path: list[complex]) -> Frame:
        layers = dict.fromkeys(("hand", "draft", "blade"), EMPTY_LAYER)
        if grab:
            layers["hand"] = build_xy_layer(join_polylines(self.rig.pos_m[:, [grab.index]], grab.goal[:, None]))
        if draft:
            layers["draft"] = build_xy_layer(outline_new_part(draft, self.rig))
        if cut_path:
            layers["blade"] = build_xy_layer(to_xy_rows(cut_path))
        return layers

    def build_stepper_layers(self, stepper: SolverStepper | None) -> Frame:
        if not stepper:
            return NO_STEPPER_LAYERS
        corrections = stepper.corrections
        particles = corrections[-1].particles if corrections else []
        has_outline = corrections and corrections[-1].kind in {"distance", "elastic", "area"}
        return {
            "constraint": build_xy_layer(self.rig.pos_m[:, particles + particles[:1] if has_outline else []]),
            "involved": self.build_highlight_layer(particles),
            "corrected": build_xy_layer(build_arrows(corrections[:-1], stepper.arrow_scale)),
            "correction": build_xy_layer(build_arrows(corrections[-1:], stepper.arrow_scale)),
            "passes": stepper.history.columns(),
        }


def build_arrows(corrections: list[Correction], scale: float) -> F64Matrix:
    """Return a polyline with an arrow for each particle that moved, from its previous position."""
    tail_m = np.hstack([NO_POINTS, *(correction.previous_m for correction in corrections)])
    shaft_m = scale * np.hstack([NO_POINTS, *(correction.delta_m for correction in corrections)])
    tails, shafts = ((x + 1j * y)[np.hypot(*shaft_m) > 1e-3] for x, y in (tail_m, shaft_m))
    return to_xy_rows(build_arrow_polyline(tails, shafts, 0.05))


def outline_new_part(draft: Rig, rig: Rig) -> F64Matrix:
    """Return the part that `draft` adds to `rig`, as one polyline."""
    start_m, end_m = (ends_m[:, len(rig.links) :] for ends_m in draft.get_link_ends_m())
    if start_m.size or len(rig) == len(draft):
        return join_polylines(start_m, end_m)
    return draft.pos_m[:, -1:] + draft.radius_m[-1] * to_xy_rows(sample_unit_circle(40))


def describe_stepper(stepper: SolverStepper | None) -> Readouts:
    """Return the readouts that describe the latest correction."""
    readouts = dict.fromkeys(("doing", "note", "error_before", "error_after", "arrows"), "")
    if not stepper:
        return readouts
    readouts["arrows"] = "true size" if stepper.arrow_scale == 1 else f"× {stepper.arrow_scale:,}"
    if not stepper.corrections:
        return readouts | {"doing": f"Pass {stepper.pass_number}", "note": "Each step puts one constraint right."}
    latest = stepper.corrections[-1]
    scale, unit = (100, "%") if latest.kind == "area" else (1000, "mm")
    for name in ("error_before", "error_after"):
        error = scale * getattr(latest, name)
        readouts[name] = f"{error:z.{int(abs(error) < 10)}f} {unit}".replace("-", "−")
    return readouts | {
        "doing": f"Pass {stepper.pass_number}, constraint {len(stepper.corrections)}: {latest.kind}",
        "note": CONSTRAINT_NOTES[latest.kind],
    }
