// A star field at infinite distance, which rotates with the camera.

import { Mark } from "./mark.js";
import { fragmentShader } from "./points.js";
import * as three from "./three.js";

const vertexShader = `
  attribute vec2 style; // brightness, warmth
  uniform float pixelRatio;
  varying vec4 vColour;
  varying float vSize;

  void main() {
    vColour = vec4(mix(vec3(0.66, 0.78, 1.0), vec3(1.0, 0.88, 0.72), style.y), 0.36 + 0.64 * style.x);
    gl_PointSize = vSize = (1.2 + 1.7 * style.x * style.x) * pixelRatio + 1.0;
    // A field of view wider than the scene's, so that enough of the sky is in view.
    vec3 ray = mat3(viewMatrix) * position;
    gl_Position = vec4(0.45 * ray.xy * vec2(projectionMatrix[0][0], projectionMatrix[1][1]), 0.0, -ray.z);
  }
`;

export class Stars extends Mark {
  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.BufferGeometry());
    const random = three.MathUtils.seededRandom, star = new three.Vector3(), positions = [], styles = [];
    const pole = new three.Vector3().fromArray(spec.pole).normalize();
    const tilt = new three.Quaternion().setFromUnitVectors(new three.Vector3(0, 1, 0), pole);
    random(1);
    for (let row = 0; row < spec.count; row++) {
      const isInMilkyWay = row % 2,
        height = isInMilkyWay ? 0.16 * (random() + random() + random() - 1.5) : 2 * random() - 1;
      star.setFromSphericalCoords(1, Math.acos(height), 2 * Math.PI * random()).applyQuaternion(tilt);
      positions.push(...star);
      styles.push(random() ** 4 * (isInMilkyWay ? 0.4 : 1), random());
    }
    this.geometry.setAttribute("position", new three.Float32BufferAttribute(positions, 3));
    this.geometry.setAttribute("style", new three.Float32BufferAttribute(styles, 2));
    // Rendered first in the opaque pass, so that every other mark covers it.
    const blending = { blending: three.CustomBlending, depthWrite: false, depthTest: false };
    const material = this.createMaterial({ vertexShader, fragmentShader, ...blending });
    this.addObject(new three.Points(this.geometry, material)).renderOrder = -2;
  }

  /** @override */
  bindFrame() {
    this.object.visible = this.isVisible;
  }
}
