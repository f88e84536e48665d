// Creates the WebGL context, with multisampling only on a GPU.

import { createElement } from "../../util/dom.js";
import { translate } from "../../util/config.js";

const SOFTWARE_RENDERER_PATTERN = /swiftshader|llvmpipe|softpipe|basic render/i;

/**
 * Multisampling is nearly free on a GPU and doubles the frame time without one. A context's attributes are fixed at
 * creation, so a temporary context detects the renderer first.
 * @param {HTMLCanvasElement} canvas
 */
export function createContext(canvas) {
  const probe = getWebGlContext(createElement("canvas", { width: 1, height: 1 }), false);
  const name = probe.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER;
  const isSoftware = SOFTWARE_RENDERER_PATTERN.test(probe.getParameter(name));
  probe.getExtension("WEBGL_lose_context")?.loseContext();
  return { context: getWebGlContext(canvas, !isSoftware), isSoftware };
}

/** @param {HTMLCanvasElement} canvas @param {boolean} antialias */
function getWebGlContext(canvas, antialias) {
  const context = canvas.getContext("webgl2", { alpha: false, antialias });
  if (!context) throw new Error(translate("webgl_missing"));
  return context;
}
