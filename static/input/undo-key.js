// Makes Ctrl+Z undo one edit wherever the focus is. The browser's own undo would change a field but not the model.

/** Changes from the keyboard that are further apart than this are separate edits. */
const EDIT_PAUSE_MS = 1500;

/**
 * Before `undo` runs, `root` gets a "beforeundo" event, which a control cancels if it had typing to discard.
 * @param {HTMLElement} root
 * @param {() => void} undo
 * @param {AbortSignal} signal
 */
export function listenToUndoKey(root, undo, signal) {
  // A figure that has a document to itself also takes keys that are pressed while nothing has the focus.
  const scope = root.getRootNode() === document ? document : root;
  /** The field that is being typed in, and its text before that. @type {{field: any, text: string} | undefined} */
  let activeEdit;
  scope.addEventListener("beforeinput", (event) => {
    const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
    if (activeEdit?.field !== field) activeEdit = { field, text: field.value };
  }, { signal });
  scope.addEventListener("focusout", () => activeEdit = undefined, { signal });

  scope.addEventListener("keydown", (event) => {
    if (!isUndoKey(/** @type {KeyboardEvent} */ (event))) return;
    if (/** @type {Element} */ (event.target).closest(".code-editor")) return;
    // A dialog that edits the model, and has no text field, opts in with `data-undoable`.
    const path = event.composedPath();
    const isInDialog = path.some((target) => target instanceof HTMLDialogElement && !("undoable" in target.dataset));
    // A multi-line field applies each change, the browser's undo included, and that undo is finer than the model's.
    const hasNativeUndo = isInDialog || path[0] instanceof HTMLTextAreaElement;
    if (hasNativeUndo && activeEdit && activeEdit.field.value !== activeEdit.text) return;
    event.preventDefault();
    event.stopPropagation();
    activeEdit = undefined;
    if (!isInDialog && root.dispatchEvent(new Event("beforeundo", { cancelable: true }))) undo();
  }, { signal, capture: true });
}

/** On a layout with no Latin letters, the key's position decides. @param {KeyboardEvent} event */
function isUndoKey({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  const isZ = /^[\x20-\x7e]$/.test(key) ? key.toLowerCase() === "z" : code === "KeyZ";
  return isZ && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

/**
 * Group a control's changes into edits: one for each drag, and one for each burst of typing or of arrow keys.
 * @param {HTMLElement} element
 * @returns {(isContinuous: boolean) => number} Call it for each change, to get the id of that change's edit.
 */
export function trackAdjustments(element) {
  let id = 0, isPressed = false, deadline = 0;
  element.addEventListener("pointerdown", () => {
    isPressed = true;
    id++;
    const release = new AbortController();
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        isPressed = false;
        release.abort();
      }, { signal: release.signal, capture: true });
    }
  }, { capture: true });
  return (isContinuous) => {
    if (!isContinuous || !(isPressed || performance.now() < deadline)) id++;
    deadline = isContinuous ? performance.now() + EDIT_PAUSE_MS : 0;
    return id;
  };
}
