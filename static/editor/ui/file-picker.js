// Chooses the file to edit: a row of buttons where there is space, and otherwise a menu.

import { createElement, queryRequired } from "../../util/dom.js";
import { translate } from "../../util/config.js";

/** @import { EditableFile } from "../types.js" */

/**
 * Return the file's name, with its directory if another of `paths` has that name.
 * @param {string} path
 * @param {string[]} paths
 */
export function getShortName(path, paths) {
  const parts = path.split("/"), name = parts[parts.length - 1];
  const isAmbiguous = name === "__init__.py" || paths.some((other) => other !== path && other.endsWith(`/${name}`));
  return parts.slice(isAmbiguous ? -2 : -1).join("/");
}

/**
 * @param {ParentNode} panel
 * @param {EditableFile[]} files
 * @param {(path: string) => void} onSelect
 * @returns {(currentPath: string, editedPaths: string[]) => void} Updates the picker.
 */
export function createFilePicker(panel, files, onSelect) {
  const paths = files.map(({ path }) => path), names = paths.map((path) => getShortName(path, paths));
  const buttons = files.map(({ path, summary }, index) =>
    createElement("button", {
      type: "button",
      textContent: names[index],
      title: `${path}\n${summary}`.trim(),
      onclick: () => onSelect(path),
    })
  );
  queryRequired(panel, ".tabs").append(...buttons);
  const menu = /** @type {HTMLSelectElement} */ (queryRequired(panel, "select"));
  menu.append(...paths.map((path, index) => new Option(names[index], path)));
  menu.onchange = () => onSelect(menu.value);

  return function updatePicker(currentPath, editedPaths) {
    menu.value = currentPath;
    for (const [index, path] of paths.entries()) {
      const name = names[index], isEdited = editedPaths.includes(path);
      buttons[index].ariaPressed = String(path === currentPath);
      buttons[index].toggleAttribute("data-edited", isEdited);
      buttons[index].ariaLabel = menu.options[index].text = isEdited ? translate("editor_file_edited", { name }) : name;
    }
  };
}
