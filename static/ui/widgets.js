// Maps each kind of Panel widget to a setting's value, and adds the ARIA labels that Bokeh omits.

import { createElement, setText } from "../util/dom.js";
import { formatForEditing } from "../util/format.js";
import { translate } from "../util/config.js";

/** Laying out a text box takes about a second for each million characters, during which the page is frozen. */
const MAX_EDITABLE_CHARACTERS = 1_000_000;

/**
 * @typedef {object} Binding
 * @property {string} property The Bokeh property that changes when the reader acts.
 * @property {(propertyValue: any) => any} toSetting From that property to the setting.
 * @property {(value: any) => any} toProperty From the setting to that property.
 * @property {(value: any) => void} [updateAria] Expose the value to assistive technology.
 * @property {(mark?: [number, string] | null) => void} [setMark] Show a labelled tick at one value.
 * @property {(labels: string[]) => void} [setOptionLabels] Show the option labels that the model supplies.
 */

/** @param {any} value */
const identity = (value) => value;

/** @type {Record<string, (spec: any, view: any) => Binding>} */
export const BINDINGS = {
  slider({ label, unit, log, floor, low, high }, view) {
    const handle = view.shadow_el.querySelector("[role=slider]");
    const { start, end, step } = view.model;
    const tick = createElement("span", { className: "tick", hidden: true });
    view.shadow_el.querySelector(".noUi-target").prepend(tick);
    handle.ariaLabel = label;
    return {
      property: "value",
      toSetting(position) {
        if (log && position < start + step / 2) return floor;
        const value = log ? Number((10 ** position).toPrecision(2)) : Number(position.toFixed(10));
        return Math.max(low, Math.min(high, value));
      },
      toProperty(value) {
        const clamped = Math.max(low, Math.min(high, value));
        return !log ? clamped : value < low ? start : Math.log10(clamped);
      },
      updateAria: (value) => handle.ariaValueText = `${formatForEditing(value)} ${unit}`.trim(),
      setMark(mark) {
        if (!mark && tick.hidden) return;
        const fraction = mark ? ((log ? Math.log10(mark[0]) : mark[0]) - start) / (end - start) : NaN;
        tick.hidden = !(fraction >= 0 && fraction <= 1);
        tick.style.left = `${100 * fraction}%`;
        if (mark) setText(tick, mark[1]);
      },
    };
  },

  switch(_, view) {
    view.shadow_el.querySelector("input").role = "switch";
    view.shadow_el.querySelector("input").ariaLabel = view.model.label;
    return { property: "active", toSetting: identity, toProperty: identity };
  },

  menu({ label, labels, values }, view) {
    view.input_el.ariaLabel = label;
    return {
      property: "value",
      toSetting: (text) => values[labels.indexOf(text)],
      toProperty: (value) => labels[values.indexOf(value)],
      setOptionLabels: (texts) =>
        view.model.setv({ options: texts.map((text, i) => [labels[i], text]) }, { sync: false }),
    };
  },

  listed({ label }, view) {
    view.input_el.ariaLabel = label;
    return {
      property: "value",
      toSetting: Number,
      toProperty: String,
      setOptionLabels: (labels) =>
        view.model.setv({ options: labels.map((text, index) => [String(index + 1), text]) }, { sync: false }),
    };
  },

  row: (spec, view) => ({
    property: "active",
    toSetting: (index) => spec.values[index],
    toProperty: (value) => spec.values.indexOf(value),
    updateAria: bindButtonGroup(spec, view),
    setOptionLabels: (labels) => relabelButtons(view, labels),
  }),

  several: (spec, view) => ({
    property: "active",
    toSetting: (indices) =>
      spec.values.filter((/** @type {any} */ _, /** @type {number} */ index) => indices.includes(index)),
    toProperty: (selected) => selected.map((/** @type {any} */ value) => spec.values.indexOf(value)),
    updateAria: bindButtonGroup(spec, view),
    setOptionLabels: (labels) => relabelButtons(view, labels),
  }),

  text({ label }, view) {
    Object.assign(view.input_el, { ariaLabel: label, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    return { property: "value", toSetting: identity, toProperty: String };
  },

  paragraph(spec, view) {
    const textArea = view.input_el;
    textArea.dir = "auto";
    // Bokeh would wait until the reader leaves the field.
    textArea.addEventListener("input", () => view.model.value = textArea.value);
    return {
      ...BINDINGS.text(spec, view),
      toProperty(text) {
        textArea.readOnly = text.length > MAX_EDITABLE_CHARACTERS;
        textArea.placeholder = textArea.readOnly
          ? translate("text_too_long", { count: text.length.toLocaleString("en") })
          : "";
        return textArea.readOnly ? "" : text;
      },
    };
  },

  date(spec, view) {
    Object.assign(view.input_el, { type: "date", min: spec.bounds[0], max: spec.bounds[1] });
    return { ...BINDINGS.text(spec, view), toProperty: (day) => day ?? "" };
  },
};

/** Setting the model's labels would make Bokeh replace the buttons. @param {any} view @param {string[]} labels */
function relabelButtons(view, labels) {
  const group = view.shadow_el.querySelector(".bk-btn-group");
  group.style.flexWrap = "wrap";
  [...group.children].forEach((button, index) => {
    button.textContent = labels[index];
    Object.assign(button.style, { maxWidth: "100%", overflow: "hidden", textOverflow: "ellipsis" });
  });
}

/**
 * Label a group of toggle buttons, and return a function that sets `aria-pressed`.
 * @param {any} spec
 * @param {any} view
 */
function bindButtonGroup({ label, values, swatches }, view) {
  const group = view.shadow_el.querySelector(".bk-btn-group");
  Object.assign(group, { role: "group", ariaLabel: label });
  swatches.forEach((/** @type {string} */ colour, /** @type {number} */ index) => {
    group.children[index].style.setProperty("--swatch", colour);
  });
  return (/** @type {any} */ selected) =>
    [...group.children].forEach((button, index) =>
      button.ariaPressed = String([selected].flat().includes(values[index]))
    );
}
