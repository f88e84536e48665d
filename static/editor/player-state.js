// A player reports only changes. This accumulates them, so that the page can switch from one player to another.

/** @import { Frame } from "../util/types.js" */
/** @import { Session } from "../client/session.js" */

export class PlayerState {
  /** @type {Frame} */ frame = {};
  /** The fields of the last reply that had settings. @type {Record<string, any>} */ settingsFields = {};
  /** @type {Record<string, string[]>} */ optionLabels = {};

  /** Return the state of the player whose replies `session` has applied. @param {Session} session */
  static fromSession({ frame, settings, query, tooLong, privateNames, linkNote, optionLabels }) {
    const settingsFields = { settings, query, too_long: tooLong, private: privateNames, link_note: linkNote };
    return Object.assign(new PlayerState(), { frame: { ...frame }, settingsFields, optionLabels });
  }

  /** @param {any} reply */
  applyReply(reply) {
    for (const [name, columns] of Object.entries(reply.frame)) {
      const layer = Object.entries({ ...this.frame[name], ...columns });
      this.frame[name] = Object.fromEntries(layer.filter(([, values]) => values !== null));
    }
    const { settings, query, too_long, private: privateNames, link_note } = reply;
    if (settings) this.settingsFields = { settings, query, too_long, private: privateNames, link_note };
    this.optionLabels = reply.option_labels ?? this.optionLabels;
  }

  /**
   * Return `reply` with the whole state, and with null for each column of `displayedFrame` that this player lacks.
   * @param {any} reply Must have been applied.
   * @param {Frame} displayedFrame
   */
  completeReply(reply, displayedFrame) {
    const layers = Object.keys({ ...displayedFrame, ...this.frame }).map((name) => {
      const removals = Object.keys(displayedFrame[name] ?? {}).map((column) => [column, null]);
      return [name, { ...Object.fromEntries(removals), ...this.frame[name] }];
    });
    return { ...reply, ...this.settingsFields, option_labels: this.optionLabels, frame: Object.fromEntries(layers) };
  }
}
