// The CodeMirror view, with one state for each file.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "npm:@codemirror/commands@6.11.2";
import { pythonLanguage } from "npm:@codemirror/lang-python@6.2.1";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "npm:@codemirror/language@6.13.2";
import { search, searchKeymap } from "npm:@codemirror/search@6.7.3";
import { EditorState, StateEffect, StateField } from "npm:@codemirror/state@6.7.6";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "npm:@codemirror/view@6.45.0";
import { tags } from "npm:@lezer/highlight@1.2.5";
import { translate } from "../../util/config.js";

/** @import { TransactionSpec } from "npm:@codemirror/state@6.7.6" */
/** @import { DecorationSet } from "npm:@codemirror/view@6.45.0" */
/** @import { Sources } from "../types.js" */

/** editor-panel.css has the colours, which are those of the page's listings. */
const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "token-keyword" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "token-name" },
  { tag: [tags.string, tags.escape], class: "token-string" },
  { tag: [tags.number, tags.meta], class: "token-number" },
  { tag: tags.comment, class: "token-comment" },
]);
const ERROR_LINE = Decoration.line({ class: "error-line" });
const ERROR_RANGE = Decoration.mark({ class: "error-range" });

/** @type {import("npm:@codemirror/state@6.7.6").StateEffectType<DecorationSet>} */
const setErrorMarks = StateEffect.define();
const errorMarks = StateField.define({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) =>
    effects.find((effect) => effect.is(setErrorMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class CodeView {
  /** The file that is shown. */ path = "";
  /** @type {Map<string, EditorState>} */ #states = new Map();
  /** @type {Map<string, StateEffect<unknown>>} */ #scrollPositions = new Map();
  #view;
  #onChange;

  /**
   * @param {HTMLElement} parent Must be in a shadow root, where CodeMirror's styles need no inline <style>.
   * @param {Sources} texts Every file's initial text.
   * @param {Record<string, string>} phrases Translations of CodeMirror's own text.
   * @param {(path: string) => void} onChange
   */
  constructor(parent, texts, phrases, onChange) {
    this.#onChange = onChange;
    // Tab is not bound, so it moves the focus. Mod-Enter runs the code.
    const keys = [...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap];
    const extensions = [
      [pythonLanguage, indentUnit.of("    "), indentOnInput(), syntaxHighlighting(HIGHLIGHT_STYLE), bracketMatching()],
      [lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), highlightSpecialChars(), errorMarks],
      [history(), search({ top: true }), keymap.of(keys), EditorState.phrases.of(phrases)],
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.path)),
    ];
    for (const [path, doc] of Object.entries(texts)) {
      const attributes = {
        "aria-label": translate("editor_code_label", { path }),
        "aria-describedby": "keys",
        tabindex: "0",
      };
      this.#states.set(
        path,
        EditorState.create({ doc, extensions: [extensions, EditorView.contentAttributes.of(attributes)] }),
      );
    }
    this.#view = new EditorView({ parent, root: /** @type {ShadowRoot} */ (parent.getRootNode()) });
    let previousHeight = 0;
    new ResizeObserver(() => {
      if (parent.clientHeight < previousHeight) this.#keepLineVisible(previousHeight);
      previousHeight = parent.clientHeight;
    }).observe(parent);
  }

  /** @param {string} path */
  showFile(path) {
    if (path === this.path) return;
    if (this.path) {
      this.#states.set(this.path, this.#view.state);
      this.#scrollPositions.set(this.path, this.#view.scrollSnapshot());
    }
    this.#view.setState(this.#getState(path));
    this.path = path;
    this.#view.dispatch({ effects: this.#scrollPositions.get(path) ?? EditorView.scrollIntoView(0, { y: "end" }) });
  }

  /** @param {string} path */
  getText(path) {
    return this.#getState(path).doc.toString();
  }

  /** Replace a file's text as one undoable change. @param {string} path @param {string} text */
  setText(path, text) {
    const oldText = this.getText(path), maxLength = Math.min(oldText.length, text.length);
    let from = 0, suffixLength = 0;
    while (from < maxLength && oldText[from] === text[from]) from++;
    while (from + suffixLength < maxLength && oldText.at(-1 - suffixLength) === text.at(-1 - suffixLength)) {
      suffixLength++;
    }
    const changes = { from, to: oldText.length - suffixLength, insert: text.slice(from, text.length - suffixLength) };
    this.#dispatch(path, { changes, annotations: isolateHistory.of("full") });
  }

  /** Show a file with the cursor at the start of a line's code. @param {string} path @param {number} lineNumber */
  moveToLine(path, lineNumber) {
    this.showFile(path);
    const { from, text } = this.#view.state.doc.line(lineNumber), anchor = from + text.search(/\S|$/);
    this.#view.dispatch({ selection: { anchor } });
    this.scrollToLine(path, lineNumber, "center");
  }

  /** @param {string} path @param {number} lineNumber @param {"center" | "nearest"} y */
  scrollToLine(path, lineNumber, y) {
    this.showFile(path);
    this.#view.dispatch({
      effects: EditorView.scrollIntoView(this.#view.state.doc.line(lineNumber).from, { y, yMargin: 40 }),
    });
  }

  /**
   * Mark a line, and underline its characters from `startColumn` up to `endColumn`, if those are given.
   * @param {string} path
   * @param {number} lineNumber
   * @param {number} [startColumn] From 1, in code points.
   * @param {number} [endColumn]
   */
  markError(path, lineNumber, startColumn, endColumn) {
    const line = this.#getState(path).doc.line(lineNumber), marks = [ERROR_LINE.range(line.from)];
    /** @param {number} column */
    const getOffset = (column) => line.from + [...line.text].slice(0, column - 1).join("").length;
    const from = getOffset(startColumn ?? Infinity), to = getOffset(endColumn ?? Infinity);
    if (from < to) marks.push(ERROR_RANGE.range(from, to));
    this.#dispatch(path, { effects: setErrorMarks.of(Decoration.set(marks, true)) });
  }

  clearErrors() {
    for (const path of this.#states.keys()) this.#dispatch(path, { effects: setErrorMarks.of(Decoration.none) });
  }

  focus() {
    this.#view.focus();
  }

  /**
   * Scroll the marked line, or else the cursor, back into view if the report or a keyboard has just covered it.
   * @param {number} previousHeight
   */
  #keepLineVisible(previousHeight) {
    const view = this.#view, mark = view.state.field(errorMarks).iter();
    const position = mark.value ? mark.from : view.state.selection.main.head;
    const offset = view.lineBlockAt(position).top - view.scrollDOM.scrollTop;
    if (offset < 0 || offset > previousHeight) return;
    view.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin: 20 }) });
  }

  /** @param {string} path */
  #getState(path) {
    return path === this.path ? this.#view.state : /** @type {EditorState} */ (this.#states.get(path));
  }

  /** @param {string} path @param {TransactionSpec} spec */
  #dispatch(path, spec) {
    if (path === this.path) return this.#view.dispatch(spec);
    const { state, docChanged } = this.#getState(path).update(spec);
    this.#states.set(path, state);
    if (!docChanged) return;
    this.#scrollPositions.delete(path);
    this.#onChange(path);
  }
}
