// The only file that names three.js's version. Colours pass through unconverted, so that they match the page's CSS.

// @ts-types="npm:@types/three@0.188.0"
import { ColorManagement } from "npm:three@0.188.0";
// @ts-types="npm:@types/three@0.188.0"
export * from "npm:three@0.188.0";
// @ts-types="npm:@types/three@0.188.0/examples/jsm/controls/OrbitControls.d.ts"
export { OrbitControls } from "npm:three@0.188.0/examples/jsm/controls/OrbitControls.js";
// @ts-types="npm:@types/three@0.188.0/examples/jsm/geometries/RoundedBoxGeometry.d.ts"
export { RoundedBoxGeometry } from "npm:three@0.188.0/examples/jsm/geometries/RoundedBoxGeometry.js";
// @ts-types="npm:@types/three@0.188.0/examples/jsm/utils/BufferGeometryUtils.d.ts"
export { mergeGeometries, mergeVertices } from "npm:three@0.188.0/examples/jsm/utils/BufferGeometryUtils.js";

ColorManagement.enabled = false;
