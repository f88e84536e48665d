// A damped orbit camera that keeps the author's frame in view on a stage of any shape.

import { computeBoxFraming } from "./box-framing.js";
import { Follower } from "./follow.js";
import { MathUtils, OrbitControls, PerspectiveCamera, Vector2, Vector3 } from "./three.js";
import { DataTransform } from "./transform.js";
import { matchesCondition } from "../../util/conditions.js";

/** @typedef {{position: number[], narrow_position: number[] | null, target: number[], frame: number[], zoom: number[], follow: {layer: string, settings: string[]} | null, when: import("../../util/conditions.js").Condition}} CameraSpec */

/** The time constant of the camera's exponential damping. */
const DAMPING_TIME_MS = 70;
/** A stage is narrow if its width is less than this many heights. */
const MIN_WIDE_ASPECT = 1.1;
const UP = new Vector3(0, 1, 0);

export class OrbitCamera {
  /** Its position is measured from `origin`. */
  camera = new PerspectiveCamera();
  /** From the data's coordinates to the stage's, in which the camera moves. */
  transform = new DataTransform();
  /** The box to frame in place of the view's `frame`. @type {{halfSize: Vector3} | null} */
  framedBox = null;
  /** The height of a legend that the box must stay below, in CSS pixels. */
  topInset = 0;
  /** The target's offset from the stage's center, in CSS pixels. */
  #shift = new Vector2();
  /** The camera that the controls move. `camera` is this one, scaled and rotated by the follower. */
  #rig = new PerspectiveCamera();
  // Constructed without an element, the controls add no listeners.
  #controls = new OrbitControls(this.#rig);
  #follower = new Follower();
  /** The values of the settings that select the followed target, now and at the last render. */
  #targetKey = "";
  #lastTargetKey = "";
  #lightPosition;
  #isZUp;
  #views;
  #view;
  #width = 1;
  #height = 1;
  #isNarrow = true;

  /**
   * @param {HTMLElement} element
   * @param {CameraSpec[]} views
   * @param {boolean} hasFloor Whether to stay above the target, and so above a floor.
   * @param {number[] | null} lightPosition
   * @param {boolean} isZUp Whether the simulation's (x, y, z) is the stage's (z, x, y).
   */
  constructor(element, views, hasFloor, lightPosition, isZUp) {
    this.#isZUp = isZUp;
    this.#lightPosition = lightPosition && new Vector3().fromArray(lightPosition);
    this.#views = views;
    this.#view = views[0];
    this.#controls.domElement = element;
    this.#controls.maxPolarAngle = hasFloor ? Math.PI / 2 : Math.PI;
    this.resetView();
  }

  /** The floating origin: the world position that all rendered coordinates are relative to. */
  get origin() {
    return this.#follower.origin;
  }

  get isFollowing() {
    return !!this.#view.follow;
  }

  /** @param {Record<string, any>} settings */
  applySettings(settings) {
    const view = this.#views.find(({ when }) => matchesCondition(when, settings)) ??
      this.#views[this.#views.length - 1];
    this.#targetKey = JSON.stringify(view.follow?.settings.map((name) => settings[name]) ?? []);
    if (view === this.#view) return;
    this.#view = view;
    if (!view.follow) this.#follower = new Follower();
    this.resetView();
  }

  resetView() {
    const controls = this.#controls, { target, zoom, frame } = this.#view;
    // An undamped update applies all remaining motion.
    controls.enableDamping = false;
    controls.update();
    this.#rig.position.fromArray(this.#defaultPosition);
    this.#follower.heading = 0;
    this.#lastTargetKey = "";
    controls.cursor.copy(controls.target.fromArray(target));
    const distance = controls.getDistance();
    controls.minDistance = distance / zoom[1];
    controls.maxDistance = distance / zoom[0];
    controls.maxTargetRadius = Math.max(...frame) / zoom[0] / 2;
    controls.update();
    controls.enableDamping = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    controls.dampingFactor = 0;
    this.resize(this.#width, this.#height);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const { camera } = this, { target, frame } = this.#view, previousPosition = this.#defaultPosition;
    this.#width = width;
    this.#height = height;
    // A card that opens beside the stage narrows it, which must not reset the camera.
    this.#isNarrow = (this.#controls.domElement?.closest(".view")?.clientWidth ?? width) < MIN_WIDE_ASPECT * height;
    if (this.#defaultPosition !== previousPosition) this.resetView();
    const distance = new Vector3().fromArray(this.#defaultPosition).distanceTo(new Vector3().fromArray(target));
    camera.aspect = width / height;
    camera.fov = this.#rig.fov = 2 *
      MathUtils.radToDeg(Math.atan(Math.max(frame[1], frame[0] / camera.aspect) / 2 / distance));
    this.#updateCamera();
  }

  /** @param {number} dx @param {number} dy @param {boolean} pan */
  drag(dx, dy, pan) {
    if (pan) return this.#controls.pan(dx, dy);
    const radiansPerPixel = Math.PI / Math.min(this.#width, this.#height);
    this.#controls.rotateLeft(dx * radiansPerPixel);
    this.#controls.rotateUp(dy * radiansPerPixel);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#controls.dollyOut(factor);
  }

  /**
   * Advance by `elapsedMs`, and return whether the camera is still moving. The controls damp at each update, and each
   * drag causes one, so between frames their factor is 0. That makes the damping independent of the frame rate.
   * @param {number} elapsedMs
   * @param {import("../../util/types.js").Frame | null} frame
   */
  update(elapsedMs, frame) {
    const isFollowerMoving = this.#updateFollower(elapsedMs, frame);
    const controls = this.#controls, previousPosition = this.#rig.position.clone();
    controls.dampingFactor = 1 - Math.exp(-elapsedMs / DAMPING_TIME_MS);
    controls.update();
    controls.dampingFactor = 0;
    this.#updateCamera();
    return isFollowerMoving || previousPosition.distanceTo(this.#rig.position) > 1e-4 * controls.getDistance();
  }

  /** @param {number} elapsedMs @param {import("../../util/types.js").Frame | null} frame */
  #updateFollower(elapsedMs, frame) {
    const follower = this.#follower, controls = this.#controls, { follow, target } = this.#view;
    const { x, y, z, frame: width } = follow && frame?.[follow.layer] || {};
    if (!(width?.[0] > 0) || !Number.isFinite(x?.[0] + y?.[0] + z?.[0] + width[0])) return false;
    const point = this.#isZUp ? new Vector3(y[0], z[0], x[0]) : new Vector3(x[0], y[0], z[0]);
    if (this.#targetKey !== this.#lastTargetKey) {
      this.#lastTargetKey = this.#targetKey;
      // The transition absorbs the reader's pan and zoom, so that it starts continuously and ends at the default
      // framing.
      const center = new Vector3().fromArray(target), offset = this.#rig.position.clone().sub(controls.target);
      const zoom = offset.length() / center.distanceTo(new Vector3().fromArray(this.#defaultPosition));
      follower.origin.add(this.#rigToWorld(controls.target.clone().addScaledVector(center, -zoom)));
      follower.scale *= zoom;
      controls.target.copy(center);
      this.#rig.position.copy(center).addScaledVector(offset, 1 / zoom);
      follower.startTransition(point, !controls.enableDamping);
    }
    return follower.update(elapsedMs, point, width[0], this.#lightPosition, controls.getAzimuthalAngle());
  }

  /** Transform `vector` in place from the rig's space to the stage's. @param {Vector3} vector */
  #rigToWorld(vector) {
    return vector.multiplyScalar(this.#follower.scale).applyAxisAngle(UP, this.#follower.heading);
  }

  /**
   * Return the simulation's position under a pixel, at the depth of the target.
   * @param {number} x @param {number} y @param {number} reach
   * @returns {import("../../util/types.js").PointerLocation}
   */
  unproject(x, y, reach) {
    const depth = this.distance, unitsPerPixel = this.getUnitsPerPixel(depth);
    const { x: centerX, y: centerY } = this.#getScreenCenter();
    const point = new Vector3((x - centerX) * unitsPerPixel, (centerY - y) * unitsPerPixel, -depth);
    const [position, eye] = [this.#fromCameraSpace(point), this.getEye()].map((vector) =>
      this.#isZUp ? vector.set(vector.z, vector.x, vector.y) : vector
    );
    return { ...position, reach: reach * unitsPerPixel / this.transform.lengthScale, eye: eye.toArray() };
  }

  /** Return the camera's position in the data's coordinates. */
  getEye() {
    return this.#fromCameraSpace(new Vector3());
  }

  /** Return the position that is (dx, dy) pixels from `position`, at its depth. @param {number[]} position @param {number} dx @param {number} dy */
  offsetOnScreen(position, dx, dy) {
    const point = this.toCameraSpace(new Vector3().fromArray(position)),
      unitsPerPixel = this.getUnitsPerPixel(-point.z);
    return this.#fromCameraSpace(point.addScaledVector(new Vector3(dx, -dy, 0), unitsPerPixel)).toArray();
  }

  /**
   * Replace a point in the world by its pixel, and its z by the stage's units per pixel there (negative behind).
   * @param {Vector3} point
   */
  project(point) {
    const unitsPerPixel = this.getUnitsPerPixel(-this.toCameraSpace(point).z);
    const { x, y } = this.#getScreenCenter();
    return point.set(x + point.x / unitsPerPixel, y - point.y / unitsPerPixel, unitsPerPixel);
  }

  #getScreenCenter() {
    return { x: this.#width / 2 + this.#shift.x, y: this.#height / 2 + this.#shift.y };
  }

  /** Transform `point` in place from world space to camera space. @param {Vector3} point */
  toCameraSpace(point) {
    return this.transform.toStage(point).sub(this.origin).applyMatrix4(this.camera.matrixWorldInverse);
  }

  /** The inverse of `toCameraSpace`. @param {Vector3} point */
  #fromCameraSpace(point) {
    return this.transform.toData(point.applyMatrix4(this.camera.matrixWorld).add(this.origin));
  }

  /** @param {number} depth */
  getUnitsPerPixel(depth) {
    return 2 * depth / (this.camera.projectionMatrix.elements[5] * this.#height);
  }

  /** The default position for the stage's aspect ratio. */
  get #defaultPosition() {
    return this.#isNarrow && this.#view.narrow_position || this.#view.position;
  }

  /** From the camera to its target. */
  get distance() {
    return this.#controls.getDistance() * this.#follower.scale;
  }

  /** The reader's zoom and pan are ignored. Tilting widens the view if the box needs that, but never narrows it. @param {Vector3} halfSize */
  #frameBox(halfSize) {
    const { camera } = this, width = this.#width, height = this.#height;
    const position = new Vector3().fromArray(this.#defaultPosition), distance = position.length();
    const [initial, current] = [Math.asin(position.y / distance), Math.PI / 2 - this.#controls.getPolarAngle()].map(
      (elevation) => computeBoxFraming(halfSize, distance, elevation, { width, height, topInset: this.topInset }),
    );
    const focalLength = Math.min(initial.focalLength, current.focalLength);
    camera.fov = this.#rig.fov = 2 * MathUtils.radToDeg(Math.atan(height / 2 / focalLength));
    this.#shift.set(current.x, current.y + current.middleSlope * focalLength);
    camera.setViewOffset(width, height, -this.#shift.x, -this.#shift.y, width, height);
  }

  #updateCamera() {
    const { camera } = this;
    if (this.framedBox) this.#frameBox(this.framedBox.halfSize);
    this.#rig.updateMatrix();
    this.#rigToWorld(camera.position.copy(this.#rig.position));
    camera.quaternion.setFromAxisAngle(UP, this.#follower.heading).multiply(this.#rig.quaternion);
    camera.near = this.distance / 20;
    // A followed target may be tiny relative to its scene, so the far plane is effectively at infinity.
    camera.far = this.isFollowing ? 1e20 * camera.near : 50 * this.#controls.maxDistance;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
