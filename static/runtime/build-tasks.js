// The build jobs that need Pyodide. Deno runs this script. A job and its result are each one line of JSON.

import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { readArchive } from "./archive.js";
import { decompress, initializeDecoder } from "./decompression.js";
import { linkKernels } from "./kernels.js";
import { compileLibraries, startPython } from "./python.js";

const SIGINT = 2;

const lines = createInterface({ input: stdin })[Symbol.asyncIterator]();
/** Parse the next line of stdin, or exit if the parent process has closed it. */
const readMessage = async () => JSON.parse((await lines.next()).value ?? Deno.exit());
// Discard a model's output, which the parent process would parse as the result.
console.log = console.warn = () => {};
const silentStreams = { stdin: () => null, stdout: () => {}, stderr: () => {} };

await initializeDecoder();
const job = await readMessage();
const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`).href);
const { default: createModule } = await import(pathToFileURL(`${job.pyodide}/pyodide.asm.mjs`).href);

/** @param {string} path */
const loadArchive = (path) => readArchive(decompress(Deno.readFileSync(path)));

/** @param {import("./archive.js").Archive} core */
async function createConfig(core) {
  return {
    loadPyodide,
    createModule,
    options: { indexURL: job.pyodide, stdLibURL: job.empty, ...silentStreams },
    core,
    libraries: await compileLibraries(core),
    fetchSync: (/** @type {{name: string}} */ { name }) => Deno.readFileSync(job.chunks[name]),
  };
}

/** Start Python from the job's memory snapshot. @param {import("./archive.js").Archive} core */
async function restorePython(core) {
  return startPython(await createConfig(core), Deno.readFileSync(job.memory));
}

/**
 * Call the function `name` of app/runtime/pyodide_tasks.py.
 * @param {any} pyodide
 * @param {string} name
 * @param {object} parameters
 */
function callPythonTask(pyodide, name, parameters = job) {
  const globals = pyodide.toPy({ __name__: "pyodide_tasks" });
  pyodide.runPython(Deno.readTextFileSync(job.tasks), { globals, filename: "pyodide_tasks.py" });
  return JSON.parse(globals.get(name)(JSON.stringify(parameters)));
}

/**
 * Create an interrupt buffer that reads as SIGINT once, after `timeoutMs`. A second signal would interrupt the handler
 * that reports the first.
 * @param {number} timeoutMs
 */
function createInterruptBuffer(timeoutMs) {
  let deadline = performance.now() + timeoutMs;
  const readSignal = () => {
    if (performance.now() < deadline) return 0;
    deadline = Infinity;
    return SIGINT;
  };
  return new Proxy([], { get: readSignal });
}

/** @type {Record<string, () => Promise<unknown>>} */
const jobs = {
  /** Compile an archive of source files to bytecode. */
  async compile() {
    const pyodide = await loadPyodide({
      indexURL: job.pyodide,
      ...silentStreams,
      // No library's source is shipped, so a traceback has no use for column numbers.
      env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1", SOURCE_DATE_EPOCH: "1000000000" },
    });
    pyodide.FS.writeFile("/tools.zip", Deno.readFileSync(job.tools));
    pyodide.FS.writeFile("/library.zip", Deno.readFileSync(job.source));
    callPythonTask(pyodide, "compile_library");
    Deno.writeFileSync(job.target, pyodide.FS.readFile("/library.zip"));
  },

  /** List the files that Python reads at start-up and to format a traceback, which must work offline. */
  async trace_startup() {
    const { pyodide, fileSystem } = await startPython(await createConfig(loadArchive(job.core)));
    pyodide.runPython("import traceback; traceback.format_exception(OSError())");
    return [...fileSystem.readPaths];
  },

  /**
   * Save a memory snapshot, so that dry runs skip Python's start-up. NumPy's shared libraries remain valid because they
   * are loaded before Python, and so at the same addresses every time.
   */
  async snapshot() {
    const { captureSnapshot } = await startPython(await createConfig(loadArchive(job.core)));
    Deno.writeFileSync(job.memory, captureSnapshot());
  },

  /** Import each of the job's modules, and return the errors by module. */
  async check_imports() {
    const { pyodide, fileSystem } = await restorePython(loadArchive(job.core));
    fileSystem.mountArchive({ files: new Map(), chunks: job.catalogue });
    pyodide.runPython("__import__('sys').path_importer_cache.clear()");
    /** @type {Record<string, string>} */
    const errors = {};
    for (const module of job.modules) {
      try {
        const error = callPythonTask(pyodide, "check_import", { module });
        if (error) errors[module] = error;
      } catch (error) {
        // The interpreter is unusable after a fatal error.
        return { ...errors, [module]: `Python crashed: ${error}` };
      }
    }
    return errors;
  },

  /**
   * Compile a model, run its first steps as the worker will, and list the files read. The model arrives in a second
   * message, so that start-up and the player's compilation overlap with the parent's work.
   */
  async run_dry_run() {
    const core = loadArchive(job.core), { pyodide, fileSystem } = await restorePython(core);
    const precompiledCode = job.code, bytecode = callPythonTask(pyodide, "compile_model");
    Object.assign(job, await readMessage());
    for (const name in precompiledCode) if (job.code[name] === precompiledCode[name]) delete job.code[name];
    const archive = loadArchive(job.archive);
    fileSystem.mountArchive(archive);
    const modelBytecode = callPythonTask(pyodide, "compile_model");
    if (modelBytecode.failure) return modelBytecode;
    Object.assign(bytecode, modelBytecode);
    linkKernels(pyodide, archive);
    pyodide.setInterruptBuffer(createInterruptBuffer(job.timeoutMs));
    const dryRunResult = callPythonTask(pyodide, "run_dry_run");
    return { bytecode, ...dryRunResult, read: [...fileSystem.readPaths].filter((path) => !core.files.has(path)) };
  },
};

const result = await jobs[job.name]().then(
  (value) => ({ value: value ?? null }),
  (error) => ({ error: `The browser's Python failed in the job ${job.name}.\n${error?.stack ?? error}` }),
);
stdout.write(`${JSON.stringify(result)}\n`, () => Deno.exit());
