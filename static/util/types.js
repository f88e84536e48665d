// The types that the page's modules share.

/** @typedef {Float32Array | Float64Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array} NumericArray */
/** @typedef {(NumericArray & {shape?: number[]}) | Array<any>} Column An array of rank 2 or more is flat, with a `shape`. */
/** @typedef {Record<string, Record<string, Column>>} Frame */

/**
 * A pointer's location in the simulation's coordinates: the fields of `sims.Pointer` that a stage supplies.
 * @typedef {{x: number, y: number, z?: number, reach: number, eye?: number[], aspect?: number, layer?: string, row?: number, plot?: number}} PointerLocation
 */

/** @typedef {{x: number, y: number, reach: number, shift: boolean, touch?: boolean}} StagePoint In CSS pixels. */

/**
 * The area that renders the simulation. It has no input listeners, and draws only after a change. Coordinates are CSS
 * pixels from its top left corner.
 * @typedef {object} Stage
 * @property {boolean} [navigable] False if `drag` and `zoom` do nothing, so that the wheel is left to the page.
 * @property {(frame: Frame, changed: Frame) => void} draw Show the latest frame; `changed` has only its new columns.
 * @property {(x: number, y: number, reach: number) => PointerLocation} locatePointer
 * @property {boolean} [inspectable] Whether it has tooltips, or other responses of its own to a pointer.
 * @property {(point?: StagePoint) => void} [inspect] Show the tooltip for a position, or hide it.
 * @property {(point: StagePoint) => boolean} [hasControlAt] Whether a press there belongs to the stage, as on a legend.
 * @property {(point: StagePoint, clickCount: number) => void} [click]
 * @property {(point: StagePoint) => void} [beginGesture] Until `endGesture`, the coordinates must not change by themselves.
 * @property {() => void} [endGesture]
 * @property {(isHidden: boolean) => void} [setHidden] Whether another stage has replaced it in a `StageSwitcher`.
 * @property {(dx: number, dy: number, shift: boolean) => void} drag A drag that the simulation did not claim.
 * @property {(factor: number, x: number, y: number) => void} zoom Above 1 moves closer.
 * @property {() => void} resetView Return to the default view.
 * @property {(mapColour: (colour: string) => string) => void} setTheme `mapColour` maps a palette colour to the theme
 *   in use.
 * @property {(settings: Record<string, any>) => void} applySettings Apply settings that show, hide or restyle marks.
 * @property {() => Promise<void>} waitForPaint Resolves once the last frame passed to `draw` is on screen.
 * @property {(ratio?: number) => HTMLCanvasElement} renderToCanvas The current view, to be read synchronously,
 *   with at least `ratio` pixels per CSS pixel.
 * @property {() => void} dispose
 */

/**
 * A connection to one player.
 * @typedef {object} Transport
 * @property {(request: string, attachment?: Uint8Array<ArrayBuffer>) => Promise<ArrayBuffer>} request Rejects with the
 *   cause if the player is lost. It may detach the buffer of `attachment`.
 * @property {() => void} close
 */

export {};
