"""The gravity sandbox: an N-body run that restarts from each of the reader's edits."""

from typing import Any

from sims.pointer import Grip, Pointer, View
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.memo import LastValueCache
from sims.trace import Trace

from .bodies import Bodies, Body, Points
from .body_settings import BODY_SETTING_DEFAULTS, apply_body_settings, get_body_settings
from .camera import Camera
from .editor import SceneEditor
from .export import build_tables
from .interaction import GravityInteraction
from .kepler import Orbit
from .presets import Scene
from .reference_frames import ReferenceFrame, choose_anchor_tags
from .run import Run, RunConfig, predict_path
from .serialization import decode_bodies, decode_link_state, encode_bodies, encode_link_state
from .settings import GravitySettings
from .trails import Trails
from .view.annotations import ANNOTATORS, Annotations, Annotator
from .view.primitives import build_points
from .view.stage import Stage
from .view.trails import build_trail_layer

#: Steps between points of the charts.
CHART_STRIDE = 8
DIVERGED_MESSAGE = "The run diverged: two bodies met at a point. Undo, reset, or let them merge."


class Gravity(Simulation):
    """Bodies to drag, steer and launch."""

    settings = GravitySettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return float(self.settings.playback * (60 if self.settings.is_cluster else 120))

    @property
    def scene(self) -> Scene:
        return self.editor.scene

    @property
    def reference_frame(self) -> ReferenceFrame:
        return ReferenceFrame.from_anchors(self.run.bodies, self.anchor_tags)

    def setup(self) -> None:
        self.editor = SceneEditor(self.settings)
        self.interaction = GravityInteraction(self)
        #: The view that the reader last panned or zoomed to.
        self.manual_view: View | None = None
        #: A link may select a body that exists only once its state has been restored.
        self.initial_selection = self.settings.selected

    def reset(self) -> None:
        editor = self.editor
        if editor.is_scene_stale:
            if editor.edited_start:
                editor.push_checkpoint(self.run.bodies, self.trails)
            editor.load_scene()
        self.camera = Camera(self.scene)
        self.force_evaluations = 0
        if editor.edited_start:
            self._start_run(editor.edited_start, Trails([]))
        else:
            self._start_run(self.scene.start, Trails.integrate_backwards(self.scene, self.settings.time_step))
        if self.anchor_tags:
            self._snap_camera()

    def _start_run(self, bodies: Bodies, trails: Trails) -> None:
        """Start a run from `bodies`, which are also the baseline for its errors."""
        settings = self.settings
        self.interaction.cancel_drag()
        merge = settings.merge and not settings.is_cluster
        self.run: Run = Run(bodies, RunConfig(self.scene, settings.integrator, settings.time_step, merge))
        self.halted = "diverged" if self.run.diverged else None
        self.trails: Trails = trails
        trails.sync_tags(self.run.bodies)
        self.annotator = ANNOTATORS.get(settings.preset, Annotator)(self.scene, self.run)
        self.charts = Trace("time", "energy", "angular_momentum", "speed", size=300)
        self._prediction_cache: LastValueCache[Points] = LastValueCache()
        self._annotation_cache: LastValueCache[Annotations] = LastValueCache()
        self._last_drawn_step = 0
        self._update_anchors()
        self.select_body(settings.selected)
        self._append_chart_point()

    def step(self) -> None:
        run = self.run
        self.force_evaluations += run.step()
        if run.diverged:
            self.halted = "diverged"
            self.select_body(0)
        elif not self.settings.is_cluster:
            self._record_step()

    def _record_step(self) -> None:
        """Update the trails, the annotator, the charts and the camera after a step."""
        run, settings = self.run, self.settings
        if run.bodies.tags != self.trails.tags:
            self.trails.sync_tags(run.bodies)
            settings.anchor = run.resolve_tag(settings.anchor)
            self.select_body(run.resolve_tag(settings.selected))
            self._update_anchors()
        if run.steps % run.config.scene.trail_stride == 0:
            self.trails.append(run.bodies)
        if self.annotator.is_applicable():
            self.annotator.record_step()
        if run.steps % CHART_STRIDE == 0:
            self._append_chart_point()
            self._aim_camera()
        if settings.auto_zoom:
            self.camera.ease_to_target()

    def _record_cluster_frame(self) -> None:
        """Update the same for a cluster, but once per frame, so that its step does only the integration."""
        run = self.run
        if run.steps > self._last_drawn_step:
            self._last_drawn_step = run.steps
            self.trails.append(run.bodies)
            if self.settings.auto_zoom:
                self.camera.ease_to_target()
        if run.steps >= self._last_charted_step + CHART_STRIDE:
            self._append_chart_point()

    def _append_chart_point(self) -> None:
        self._errors, subject = self.run.compute_errors(), self._get_subject()
        self._last_charted_step: int = self.run.steps
        speed = abs(self.reference_frame.transform_velocity(subject)) if subject else 0.0
        self.charts.add(self.run.bodies.time, *self._errors, speed)

    def changed(self, names: set[str]) -> None:
        settings = self.settings
        body_changes = {name: getattr(settings, name) for name in BODY_SETTING_DEFAULTS if name in names}
        super().changed(names)
        if "reference" in names and "anchor" not in names and settings.selected:
            settings.anchor = settings.selected
        if names & {"reference", "anchor"}:
            self._update_anchors()
            self._snap_camera()
        if "auto_zoom" in names and settings.auto_zoom and self.manual_view and "preset" not in names:
            self.camera.set_view(self.manual_view)
        subject = None if self.run.diverged else self._get_subject()
        if body_changes and subject and (settings.selected in self.run.bodies or "selected" not in names):
            body = apply_body_settings(subject, self.reference_frame, body_changes, settings.heading)
            self.edit_body(body, series=(body.tag, self.edit_id, *body_changes))
            settings.update(**body_changes)
        elif body_changes or names & {"selected", "reference", "anchor"}:
            self.select_body(settings.selected)

    # The frame of reference and the camera

    def set_anchor(self, tag: int) -> None:
        self.settings.anchor = tag
        self._update_anchors()

    def _update_anchors(self) -> None:
        settings = self.settings
        self.anchor_tags: list[int] = choose_anchor_tags(
            self.run.bodies, settings.reference, (settings.anchor, self.scene.subject_tag)
        )
        self.editor.record_settings()
        self._aim_camera()

    def _aim_camera(self) -> None:
        if not (self.settings.is_cluster or self.run.diverged):
            self.camera.fit_target(self.run.bodies, self.anchor_tags)

    def _snap_camera(self) -> None:
        """Enter or leave a close-up immediately, since easing would take many seconds."""
        if self.scene.close_up_scale and self.settings.auto_zoom:
            self.camera.snap_to_target()

    def look(self, view: View) -> None:
        if view.by_reader:
            self.manual_view, self.settings.auto_zoom = view, False

    # Selection and edits

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def select_body(self, tag: int) -> None:
        """Select body `tag`, or none if it does not exist, and show its mass and velocity in the settings."""
        run = self.run
        if tag in run.bodies and not run.diverged:
            self.settings.update(selected=tag, **get_body_settings(run.bodies[tag], self.reference_frame))
        else:
            self.settings.update(selected=0, **BODY_SETTING_DEFAULTS)
        self._last_selected_step = run.steps

    def _get_subject(self) -> Body | None:
        """Return the body that the readouts and the speed chart describe."""
        return self.run.bodies.find_first((self.settings.selected, self.scene.subject_tag))

    def edit_body(self, body: Body, series: object = None, clear_trail: bool = False) -> None:
        """Add or replace `body`, and select it. Successive edits of one `series` are undone together."""
        self.settings.selected = body.tag
        self._apply_edit(self.run.bodies.with_body(body), series, body.tag if clear_trail else 0)

    def _apply_edit(self, bodies: Bodies, series: object = None, cleared_trail_tag: int = 0) -> None:
        self.editor.push_checkpoint(self.run.bodies, self.trails, series)
        self.editor.edited_start = bodies
        self._start_run(bodies, self.trails.copy(cleared_trail_tag))

    @command
    def delete(self) -> None:
        """Remove the selected body (Delete)."""
        if self.settings.selected not in self.run.bodies:
            raise ValueError("select a body first")
        self._apply_edit(self.run.bodies.without_body(self.settings.selected))

    @command
    def undo(self) -> None:
        """Go back to the moment before your last change (Ctrl+Z)."""
        checkpoint = self.editor.pop_checkpoint()
        if self.camera.scene is not self.scene:
            self.camera = Camera(self.scene)
        self._start_run(checkpoint.bodies, checkpoint.trails)

    @command
    def revert(self) -> None:
        """Put the scene back as it came. Undo brings your changes back."""
        if self.editor.edited_start:
            self.editor.push_checkpoint(self.run.bodies, self.trails)
        self.editor.edited_start = None
        self.restart()

    # Saved state

    def save(self) -> Any:
        return self.editor.edited_start and encode_link_state(self.editor.edited_start)

    def restore(self, saved: Any) -> None:
        self._restore_start(decode_link_state(saved, self.scene.start))

    def save_work(self) -> Any:
        return {"start": encode_bodies(self.editor.edited_start), "undo": self.editor.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.editor.undo_stack.restore(work["undo"])
        if work["start"]:
            self._restore_start(decode_bodies(work["start"]))

    def _restore_start(self, bodies: Bodies) -> None:
        self.editor.edited_start, self.settings.selected = bodies, self.initial_selection
        self.restart()

    # Output

    def _get_annotations(self) -> Annotations:
        """Return the preset's annotations, which are cached for `frame` and `readouts` to share."""
        if not self.annotator.is_applicable():
            return Annotations()
        return self._annotation_cache.get(self.run.steps, self.annotator.annotate, self.run.bodies)

    def frame(self) -> Frame:
        run, settings, draft, empty = self.run, self.settings, self.interaction.draft, build_points([])
        if settings.is_cluster:
            self._record_cluster_frame()
        if settings.selected and run.steps != self._last_selected_step:
            self.select_body(settings.selected)
        bodies = run.bodies.with_body(draft) if draft else run.bodies
        stage = Stage(bodies, self.scene, self.reference_frame, self.camera.visible_half_height)
        trails = build_trail_layer(self.trails, run.bodies, self.anchor_tags)
        prediction = draft and self._prediction_cache.get(draft, predict_path, run, draft, self.anchor_tags)
        shows_forces = settings.show_forces and bodies.tags
        return {
            **stage.build_body_layers(),
            **stage.build_velocity_layers(draft.tag if draft else settings.selected, settings.show_velocities),
            **stage.build_annotation_layers(self._get_annotations()),
            "trails": trails if settings.show_trails else {name: column[:0] for name, column in trails.items()},
            "forces": stage.build_force_layer(run.compute_accelerations(bodies)) if shows_forces else empty,
            "centre": stage.build_center_of_mass_layer() if settings.show_centre else empty,
            "prediction": empty if prediction is None else build_points(prediction),
            "view": self.camera.get_ranges(),
            "history": self.charts.columns(),
        }

    def export_tables(self) -> Frame:
        return build_tables(self.run.bodies, self.trails, self.anchor_tags, self.charts.columns())

    def readouts(self) -> Readouts:
        run, draft = self.run, self.interaction.draft
        bodies = run.bodies.with_body(draft) if draft else run.bodies
        subject = draft or self._get_subject()
        primary = bodies.find_primary(subject) if subject else None
        return {
            "time": bodies.time,
            "count": len(bodies.mass),
            "force_evaluations": self.force_evaluations,
            "energy_error": None if run.diverged else self._errors[0],
            "angular_momentum_error": None if run.diverged else self._errors[1],
            **(Orbit(subject, primary).get_readouts() if subject and primary and not run.diverged else {}),
            **({"virial_ratio": run.compute_virial_ratio()} if self.settings.is_cluster else {}),
            **self._get_annotations().readouts,
            "message": DIVERGED_MESSAGE if run.diverged else "",
        }
