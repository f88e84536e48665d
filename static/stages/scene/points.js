// Round dots that keep their size on the screen.

import { CLIPPING_GLSL } from "./clipping.js";
import { Mark } from "./mark.js";
import * as three from "./three.js";

const vertexShader = `
  ${CLIPPING_GLSL}
  attribute vec3 colour;
  attribute vec2 style; // diameter, opacity
  uniform float pixelRatio;
  varying vec4 vColour;
  varying float vSize;

  void main() {
    vColour = vec4(colour, style.y);
    gl_PointSize = vSize = style.x * pixelRatio + 1.0;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    CLIP_VERTEX(position);
  }
`;

export const fragmentShader = `
  varying vec4 vColour;
  varying float vSize;

  void main() {
    float inside = (0.5 - distance(gl_PointCoord, vec2(0.5))) * vSize;
    gl_FragColor = vec4(vColour.rgb, vColour.a * clamp(inside, 0.0, 1.0));
  }
`;

export class Points extends Mark {
  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.BufferGeometry());
    const blending = { transparent: true, depthWrite: false, depthTest: !spec.on_top };
    this.addObject(new three.Points(this.geometry, this.createMaterial({ vertexShader, fragmentShader, ...blending })));
  }

  /** @override */
  updateAttributes() {
    this.updatePositionAttribute("position");
    this.updateAttribute("style", this.spec.size, this.spec.opacity);
    this.updateColourAttribute();
    this.geometry.setDrawRange(0, this.count);
  }
}
