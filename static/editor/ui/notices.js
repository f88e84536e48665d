// Translates the notices of sims/editing/notices.py.

import { translate } from "../../util/config.js";

/** @import { Notice } from "../types.js" */

/** A notice with no key is the player's own, and is already translated. @param {Notice} notice */
export function translateNotice({ key, values, text }) {
  values = Object(values);
  const translations = new Map(Object.entries({
    edit_dashboard: translate("edit_dashboard", values),
    edit_fixed_file: translate("edit_fixed_file", values),
    edit_not_drawn: translate("edit_not_drawn", values),
    edit_not_returned: translate("edit_not_returned", values),
    edit_missing_module: translate("edit_missing_module", values),
    edit_drawing_module: translate("edit_drawing_module", values),
    edit_missing_model: translate("edit_missing_model", values),
    edit_default_hidden: translate("edit_default_hidden", values),
    edit_value_clamped: translate("edit_value_clamped", values),
    edit_options_dropped: translate("edit_options_dropped", values),
  }));
  return translations.get(key ?? "") ?? String(text);
}
