// Keeps the drawing that a reader had before edited code could change it, since that code may save it wrongly.

import { translate } from "../util/config.js";

/** @import { Figure } from "../figure/figure.js" */
/** @import { Runner } from "./runner.js" */
/** @import { SavedWork } from "../client/work/database.js" */
/** @import { WorkStore } from "../client/work/store.js" */

/**
 * Return the JSON of `Snapshot.work`, as sims/runtime/snapshots.py stores it. It is "null" if there is no drawing.
 * @param {string | undefined} root
 * @param {Map<string, string>} parts
 */
function getDrawingJson(root, parts) {
  try {
    return parts.get(JSON.parse(parts.get(root ?? "") ?? "").work.$part) ?? "null";
  } catch {
    return "null";
  }
}

/** @param {Figure} figure @param {WorkStore} store @param {Runner} runner */
export function bindWorkBackup(figure, store, runner) {
  /** Set while edited code runs. @type {SavedWork | undefined} */
  let backup;

  /**
   * Whether `root` replaces a drawing in `work`. Start over begins another visit, and deletes that drawing on purpose.
   * @param {SavedWork} work
   * @param {string | undefined} root
   * @param {Map<string, string>} parts
   */
  function replacesDrawing({ record, parts: workParts }, root, parts) {
    const drawingJson = getDrawingJson(record.root, workParts);
    return record.visitId === store.current.record.visitId &&
      !["null", getDrawingJson(root, parts)].includes(drawingJson);
  }

  /** @param {SavedWork} work */
  function restoreWork({ record, parts }) {
    store.replace({ record: { ...record, id: store.current.record.id }, parts });
    figure.reopen(new URLSearchParams(record.search), store.playerOptions).catch(() => {});
  }

  runner.on("work", ({ root, parts }) => {
    // The earlier history entry keeps the drawing through a reload. A frame must not add to its host's history.
    const canPushEntry = parent === window && backup?.record.id === store.current.record.id;
    if (backup && canPushEntry && replacesDrawing(backup, root, new Map(Object.entries(parts)))) {
      store.pushEntry(new URL(location.href));
    }
  });
  runner.on("switch", (version) => {
    const work = backup, { record, parts } = store.current;
    backup = version ? backup ?? store.current : undefined;
    if (version || !work || !replacesDrawing(work, record.root, parts)) return;
    figure.status.offerAction(
      translate("editor_work_changed"),
      translate("editor_restore_work"),
      () => restoreWork(work),
    );
  });
}
