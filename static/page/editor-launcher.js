// Loads the editor when a reader first presses a button that has `data-edit`.

import { diagnoseImport } from "../runtime/resources.js";

/**
 * @param {import("../figure/figure.js").Figure} figure
 * @param {import("../client/work/store.js").WorkStore} store
 * @param {any} downloads The page's `boot.editor`.
 */
export function bindEditorButtons(figure, store, downloads) {
  const embedButton = document.querySelector("template.edit-code");
  if (embedButton instanceof HTMLTemplateElement && /[?&]edit-code(=(1|true|yes|on)?)?(&|$)/i.test(location.search)) {
    figure.root.querySelector(".notices")?.before(embedButton.content);
  }
  /** @type {Promise<import("../editor/ui/panel.js").EditorPanel> | undefined} */
  let editor;
  document.addEventListener("click", async ({ target }) => {
    const button = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-edit]"));
    if (!button) return;
    button.ariaBusy = "true";
    try {
      editor ??= diagnoseImport("editor", import("../editor/editor.js"))
        .then(({ createEditor }) => createEditor(figure, store, downloads));
      (await editor).open(button);
    } catch (error) {
      editor = undefined;
      figure.status.showNotice(/** @type {Error} */ (error).message).scrollIntoView({ block: "center" });
    }
    button.ariaBusy = null;
  });
}
