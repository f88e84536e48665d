// Binds each widget to its setting, and each button to its command.

import { bindFileImport } from "./file-import.js";
import { downloadBlob } from "./download.js";
import { formatForEditing } from "../util/format.js";
import { createRefusalDisplay } from "./validation-message.js";
import { handleRefusal } from "../client/session.js";
import { queryRequired } from "../util/dom.js";
import { throttle } from "../util/throttle.js";
import { trackAdjustments } from "../input/undo-key.js";
import { matchesCondition } from "../util/conditions.js";
import { BINDINGS } from "./widgets.js";

/** @import { Session } from "../client/session.js" */

/** During a drag on the stage, a widget changes no more often than the readouts, since each change costs a layout. */
const DRAG_REFRESH_MS = 100;

/**
 * @param {HTMLElement} element The control's caption, widget and validation message.
 * @param {any} spec
 * @param {any} view The widget's Bokeh view.
 * @param {import("./types.js").FigureHandle} figure
 */
export function bindSetting(element, spec, view, figure) {
  const { name, kind } = spec, { session } = figure;
  /** Whether the value is advancing with the run, which must pause for the reader to edit it. */
  const isAdvancing = () => spec.pauses && figure.clock.playing;
  const { property, toSetting, toProperty, updateAria, setMark, setOptionLabels } = BINDINGS[kind](spec, view);
  const showRefusal = createRefusalDisplay(element);
  const numberInput = element.querySelector("input");
  const isTextual = kind === "text" || kind === "paragraph";
  const getAdjustmentId = trackAdjustments(element);
  /** The field whose text applies only on Enter, if there is one. @type {HTMLInputElement | undefined} */
  const deferredInput = numberInput ?? (kind === "text" ? view.input_el : undefined);
  let pendingCount = 0;
  let isUpdatingWidget = false;
  let isTyping = false;
  /** @type {string | undefined} */
  let displayedJson;

  function updateWidget() {
    // Edited code has changed or removed the setting.
    if (element.dataset.replaced) return;
    const value = session.settings[name];
    // A value that changes by itself, such as a running date, must not overwrite what is being typed.
    if (pendingCount || (isTyping && !isAdvancing()) || displayedJson === JSON.stringify(value)) return;
    displayedJson = JSON.stringify(value);
    isUpdatingWidget = true;
    view.model[property] = toProperty(value);
    isUpdatingWidget = false;
    updateAria?.(value);
    if (numberInput) numberInput.value = formatForEditing(value);
    showRefusal("");
  }

  /** @param {any} value @param {boolean} isContinuous Whether it may continue a drag or a burst of typing. */
  async function requestValue(value, isContinuous) {
    let refused = "", /** @type {number | undefined} */ errorPosition;
    if (isAdvancing()) figure.setPlaying(false);
    isTyping = kind === "date" && !!view.shadow_el.activeElement;
    pendingCount++;
    const adjustment = [`${name} ${getAdjustmentId(isContinuous)}`, { [name]: value }];
    await session.call("adjust", adjustment, { merge: name }).catch(handleRefusal((message, position) => {
      refused = message;
      errorPosition = position;
    }));
    pendingCount--;
    // Refused text stays for the reader to correct. Any other widget reverts.
    if (!refused || !isTextual) displayedJson = undefined;
    updateWidget();
    showRefusal(refused, isTextual);
    if (isTextual && errorPosition !== undefined) view.input_el.setSelectionRange(errorPosition, errorPosition + 1);
  }

  view.model.properties[property].change.connect(() => {
    // A date field reports each digit of a year as it is typed.
    if (isUpdatingWidget || (kind === "date" && !/^[1-9]/.test(view.model.value))) return;
    const value = toSetting(view.model[property]);
    if (numberInput) numberInput.value = formatForEditing(value);
    requestValue(value, ["slider", "paragraph", "date"].includes(kind));
  });
  numberInput?.addEventListener("change", () => requestValue(numberInput.value.replace("−", "-"), false));
  element.addEventListener("beforeinput", () => isTyping = true);
  element.addEventListener("focusin", async (event) => {
    // The field tracks the value until the steps in flight have returned.
    if (isAdvancing()) await figure.setPlaying(false);
    isTyping = element.matches(":focus-within") && (kind === "date" || event.target === numberInput);
  });
  element.addEventListener("focusout", () => {
    isTyping = false;
    // An incomplete date was never sent, so the field must return to the value in use.
    if (kind === "date") displayedJson = undefined;
    setTimeout(updateWidget);
  });
  element.closest(".livefig")?.addEventListener("beforeundo", (event) => {
    const value = session.settings[name], text = numberInput ? formatForEditing(value) : toProperty(value);
    isTyping = false;
    if (!deferredInput || pendingCount || deferredInput.value === text || !element.matches(":focus-within")) return;
    // Text that is not yet applied, or was refused, is the latest edit.
    event.preventDefault();
    displayedJson = undefined;
    updateWidget();
    deferredInput.value = text;
  });
  if (setMark) session.on("frame", () => setMark(session.readouts[`${name}_mark`]));
  if (setOptionLabels) {
    let appliedJson = "";
    const updateOptions = () => {
      const labels = session.optionLabels[name] ?? [], json = JSON.stringify(labels);
      // A Selector's options are fixed, so it needs exactly one label for each.
      if (element.dataset.replaced || json === appliedJson || (spec.values && labels.length !== spec.values.length)) {
        return;
      }
      appliedJson = json;
      element.toggleAttribute("data-has-options", labels.length > 0);
      setOptionLabels(labels);
    };
    session.on("options", updateOptions);
    updateOptions();
  }
  const stage = queryRequired(figure.root, "[data-stage]"), updateThrottled = throttle(DRAG_REFRESH_MS, updateWidget);
  session.on("settings", () => {
    if (!stage.hasAttribute("data-pressed")) updateWidget();
    else if (displayedJson !== JSON.stringify(session.settings[name])) updateThrottled();
  });
  updateWidget();
}

/**
 * Bind a button to its command, and return the handler for its keyboard shortcut.
 * @param {HTMLElement} element
 * @param {{name: string, label: string, upload: boolean, table: boolean, file: string | null}} spec
 * @param {Session} session
 * @param {import("./file-import.js").TablesImporter} importTables
 * @param {AbortSignal} signal
 */
export function bindCommand(element, spec, session, importTables, signal) {
  const { name, upload, file } = spec;
  const showRefusal = createRefusalDisplay(element);
  const root = /** @type {HTMLElement} */ (element.closest(".livefig"));
  // Any later input may make a refusal obsolete. Clearing it shifts the layout, so wait for a press to end.
  for (const type of ["click", "keydown"]) {
    root.addEventListener(type, () => showRefusal(""), { capture: true, signal });
  }
  function runCommand() {
    showRefusal("");
    session.call("command", [name])
      .then(({ value }) => file && downloadBlob(root, new Blob([value], { type: "text/plain" }), file))
      .catch(handleRefusal((message) => showRefusal(message)));
  }
  const activate = upload ? bindFileImport(root, spec, session, importTables, signal) : runCommand;
  element.querySelector("[data-slot]")?.addEventListener("click", activate);
  // A button that does not apply at these settings has no shortcut either.
  return () => void (element.hidden || activate());
}

/**
 * Hide each element whose `data-when` condition does not match `settings`.
 * @param {HTMLElement} root
 * @param {Record<string, any>} settings
 */
export function updateConditionalVisibility(root, settings) {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-when]"))) {
    element.toggleAttribute("hidden", !matchesCondition(JSON.parse(element.dataset.when ?? ""), settings));
  }
}

/**
 * Apply `controls=`: show only the listed controls, or none.
 * @param {HTMLElement} root
 * @param {string} list
 * @returns {string[]} The names that no control has.
 */
export function filterControls(root, list) {
  const names = list.toLowerCase().split(",").map((name) => name.trim()).filter(Boolean);
  const controls = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-control]"))];
  const controlsByName = new Map(controls.map((control) => [control.dataset.control?.toLowerCase(), control]));
  const selected = names.flatMap((name) => controlsByName.get(name) ?? []);
  const unknownNames = names.filter((name) => name !== "none" && !controlsByName.has(name));
  if (!selected.length && !names.includes("none")) return unknownNames;
  root.dataset.controls = selected.length ? "some" : "none";
  root.querySelector(".more .controls")?.append(...controls);
  root.querySelector(".side > .controls")?.append(...selected);
  return unknownNames;
}
