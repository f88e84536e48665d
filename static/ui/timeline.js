// The scrubber and the step-back button of a figure that has a timeline.

import { queryRequired, setText } from "../util/dom.js";
import { handleRefusal } from "../client/session.js";
import { throttle } from "../util/throttle.js";
import { translate } from "../util/config.js";

/** @import { FigureHandle } from "./types.js" */
/** @import { Session } from "../client/session.js" */

/** How long a link may spend on reaching a step that has to be computed. */
const CATCH_UP_TIMEOUT_MS = 10_000;
const CATCH_UP_BATCH_SIZE = 64;
/** While playing, the counter changes no more often than the readouts, since new text costs a layout. */
const COUNTER_REFRESH_MS = 100;

/**
 * Apply a link's `step`. A timeline that reaches only as far as the run has gone is stepped the rest of the way.
 * @param {Session} session
 * @param {string} text
 * @returns {Promise<string>} A notice, if the step was not reached.
 */
export async function runToStep(session, text) {
  if (session.readouts.last_step === undefined) return translate("step_without_timeline");
  if (!text) return translate("missing_step");
  if (!/^\s*\d{1,15}\s*$/.test(text)) return translate("invalid_step", { value: text.slice(0, 40) });
  const step = Number(text), deadline = performance.now() + CATCH_UP_TIMEOUT_MS;
  await session.call("seek", step);
  while (session.rate && session.readouts.steps < step) {
    const { steps } = session.readouts;
    if (performance.now() > deadline) return translate("step_timeout", { step, reached: steps });
    await session.step(Math.min(step - steps, CATCH_UP_BATCH_SIZE));
    if (session.readouts.steps <= steps) break;
  }
  return "";
}

/**
 * @param {FigureHandle} figure
 * @returns {Record<string, () => void>} Keyboard shortcuts for the stage.
 */
export function bindTimeline(figure) {
  const { root, session, status } = figure;
  const scrubber = /** @type {HTMLInputElement | null} */ (root.querySelector(".timeline input"));
  if (!scrubber) return {};
  const counter = queryRequired(root, ".timeline span");
  const backButton = queryRequired(root, "[data-action=back]");
  const forwardButton = queryRequired(root, "[data-action=step]");
  let pendingCount = 0, counterText = "";
  const updateCounter = () => setText(counter, counterText);
  const updateCounterThrottled = throttle(COUNTER_REFRESH_MS, updateCounter);

  const updateScrubber = () => {
    const { steps, last_step: lastStep = 0 } = session.readouts;
    // The thumb stays under the reader's finger until every seek has been answered.
    if (!pendingCount) Object.assign(scrubber, { max: lastStep, value: steps, disabled: !lastStep });
    const position = scrubber.valueAsNumber,
      [positionText, lastStepText] = [position, lastStep].map((step) => step.toLocaleString("en"));
    scrubber.style.setProperty("--done", String(position / (Number(scrubber.max) || 1)));
    scrubber.ariaValueText = translate("timeline_position", { step: positionText, last_step: lastStepText });
    counterText = `${positionText} / ${lastStepText}`;
    if (figure.clock.playing && session.rate) updateCounterThrottled();
    else updateCounter();
    counter.style.minWidth = `${Math.max(9, 2 * lastStepText.length + 2)}ch`;
    backButton.ariaDisabled = String(!position);
  };

  const seek = async () => {
    if (figure.clock.playing) figure.setPlaying(false);
    pendingCount++;
    updateScrubber();
    await figure.seek(scrubber.valueAsNumber).catch(handleRefusal((text) => status.showNotice(text)));
    pendingCount--;
    updateScrubber();
  };

  scrubber.oninput = seek;
  scrubber.onpointerdown = () => scrubber.disabled || figure.setPlaying(false);
  scrubber.onkeydown = (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    figure.togglePlaying();
  };
  backButton.onclick = async () => {
    // Steps in flight must reach the scrubber first.
    if (!pendingCount) await session.waitForIdle();
    if (scrubber.disabled) return;
    scrubber.stepDown();
    seek();
  };
  let displayedState = "";
  session.on("frame", () => {
    // A drag's frames are all at one step, and writing even the same values costs a layout.
    const { steps, last_step: lastStep } = session.readouts, state = `${steps} ${lastStep} ${session.rate}`;
    if (state !== displayedState) updateScrubber();
    else if (!figure.clock.playing) updateCounter();
    displayedState = state;
  });
  updateScrubber();
  return { ",": () => backButton.click(), ".": () => forwardButton.click() };
}
