// Runs a script that arrived as bytes.

/** @param {ArrayBuffer} bytes */
export const importScript = (bytes) => import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));
