// The shaders of a globe's three parts. Each is one quad, in camera space with the globe's radius as the unit.

const UNIFORMS = `
  uniform mat3 axes; // towards longitude 0, the north pole and longitude 90° west
  uniform vec3 eye, sun, colour, air;
  uniform vec2 ringSpan;
  uniform float pixelRatio, radius, pixel, extent, glow, highlight, aura, mapped, lights, ringed;
  uniform sampler2D map, night, rings;
  varying vec3 vPosition;
`;

/** A quad that faces the camera, or for rings lies in the equatorial plane. All three parts share it. */
export const vertexShader = `
  ${UNIFORMS}
  uniform float equatorial;

  void main() {
    vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), eye)), up = cross(normalize(eye), right);
    vPosition = extent * (position.x * mix(right, axes[0], equatorial) + position.y * mix(up, axes[2], equatorial));
    gl_Position = projectionMatrix * vec4((vPosition - eye) * radius, 1.0);
  }
`;

export const SPHERE_SHADER = `
  ${UNIFORMS}
  uniform mat4 projectionMatrix;

  void main() {
    vec3 ray = normalize(vPosition - eye), nearest = vPosition - ray * dot(vPosition, ray);
    float rayDistance = length(nearest), coverage = (1.0 - rayDistance) / pixel + 0.5;
    if (coverage <= 0.0) discard;
    float facing = sqrt(max(1.0 - rayDistance * rayDistance, 0.0));
    vec3 n = normalize(nearest - ray * facing), local = n * axes;
    vec2 uv = vec2(atan(-local.z, local.x) * 0.159155, asin(clamp(local.y, -1.0, 1.0)) * 0.31831) + 0.5;
    // The level of detail is computed here, since the driver's own would show the seam in longitude.
    float lod = log2(0.159155 * pixel * inversesqrt(facing + 0.02));
    vec3 shade = mix(colour, textureLod(map, uv, lod + log2(mapped + 1.0)).rgb, min(mapped, 1.0));
    if (glow > 0.0) {
      shade = mix(shade * mix(colour, vec3(1.0), 0.3), shade + vec3(0.3, 0.3, 0.34), facing);
    } else {
      float height = dot(n, sun), day = smoothstep(-0.08, 0.22, height) * (0.42 + 0.7 * sqrt(max(height, 0.0)));
      if (ringed > 0.0) {
        float ringDistance = -local.y / (dot(sun, axes[1]) + 1e-6);
        float ringU = (length(n + ringDistance * sun) - ringSpan.x) / ringSpan.y;
        if (ringDistance > 0.0 && ringU > 0.0 && ringU < 1.0) day *= 1.0 - 0.75 * textureLod(rings, vec2(ringU, 0.5), 2.0).a;
      }
      // A small globe's night side is lighter, or it would be invisible against the sky.
      shade *= day + (vec3(0.14, 0.16, 0.21) + max(min(4.5 * pixel * pixelRatio, 0.42), 0.58 * aura)) * max(1.0 - day, 0.0);
      shade *= 1.0 + 0.25 * aura * (0.8 - day);
      if (lights > 0.0) shade += textureLod(night, uv, lod + log2(lights)).rgb * smoothstep(0.1, -0.15, height);
      float rim = 1.0 - facing;
      shade += air * (0.05 + 0.8 * rim * rim) * smoothstep(-0.35, 0.45, height);
    }
    gl_FragColor = vec4(shade, min(coverage, 1.0));
    gl_FragDepth = 0.5 - 0.5 * (projectionMatrix[2][2] + projectionMatrix[3][2] / ((n.z - eye.z) * radius));
  }
`;

/** Additive light around the sphere: its glow, aura, atmosphere and highlight. */
export const HALO_SHADER = `
  ${UNIFORMS}

  void main() {
    float altitude = max(length(vPosition) * sqrt(1.0 - 1.0 / dot(eye, eye)) - 1.0, 0.0);
    float glowFalloff = max(glow - altitude, 0.0) / (glow + 1e-6);
    vec3 light = colour * glowFalloff * glowFalloff * (0.55 / (1.0 + 2.2 * altitude) + 0.6 / (1.0 + 9.0 * altitude));
    light += colour * 0.3 * pow(max(aura - altitude, 0.0), 3.0);
    float haze = max(1.0 - altitude * 16.0, 0.0);
    light += air * 0.6 * haze * haze * smoothstep(-0.35, 0.45, dot(vPosition, sun));
    light += 0.7 * highlight * clamp(0.5 + 0.6 * pixelRatio - abs(altitude / pixel - 4.0 * pixelRatio), 0.0, 1.0);
    gl_FragColor = vec4(light, 1.0);
  }
`;

export const RINGS_SHADER = `
  ${UNIFORMS}

  void main() {
    float ringU = (length(vPosition) - ringSpan.x) / ringSpan.y, sunDepth = min(dot(vPosition, sun), 0.0);
    vec4 ringColour = texture2D(rings, vec2(ringU, 0.5));
    float day = smoothstep(0.96, 1.04, length(vPosition - sunDepth * sun));
    float side = dot(sun, axes[1]) * dot(eye, axes[1]) > 0.0 ? 1.0 : 0.85;
    gl_FragColor = vec4(ringColour.rgb * (0.12 + 0.88 * day * side), ringU > 0.0 && ringU < 1.0 ? ringColour.a : 0.0);
  }
`;
