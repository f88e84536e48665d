// Under Panel, the video recorder is a bundle of its own, which is fetched on first use.

export { setConfig } from "../util/config.js";
export * from "../ui/export/video-recorder.js";
