// The browser features that a figure needs. tests/static/page/test_compatibility.py checks them against MDN's data.

export const MINIMUM_BROWSERS = { chrome: 123, firefox: 125, safari: 17.5 };

/** The smallest module that returns a SIMD vector. */
const SIMD_WASM = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** Each feature's test, by the name that a message gives it. The last three set the minimum versions. */
const FEATURE_TESTS = {
  "WebAssembly": () => self.WebAssembly,
  "WebAssembly SIMD": () => WebAssembly.validate(new Uint8Array(SIMD_WASM)),
  "web workers": () => self.Worker,
  "Promise.withResolvers": () => Promise.withResolvers,
  "CSS light-dark()": () => CSS.supports("color", "light-dark(red, red)"),
  "popovers": () => "popover" in HTMLElement.prototype,
};

/** Return the name of the first feature that this browser lacks. */
export function findMissingFeature() {
  return Object.entries(FEATURE_TESTS).find(([, isSupported]) => !isSupported())?.[0];
}

/** Whether a Content-Security-Policy requires Trusted Types, which Bokeh does not support. */
export function requiresTrustedTypes() {
  try {
    document.createElement("template").innerHTML = " ";
    return false;
  } catch {
    return true;
  }
}
