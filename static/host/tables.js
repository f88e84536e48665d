// Under Panel, all the scripts that read files are one bundle, which is fetched on first use.

export { setConfig } from "../util/config.js";
export * from "../ui/tables/tables.js";
