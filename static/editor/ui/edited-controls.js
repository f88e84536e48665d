// Adds, replaces and hides a figure's controls to match the settings that edited code declares.

import { createElement, queryRequired } from "../../util/dom.js";
import { createRefusalDisplay } from "../../ui/validation-message.js";
import { formatForEditing } from "../../util/format.js";
import { handleRefusal } from "../../client/session.js";
import { trackAdjustments } from "../../input/undo-key.js";
import { WIDGET_FACTORIES } from "./native-widgets.js";
import { translate } from "../../util/config.js";

/** @import { ControlDescription, ModelDescription } from "../types.js" */
/** @import { FigureHandle } from "../../ui/types.js" */

/**
 * Show the controls of an edited model until `signal` aborts.
 * @param {FigureHandle} figure
 * @param {ModelDescription} description
 * @param {AbortSignal} signal
 */
export function showEditedControls(figure, { controls, added, changed, removed }, signal) {
  const elements = /** @type {NodeListOf<HTMLElement>} */ (figure.root.querySelectorAll("[data-control]:not(.button)"));
  const originals = new Map([...elements].map((element) => [element.dataset.control, element]));
  for (const name of [...changed, ...removed]) {
    const element = originals.get(name);
    if (!element) continue;
    element.dataset.replaced = name;
    delete element.dataset.control;
    signal.addEventListener("abort", () => {
      element.dataset.control = name;
      delete element.dataset.replaced;
    });
  }
  for (const control of controls.filter(({ name }) => added.includes(name) || changed.includes(name))) {
    const original = originals.get(control.name);
    const spec = figure.spec.controls.find((/** @type {any} */ { name }) => name === control.name);
    // Colours are CSS, so they come from the site and never from the sandbox.
    const swatches = control.details.values?.map((/** @type {any} */ value, /** @type {number} */ index) =>
      spec?.swatches?.[spec.values?.includes(value) ? spec.values.indexOf(value) : index]
    );
    const element = createControl(
      figure,
      { ...control, details: { ...control.details, swatches } },
      spec?.pauses,
      signal,
    );
    if (original?.dataset.when) element.dataset.when = original.dataset.when;
    if (original) original.after(element);
    else queryRequired(figure.root, ".side > .controls").prepend(element);
    signal.addEventListener("abort", () => element.remove());
  }
}

/**
 * Return a control with the markup of app/templates/shell.html, bound to its setting.
 * @param {FigureHandle} figure
 * @param {ControlDescription} control
 * @param {boolean} pauses Whether the setting advances with the run, which must pause for the reader to edit it.
 * @param {AbortSignal} signal
 */
function createControl(figure, control, pauses, signal) {
  const { name, kind, label, unit, help, details } = control, { session } = figure;
  const createWidget = WIDGET_FACTORIES.get(kind);
  if (!createWidget) throw new Error(translate("editor_invalid_reply"));
  const element = createElement("div", { className: `control edited-control ${kind}`, title: help });
  element.dataset.control = name;
  const widget = createWidget(control, requestValue), caption = createElement("div", { className: "caption" });
  const numberInput = Object.assign(document.createElement("input"), {
    ariaLabel: translate("typed_value", { label }),
    autocomplete: "off",
    spellcheck: false,
  });
  numberInput.onchange = () => requestValue(numberInput.value.replace("−", "-"));
  caption.append(createElement("span", { textContent: label }));
  if (kind === "slider") caption.append(numberInput);
  if (unit) caption.append(createElement("span", { className: "unit", textContent: unit }));
  if (kind !== "switch") element.append(caption);
  element.append(widget.element, createElement("p", { className: "refusal", role: "alert" }));

  const showRefusal = createRefusalDisplay(element), getAdjustmentId = trackAdjustments(element);
  let pendingCount = 0;
  /** @type {string | undefined} */
  let displayedJson;

  function updateWidget() {
    const value = session.settings[name], json = JSON.stringify(value);
    if (pendingCount || json === displayedJson) return;
    displayedJson = json;
    widget.showValue(value);
    if (kind === "slider") numberInput.value = formatForEditing(Number(value));
  }

  function updateOptions() {
    const labels = session.optionLabels[name];
    if (!labels || (details.values && labels.length !== details.values.length)) return;
    element.toggleAttribute("data-has-options", labels.length > 0);
    widget.setOptionLabels?.(labels);
    widget.showValue(session.settings[name]);
  }

  /** @param {any} value @param {boolean} [isContinuous] Whether it may continue a drag or a burst of typing. */
  async function requestValue(value, isContinuous = false) {
    const isTextual = kind === "text" || kind === "paragraph";
    let refusal = "";
    if (typeof value === "number") numberInput.value = formatForEditing(value);
    pendingCount++;
    const adjustment = [`${name} ${getAdjustmentId(isContinuous)}`, { [name]: value }];
    await session.call("adjust", adjustment, { merge: name }).catch(handleRefusal((message) => refusal = message));
    pendingCount--;
    // Refused text stays for the reader to correct. Any other widget reverts.
    if (!refusal || !isTextual) displayedJson = undefined;
    updateWidget();
    showRefusal(refusal, isTextual);
  }

  if (pauses) element.addEventListener("focusin", () => figure.clock.playing && figure.setPlaying(false));
  session.addEventListener("settings", updateWidget, { signal });
  session.addEventListener("options", updateOptions, { signal });
  return element;
}
