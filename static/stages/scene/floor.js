// A disc that fades into the background, or ends in a rim, and shows the other marks' shadows.

import { getUnion } from "./fitted-range.js";
import { Mark } from "./mark.js";
import { GRID_SIZE, Shadow } from "./shadow.js";
import * as three from "./three.js";

const vertexShader = `
  varying vec2 vPosition;

  void main() {
    vPosition = position.xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }
`;

// The shader mixes in the background colour, which is cheaper than alpha blending.
const fragmentShader = `
  uniform sampler2D darkness;
  uniform vec3 colour, rim, background;
  uniform float gridCells; // from the center to the rim
  varying vec2 vPosition;

  void main() {
    float fade = max(1.0 - dot(vPosition, vPosition), 0.0);
    float shade = texture2D(darkness, 0.5 + 0.5 * vPosition).r * min(3.0 * fade, 1.0);
    #ifdef USE_RIM
      float rimWeight = clamp((0.05 - fade) / fwidth(dot(vPosition, vPosition)) + 0.5, 0.0, 1.0);
      vec3 lit = mix(colour * (0.86 + 0.24 * fade), rim, rimWeight);
    #else
      vec3 lit = mix(background, colour, fade * fade);
    #endif
    lit *= 1.0 - vec3(0.54, 0.53, 0.49) * shade;
    #ifdef USE_GRID
      vec2 square = vPosition * gridCells, pixels = abs(fract(square + 0.5) - 0.5) / fwidth(square);
      float line = max(1.0 - 0.8 * min(pixels.x, pixels.y), 0.0);
      lit = mix(lit, rim, 0.3 * line * fade);
    #endif
    // Less than one level of noise hides the banding of the gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.56984))) - 0.5;
    gl_FragColor = vec4(lit + dither / 260.0, 1.0);
  }
`;

export class Floor extends Mark {
  #colour = new three.Color();
  /** Also the colour of the grid lines. */
  #rim = new three.Color(0.5, 0.5, 0.5);

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.CircleGeometry(1, spec.rim ? 96 : 20).rotateX(-Math.PI / 2));
    this.shadow = new Shadow(context.lightDirection);
    this.texture = new three.DataTexture(this.shadow.darkness, GRID_SIZE, GRID_SIZE, three.RedFormat);
    this.texture.magFilter = this.texture.minFilter = three.LinearFilter;
    const gridCells = { value: spec.radius / spec.grid }, defines = { USE_GRID: spec.grid > 0, USE_RIM: !!spec.rim };
    const uniforms = {
      darkness: { value: this.texture },
      colour: { value: this.#colour },
      rim: { value: this.#rim },
      gridCells,
    };
    const disc = new three.Mesh(
      this.geometry,
      this.createMaterial({ vertexShader, fragmentShader, uniforms, defines, depthTest: false }),
    );
    disc.position.y = spec.y;
    disc.scale.setScalar(spec.radius);
    this.addObject(disc).renderOrder = -1;
  }

  /** @override */
  applyTheme() {
    this.#colour.set(this.context.mapColour(this.spec.colour));
    if (this.spec.rim) this.#rim.set(this.context.mapColour(this.spec.rim));
  }

  /** @override */
  onBeforeRender() {
    const { transform, origin } = this.context.orbit;
    transform.toStage(this.object.position.set(0, 0, 0)).sub(origin);
    this.object.scale.copy(transform.scale);
  }

  /** @override */
  bindFrame() {
    this.object.visible = this.isVisible;
  }

  /** The view includes the floor's height, but not its width. @override @param {number[][]} extents */
  expandExtents(extents) {
    if (this.isVisible) extents[1] = getUnion(extents[1], [this.spec.y, this.spec.y]);
    return 0;
  }

  /** Accumulate the shadows of the marks that cast one. @param {Mark[]} marks */
  updateShadows(marks) {
    if (!this.isVisible) return;
    const { transform: { center, lengthScale }, origin } = this.context.orbit;
    this.shadow.origin = origin.clone().addScaledVector(center, lengthScale);
    this.shadow.setFloor(this.spec.y * lengthScale, this.spec.radius * lengthScale);
    for (const mark of marks) if (mark.count && mark.spec.shadow) mark.castShadow(this.shadow);
    this.shadow.resolve();
    this.texture.needsUpdate = true;
  }

  /** @override */
  dispose() {
    super.dispose();
    this.texture.dispose();
  }
}
