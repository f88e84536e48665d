// Spheres with textures, an atmosphere, rings or a glow. They are few, so each is positioned here in float64, and drawn
// separately.

import { HALO_SHADER, RINGS_SHADER, SPHERE_SHADER, vertexShader } from "./globe-shaders.js";
import { Mark } from "./mark.js";
import { getGap } from "./pick.js";
import * as three from "./three.js";

/** @typedef {import("./mark.js").ScreenShape} ScreenShape */

/** The margin around a sphere for its highlight, in CSS pixels. */
const HIGHLIGHT_PX = 6;

export class Globes extends Mark {
  /** @type {Globe[]} */
  #globes = [];
  /** @type {ScreenShape[]} */
  #discs = [];
  /** @type {Map<string, Promise<three.Texture>>} */
  #textures = new Map();
  #isWarmingUp = false;
  /** How far the globes are enlarged towards `far_radius`, from 0 to 1. */
  #enlargement = 0;

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.PlaneGeometry(2, 2));
  }

  /** @override */
  updateAttributes() {
    const { looks } = this.spec;
    for (let row = 0; row < this.count; row++) {
      const globe = this.#globes[row] ??= new Globe(this, looks[row] ?? looks.at(-1));
      if (this.needsUpdate) globe.applyTheme(this.context.mapColour);
    }
  }

  /** @override @param {number} row */
  getRadius(row) {
    const { looks, radius } = this.spec;
    return this.getValue(radius, row) * ((looks[row] ?? looks.at(-1)).rings?.outer ?? 1);
  }

  /** @override */
  warmUp() {
    super.warmUp();
    this.#isWarmingUp = true;
  }

  /** @override */
  onBeforeRender() {
    const { spec, context: { orbit, lightPosition, uniforms } } = this, vector = new three.Vector3();
    for (const globe of this.#globes) globe.setVisible(this.#isWarmingUp);
    if (this.#isWarmingUp) return void (this.#isWarmingUp = false);
    this.#enlargement = three.MathUtils.smoothstep(
      orbit.distance / orbit.transform.lengthScale,
      0.1 * spec.far,
      spec.far,
    );
    this.#discs = this.#computeDiscs();
    this.#discs.toSorted((a, b) => b.unitsPerPixel - a.unitsPerPixel).forEach(
      ({ row, radius: radiusPx, unitsPerPixel }, order, sorted) => {
        const globe = this.#globes[row], { eye, sun, radius, pixel, highlight, aura } = globe.uniforms;
        const center = orbit.toCameraSpace(this.readVector(eye.value, row, spec.x, spec.y, spec.z));
        if (lightPosition) orbit.toCameraSpace(sun.value.fromArray(lightPosition)).sub(center).normalize();
        else sun.value.copy(uniforms.keyLight.value);
        radius.value = radiusPx * unitsPerPixel;
        pixel.value = 1 / (radiusPx * uniforms.pixelRatio.value);
        highlight.value = this.getValue(spec.highlight, row);
        aura.value = this.getValue(spec.far_radius, row) && !globe.look.glow ? this.#enlargement : 0;
        center.divideScalar(-radius.value);
        globe.setOrientation(
          this.readVector(vector, row, spec.pole_x, spec.pole_y, spec.pole_z),
          this.getValue(spec.spin, row),
          orbit.camera,
        );
        // Far to near, and all before the marks that write no depth.
        globe.updateQuads(radiusPx, order - sorted.length);
      },
    );
  }

  /**
   * Project each globe. One that is too small to see is enlarged, or omitted if it would overlap a larger such globe.
   */
  #computeDiscs() {
    /** @type {ScreenShape[]} */
    const discs = [];
    const getWorldRadius = (/** @type {ScreenShape} */ shape) => shape.radius * shape.unitsPerPixel;
    const enlarge = (/** @type {ScreenShape} */ shape) => {
      const farRadius = this.getValue(this.spec.far_radius, shape.row) * this.context.orbit.transform.lengthScale;
      const gain = Math.max(farRadius / shape.unitsPerPixel - shape.radius, 0);
      return { ...shape, radius: shape.radius + this.#enlargement * gain };
    };
    const shapes = super.getScreenShapes().filter(getWorldRadius).map(enlarge);
    for (const shape of shapes.sort((a, b) => getWorldRadius(b) - getWorldRadius(a))) {
      const minRadiusPx = this.#globes[shape.row].look.least_px;
      const overlapsEnlarged = (/** @type {ScreenShape} */ disc) =>
        getGap(disc, { ...shape, radius: minRadiusPx }) < 0 && disc.radius <= this.#globes[disc.row].look.least_px;
      if (shape.radius >= minRadiusPx || !discs.some(overlapsEnlarged)) {
        discs.push({ ...shape, radius: Math.max(shape.radius, minRadiusPx) });
      }
    }
    return discs;
  }

  /** @override */
  getScreenShapes() {
    return this.#discs;
  }

  /** Load a texture, once for all the globes that use it. @param {string} name @param {boolean} isRepeating */
  async loadTexture(name, isRepeating) {
    const texture = this.#textures.get(name) ?? this.context.loadImage(name).then((image) => {
      const wrapS = isRepeating ? three.RepeatWrapping : three.ClampToEdgeWrapping;
      return Object.assign(new three.Texture(image), { wrapS, needsUpdate: true });
    });
    this.#textures.set(name, texture);
    await texture;
    this.context.requestRender();
    return texture;
  }

  /** @override */
  dispose() {
    super.dispose();
    for (const pendingTexture of this.#textures.values()) pendingTexture.then((texture) => texture.dispose());
  }
}

class Globe {
  /** @type {Record<string, {value: any}>} */
  uniforms = {
    axes: { value: new three.Matrix3() },
    eye: { value: new three.Vector3(0, 0, 2) },
    sun: { value: new three.Vector3() },
    colour: { value: new three.Color() },
    air: { value: new three.Color() },
    ...Object.fromEntries(
      ["radius", "pixel", "highlight", "aura", "mapped", "lights", "ringed"].map((name) => [name, { value: 0 }]),
    ),
    ...Object.fromEntries(["map", "night", "rings"].map((name) => [name, { value: null }])),
  };

  /** @param {Globes} mark @param {any} look The fields of `livefig.scene.Look`. */
  constructor(mark, look) {
    const { uniforms } = this, { inner = 1, outer = 1, picture: image } = look.rings ?? {};
    this.look = look;
    Object.assign(uniforms, { glow: { value: look.glow }, ringSpan: { value: [inner, outer - inner] } });

    /** @param {string} fragmentShader @param {three.ShaderMaterialParameters} options */
    function createPart(fragmentShader, options) {
      const partUniforms = {
        ...uniforms,
        extent: { value: outer },
        equatorial: { value: Number(fragmentShader === RINGS_SHADER) },
      };
      const material = mark.createMaterial({
        vertexShader,
        fragmentShader,
        uniforms: partUniforms,
        transparent: true,
        ...options,
      });
      return mark.addObject(new three.Mesh(mark.geometry, material));
    }
    this.halo = createPart(HALO_SHADER, { depthWrite: false, blending: three.AdditiveBlending });
    this.sphere = createPart(SPHERE_SHADER, {});
    this.rings = createPart(RINGS_SHADER, { depthWrite: false, side: three.DoubleSide, forceSinglePass: true });

    // The second uniform of each pair is the texture's width, which is zero until it has loaded.
    const maps = [[look.map, "map", "mapped"], [look.night, "night", "lights"], [image, "rings", "ringed"]];
    for (const [name, sampler, width] of maps) {
      if (!name) continue;
      mark.loadTexture(name, sampler !== "rings").then((texture) => {
        uniforms[sampler].value = texture;
        uniforms[width].value = /** @type {HTMLImageElement} */ (texture.image).width;
      });
    }
  }

  /** @param {import("./colours.js").ColourMapper} mapColour */
  applyTheme(mapColour) {
    this.uniforms.colour.value.set(mapColour(this.look.colour));
    this.uniforms.air.value.set(mapColour(this.look.air ?? "#000000"));
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.halo.visible = this.sphere.visible = this.rings.visible = isVisible;
  }

  /** @param {three.Vector3} pole @param {number} spin @param {three.Camera} camera */
  setOrientation(pole, spin, camera) {
    const node = new three.Vector3(pole.z, 0, -pole.x);
    if (!node.lengthSq()) node.x = 1;
    const meridian = node.normalize().applyAxisAngle(pole.normalize(), spin);
    const basis = new three.Matrix4().makeBasis(meridian, pole, meridian.clone().cross(pole));
    this.uniforms.axes.value.setFromMatrix4(basis.premultiply(camera.matrixWorldInverse));
  }

  /**
   * Show the parts that the globe needs, on quads that just enclose them.
   * @param {number} radiusPx
   * @param {number} order
   */
  updateQuads(radiusPx, order) {
    const { look, halo, sphere, rings, uniforms: { eye, pixel, highlight, aura, ringed } } = this;
    const distanceSquared = eye.value.lengthSq();
    if (distanceSquared <= 1) return;
    const silhouetteRadius = Math.sqrt(distanceSquared / (distanceSquared - 1));
    const haloWidth = Math.max(
      look.glow,
      aura.value,
      look.air ? 1 / 16 : 0,
      highlight.value ? HIGHLIGHT_PX / radiusPx : 0,
    );
    sphere.material.uniforms.extent.value = silhouetteRadius * (1 + pixel.value);
    halo.material.uniforms.extent.value = silhouetteRadius * (1 + haloWidth);
    [halo.visible, sphere.visible, rings.visible] = [haloWidth > 0, true, ringed.value > 0];
    [halo.renderOrder, sphere.renderOrder, rings.renderOrder] = [order, order + 0.5, -0.25];
  }
}
