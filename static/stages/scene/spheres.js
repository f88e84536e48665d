// Lit spheres. Each is two triangles with a sphere ray-traced on them, so it is round at any size.

import { CLIPPING_GLSL } from "./clipping.js";
import { Mark } from "./mark.js";
import { LIGHTING_GLSL } from "./shading.js";
import { InstancedBufferGeometry, Mesh, PlaneGeometry } from "./three.js";

const vertexShader = `
  ${CLIPPING_GLSL}
  attribute vec4 sphere;
  attribute vec3 colour;
  uniform vec2 stageSize;
  uniform float pixelRatio;
  varying vec3 vRay, vColour;
  varying vec3 vProjection; // the projection's two depth terms, and a pixel's width
  varying vec4 vSphere;

  void main() {
    vec3 center = (modelViewMatrix * vec4(sphere.xyz, 1.0)).xyz;
    float range = length(center), radius = sphere.w;
    float pixel = 2.0 * abs(center.z) / (projectionMatrix[1][1] * stageSize.y * pixelRatio);
    // The quad through the center that faces the camera and just encloses the silhouette.
    float extent = (radius + pixel) * range * inversesqrt(max(range * range - radius * radius, 1e-4 * range * range));
    vec3 right = normalize(cross(center, vec3(0.0, 1.0, 0.0))), up = cross(right, center / range);
    vRay = center + extent * (position.x * right + position.y * up);
    vSphere = vec4(center, radius);
    vProjection = vec3(projectionMatrix[2][2], projectionMatrix[3][2], pixel);
    vColour = colour;
    gl_Position = range > radius ? projectionMatrix * vec4(vRay, 1.0) : vec4(0.0, 0.0, 2.0, 1.0);
    CLIP_VERTEX(sphere.xyz);
  }
`;

const fragmentShader = `
  ${LIGHTING_GLSL}
  varying vec3 vRay, vColour, vProjection;
  varying vec4 vSphere;

  void main() {
    vec3 ray = normalize(vRay), nearest = ray * dot(ray, vSphere.xyz);
    float rayDistance = distance(nearest, vSphere.xyz), coverage = (vSphere.w - rayDistance) / vProjection.z + 0.5;
    if (coverage <= 0.0) discard;
    vec3 hit = nearest - ray * sqrt(max(vSphere.w * vSphere.w - rayDistance * rayDistance, 0.0));
    vec3 n = normalize(hit - vSphere.xyz);
    gl_FragColor = vec4(vColour * getDiffuse(n) + getSpecular(n), min(coverage, 1.0));
    gl_FragDepth = 0.5 - 0.5 * (vProjection.x + vProjection.y / hit.z);
  }
`;

/** @extends {Mark<InstancedBufferGeometry>} */
export class Spheres extends Mark {
  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new InstancedBufferGeometry());
    this.isInstanced = true;
    const quad = new PlaneGeometry(2, 2);
    this.geometry.setIndex(quad.index).setAttribute("position", quad.getAttribute("position"));
    // Their rims blend with what is behind, so they come after meshes, and before the marks that write no depth.
    const material = this.createMaterial({ vertexShader, fragmentShader, transparent: true, depthTest: !spec.on_top });
    this.addObject(new Mesh(this.geometry, material)).renderOrder = spec.on_top ? 1 : -1;
  }

  /** @override @param {number} row */
  getRadius(row) {
    return this.getValue(this.spec.radius, row);
  }

  /** @override */
  updateAttributes() {
    this.updatePositionAttribute("sphere", this.spec.radius);
    this.updateColourAttribute();
    this.geometry.instanceCount = this.count;
  }

  /** @override @param {import("./shadow.js").Shadow} shadow */
  castShadow(shadow) {
    shadow.addSpheres(this.geometry.getAttribute("sphere").array, this.count);
  }
}
