// The lighting that all marks share. It is cheap enough for a software renderer.

import { Color, Vector2, Vector3 } from "./three.js";

/** The uniforms that the stage keeps up to date. Directions are in the camera's space. */
export function createSharedUniforms() {
  return {
    keyLight: { value: new Vector3() },
    upDirection: { value: new Vector3() },
    background: { value: new Color() },
    stageSize: { value: new Vector2(1, 1) },
    pixelRatio: { value: 1 },
    clipLow: { value: new Vector3() },
    clipHigh: { value: new Vector3() },
  };
}

/** GLSL: a warm key light, a cool sky and a fill from the camera. The square root approximates the sRGB curve. */
export const LIGHTING_GLSL = `
  uniform vec3 keyLight, upDirection;

  vec3 getDiffuse(vec3 n) {
    float facing = dot(n, keyLight);
    float key = max(facing + 0.15, 0.0) + 0.16 * max(-facing, 0.0);
    float sky = 0.5 + 0.5 * dot(n, upDirection);
    return sqrt(vec3(0.84, 0.79, 0.70) * key + vec3(0.15, 0.17, 0.22) * (0.4 + sky) + 0.26 * n.z * n.z);
  }

  float getSpecular(vec3 n) {
    float aligned = max(dot(n, normalize(keyLight + vec3(0.0, 0.0, 1.0))), 0.0);
    return 0.22 * pow(aligned, 36.0);
  }
`;
