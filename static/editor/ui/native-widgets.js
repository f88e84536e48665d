// HTML widgets for settings that edited code declares. A site's BokehJS has only the widgets that its figures use.

import { createElement } from "../../util/dom.js";
import { formatForEditing } from "../../util/format.js";

/** @import { ControlDescription } from "../types.js" */

/**
 * @typedef {object} Widget
 * @property {HTMLElement} element
 * @property {(value: any) => void} showValue
 * @property {(labels: string[]) => void} [setOptionLabels] Show the option labels that the model supplies.
 */
/** @typedef {(value: any, isContinuous?: boolean) => void} InputListener */
/** @typedef {(control: ControlDescription, onInput: InputListener) => Widget} WidgetFactory */

/** @type {WidgetFactory} */
function createSlider({ label, unit, details: { log, floor, low, high }, widget: { start, end, step } }, onInput) {
  const element = Object.assign(document.createElement("input"), {
    type: "range",
    min: start,
    max: end,
    step,
    ariaLabel: label,
  });
  const updateTrack = () =>
    element.style.setProperty("--done", String((element.valueAsNumber - start) / (end - start)));
  element.oninput = () => {
    const position = element.valueAsNumber;
    const value = log ? Number((10 ** position).toPrecision(2)) : Number(position.toFixed(10));
    updateTrack();
    onInput(log && position < start + step / 2 ? floor : Math.max(low, Math.min(high, value)), true);
  };
  return {
    element,
    showValue(value) {
      element.value = String(!log ? value : value < low ? start : Math.log10(value));
      element.ariaValueText = `${formatForEditing(Number(value))} ${unit}`.trim();
      updateTrack();
    },
  };
}

/** @type {WidgetFactory} */
function createSwitch({ label }, onInput) {
  const input = Object.assign(document.createElement("input"), { type: "checkbox", role: "switch" });
  input.onchange = () => onInput(input.checked);
  const element = createElement("label", { textContent: label });
  element.append(input);
  return { element, showValue: (value) => input.checked = Boolean(value) };
}

/** A Listed setting has no `values`, and counts its options from 1. @type {WidgetFactory} */
function createMenu({ label, details: { values }, widget: { options = [] } }, onInput) {
  const element = Object.assign(document.createElement("select"), { ariaLabel: label });
  element.onchange = () => onInput(values ? values[element.selectedIndex] : element.selectedIndex + 1);
  /** @param {string[]} labels */
  const setOptionLabels = (labels) => element.replaceChildren(...labels.map((text) => new Option(text)));
  setOptionLabels(options);
  return {
    element,
    setOptionLabels,
    showValue: (value) => element.selectedIndex = values?.indexOf(value) ?? value - 1,
  };
}

/** @type {WidgetFactory} */
function createButtonGroup({ kind, label, details, widget }, onInput) {
  const values = /** @type {any[]} */ (details.values),
    element = createElement("div", { role: "group", ariaLabel: label });
  const buttons = values.map((value, index) => {
    const button = createElement("button", { type: "button", textContent: widget.options[index] });
    if (details.swatches?.[index]) button.style.setProperty("--swatch", details.swatches[index]);
    button.onclick = () => {
      if (kind === "row") return onInput(value);
      button.ariaPressed = String(button.ariaPressed !== "true");
      onInput(values.filter((_, i) => buttons[i].ariaPressed === "true"));
    };
    return button;
  });
  element.append(...buttons);
  return {
    element,
    showValue: (value) =>
      buttons.forEach((button, i) => button.ariaPressed = String([value].flat().includes(values[i]))),
    setOptionLabels: (labels) => buttons.forEach((button, i) => button.textContent = labels[i]),
  };
}

/** @type {WidgetFactory} */
function createTextField({ kind, label, details, widget }, onInput) {
  const properties = { ariaLabel: label, spellcheck: false, autocapitalize: "off" };
  const element = kind === "paragraph"
    ? Object.assign(document.createElement("textarea"), { ...properties, rows: widget.rows, dir: "auto" })
    : Object.assign(document.createElement("input"), { ...properties, autocomplete: "off" });
  if (kind === "date") Object.assign(element, { type: "date", min: details.bounds[0], max: details.bounds[1] });
  element.addEventListener(kind === "paragraph" ? "input" : "change", () => {
    // A date field reports each digit of a year as it is typed.
    if (kind !== "date" || /^[1-9]/.test(element.value)) onInput(element.value, kind !== "text");
  });
  return { element, showValue: (value) => element.value = String(value ?? "") };
}

/** By a control's `kind`. @type {Map<string, WidgetFactory>} */
export const WIDGET_FACTORIES = new Map(Object.entries({
  slider: createSlider,
  switch: createSwitch,
  menu: createMenu,
  listed: createMenu,
  row: createButtonGroup,
  several: createButtonGroup,
  text: createTextField,
  paragraph: createTextField,
  date: createTextField,
}));
