// <live-fig>: a figure in a third-party page. It runs in a frame, isolated from the page's styles and scripts.

import { createElement } from "../util/dom.js";
import { findMissingFeature, requiresTrustedTypes } from "../runtime/requirements.js";
import { findPolicyMessage } from "../runtime/policy.js";
import { observeHostTheme } from "../util/host-theme.js";
import { readFontFiles } from "./font-export.js";
import { formatFrameName } from "./frame-theme.js";
import { joinHub } from "./hub-registry.js";
import { Placeholder } from "./placeholder.js";
import { FrameProxy } from "./frame-proxy.js";
import { registerCatalogue, resolveSource } from "./site-registry.js";
import { getElementIdentity, getStorageKey } from "./storage-key.js";
import { translate } from "../util/config.js";

/** @import { Theme } from "../util/apply-theme.js" */
/** @import { FigureSource } from "./site-registry.js" */

/** A figure starts when it is this close to the viewport. */
const PRELOAD_MARGIN = "600px";
/** How long a loaded frame may take to send its "hello" message. */
const HANDSHAKE_TIMEOUT_MS = 3000;

// A shadow root's important rules override all of the page's. The page still controls width and margins.
const STYLE = `
:host {
  display: block !important; box-sizing: border-box !important; width: 100%; width: -webkit-fill-available;
  min-width: 0 !important; max-width: 100%; height: auto !important; min-height: 0 !important;
  max-height: none !important; padding: 0 !important; border: 0 !important; margin-block: 1.5em; break-inside: avoid;
}
:host([hidden]) { display: none !important; }
:host::before, :host::after { content: none !important; }
.box { all: initial; display: block; position: relative; direction: ltr; overflow: clip; border-radius: 16px; visibility: inherit; }
iframe { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; padding: 0; border: 0; }
iframe:not(.shown), iframe:popover-open { opacity: 0; pointer-events: none; }
iframe:popover-open { position: fixed; width: var(--width); height: var(--height); }
.box:has(.shown:not(:popover-open)) > div { visibility: hidden; }
`;

class LiveFig extends HTMLElement {
  static observedAttributes = ["src", "theme"];

  #container = createElement("div", { className: "box" });
  #placeholder = new Placeholder(() => this.#reload());
  #proxy = new FrameProxy((type, detail) => this.#handleFigureEvent(type, detail));
  /** @type {FigureSource | undefined} */ #source;
  /** @type {HTMLIFrameElement | undefined} */ #frame;
  /** Aborted when the element is disconnected. @type {AbortController | undefined} */ #connectedLifetime;
  /** Aborted when the frame's document unloads. */ #frameLifetime = new AbortController();
  /** The last frame that sent "hello". @type {HTMLIFrameElement | undefined} */ #verifiedFrame;
  /** Fixed when a figure first starts, so that it survives a move or new settings in `src`. */ #identity = "";
  /** @type {Theme} */ #hostTheme = { scheme: "light" };
  /** The URLs of the font files that the frame has. */ #sentFontUrls = "";
  #isOnScreen = false;
  #width = 0;

  constructor() {
    super();
    // A `src` that was assigned before the upgrade would shadow the accessor. Material for MkDocs assigns undefined.
    if (Object.hasOwn(this, "src")) {
      const { src } = this;
      Reflect.deleteProperty(this, "src");
      if (src) this.src = src;
    }
    const root = this.attachShadow({ mode: "open" }), sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    this.#container.append(this.#placeholder.element);
    root.append(this.#container);
  }

  get src() {
    return this.getAttribute("src") ?? "";
  }
  set src(url) {
    this.setAttribute("src", url);
  }
  get state() {
    return this.getAttribute("state") ?? "loading";
  }
  get settings() {
    return structuredClone(this.#proxy.settings);
  }
  get readouts() {
    return structuredClone(this.#proxy.readouts);
  }
  get playing() {
    return this.#proxy.playing;
  }
  /** Starts the figure even if it is off screen, and resolves when it is live. */
  get ready() {
    return this.#callFrame("ready");
  }
  frame() {
    return this.#proxy.frame();
  }
  /** @param {Record<string, any>} settings */
  set(settings) {
    return this.#callFrame("set", settings);
  }
  play() {
    return this.#callFrame("play");
  }
  pause() {
    return this.#callFrame("pause");
  }
  reset() {
    return this.#callFrame("reset");
  }
  /** @param {number} [count] */
  step(count) {
    return this.#callFrame("step", count);
  }
  /** @param {number} step */
  seek(step) {
    return this.#callFrame("seek", step);
  }
  /** @param {string} name @param {any[]} args */
  call(name, ...args) {
    return this.#callFrame("call", name, ...args);
  }

  connectedCallback() {
    const { signal } = this.#connectedLifetime = new AbortController();
    observeHostTheme(this, /** @type {ShadowRoot} */ (this.shadowRoot), signal, (theme) => {
      this.#hostTheme = theme;
      this.#applyTheme();
    });
    document.fonts.addEventListener("loadingdone", () => this.#sendFonts(), { signal });
    addEventListener("message", (event) => this.#handleWindowMessage(event), { signal });
    // A link to a fragment of the host page starts another history entry, with the same figure in it.
    const updateKey = () => this.#proxy.postMessage({ entryKey: getStorageKey(this.#identity) });
    globalThis.navigation?.addEventListener("currententrychange", updateKey, { signal });
    const resizeObserver = new ResizeObserver(() => this.#handleResize());
    const observers = [
      resizeObserver,
      new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && this.#createFrame(), {
        rootMargin: PRELOAD_MARGIN,
      }),
      new IntersectionObserver((entries) => {
        this.#isOnScreen = Boolean(entries.at(-1)?.isIntersecting);
        this.#positionFrame();
      }),
    ];
    for (const observer of observers) observer.observe(this);
    signal.addEventListener("abort", () => observers.forEach((observer) => observer.disconnect()));
    this.#showPlaceholder();
  }

  disconnectedCallback() {
    this.#connectedLifetime?.abort();
    this.#connectedLifetime = undefined;
    this.#removeFrame();
    // A page that only moves the element has reconnected it by the next microtask.
    queueMicrotask(() => this.isConnected || this.#proxy.fail(new Error(translate("figure_removed"))));
  }

  /** @param {string} name @param {string | null} oldValue */
  attributeChangedCallback(name, oldValue) {
    if (name === "theme") return this.#applyTheme();
    const previousSource = this.#source, wasStarted = this.#frame;
    this.#source = resolveSource(this.src);
    if (
      this.#connectedLifetime && oldValue !== null && previousSource?.layoutKey === this.#source?.layoutKey &&
      this.state === "live"
    ) {
      this.#applyTheme();
      return void this.#callFrame("reopen", this.#frameUrl.search).catch(() => {});
    }
    this.#proxy.work = undefined;
    this.#identity = "";
    if (!this.#connectedLifetime) return;
    this.#removeFrame();
    this.#showPlaceholder();
    if (wasStarted || oldValue === null) this.#createFrame();
  }

  /** @param {string} method @param {any[]} args */
  #callFrame(method, ...args) {
    this.#createFrame();
    return this.#proxy.callMethod(method, args);
  }

  /** Show the poster, at the size that the figure will have. */
  #showPlaceholder() {
    this.#container.style.height = "";
    this.#placeholder.show(this.#source);
    this.#proxy.clearFailure();
    this.#applyTheme();
    this.#setState("loading");
    if (!this.#source) this.#fail(translate("missing_src"));
  }

  #createFrame() {
    if (this.#frame || !this.#source || !this.#connectedLifetime || this.state === "error") return;
    const url = this.#frameUrl;
    this.#identity ||= getElementIdentity(this);
    const frame = this.#frame = createElement("iframe", {
      src: url.href,
      name: formatFrameName(this.#theme),
      title: this.title || this.#source.entry?.title || translate("frame_title"),
      allow: ["fullscreen", "clipboard-write", ...this.#source.entry?.devices ?? []].join("; "),
      onload: () =>
        setTimeout(async () => {
          const policyMessage = await findPolicyMessage(url, translate("policy_subject_frame"));
          if (frame !== this.#frame || frame === this.#verifiedFrame) return;
          this.#fail(policyMessage ?? translate("figure_not_found", { url: this.#source?.page }));
        }, HANDSHAKE_TIMEOUT_MS),
    });
    this.#container.append(frame);
    this.#positionFrame();
  }

  #removeFrame() {
    this.#frameLifetime.abort();
    this.#proxy.detach();
    this.#frame?.remove();
    this.#frame = undefined;
  }

  #reload() {
    this.#removeFrame();
    this.#showPlaceholder();
    this.#createFrame();
  }

  /** @param {string} message */
  #fail(message) {
    this.#removeFrame();
    this.#placeholder.showFailure(message);
    this.#handleFigureEvent("state", { state: "error", message });
  }

  /** @param {MessageEvent} event */
  #handleWindowMessage({ source, data, ports: [control, ...ports] }) {
    if (!this.#frame || !this.#source || source !== this.#frame.contentWindow) return;
    if (["connect", "failed", "show"].includes(data?.message)) this.#frame.classList.add("shown");
    if (data?.message === "hello") {
      this.#verifiedFrame = this.#frame;
      this.#proxy.clearFailure();
      this.#setState("loading");
    } else if (data?.message === "height") this.#container.style.height = `${Number(data.value)}px`;
    else if (data?.message === "failed") this.#handleFigureEvent("state", { state: "error", message: data.value });
    else if (data?.message === "connect") {
      this.#frameLifetime.abort();
      this.#frameLifetime = new AbortController();
      joinHub(new URL(data.hub, this.#source.site), data.model, ports, this.#frameLifetime.signal);
      this.#proxy.attach(control, getStorageKey(this.#identity));
      this.#sentFontUrls = "";
      this.#applyTheme();
    }
  }

  /** @param {string} type @param {any} detail */
  #handleFigureEvent(type, detail) {
    if (type === "restart") {
      this.#reload();
      this.#proxy.callMethod("restarted", []).catch(() => {});
    } else if (type === "state") {
      if (detail.state === "error") this.#proxy.fail(new Error(detail.message, { cause: detail.cause }));
      this.#setState(detail.state, detail.message);
    } else this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }

  /** @param {string} state @param {string} [message] */
  #setState(state, message) {
    if (state === this.getAttribute("state")) return;
    this.setAttribute("state", state);
    this.#positionFrame();
    this.dispatchEvent(new CustomEvent("statechange", { detail: { state, message }, bubbles: true }));
  }

  get #frameUrl() {
    const url = new URL(/** @type {FigureSource} */ (this.#source).frame);
    if (this.hasAttribute("editable")) url.search += `${url.search && "&"}edit-code=1`;
    return url;
  }

  /** @returns {Theme} */
  get #theme() {
    const scheme = [this.getAttribute("theme"), this.#source?.frame.searchParams.get("theme")]
      .map((text) => text?.toLowerCase()).find((text) => text === "light" || text === "dark");
    return { ...this.#hostTheme, scheme: scheme ?? this.#hostTheme.scheme };
  }

  #applyTheme() {
    this.#placeholder.setTheme(this.#theme);
    const { scheme, ...themeValues } = this.#theme;
    this.#proxy.postMessage({ theme: scheme, themeValues });
    this.#sendFonts();
  }

  /** Send the frame the files of the page's web fonts, unless it has them. */
  async #sendFonts() {
    const getFont = () => this.#hostTheme.font ?? this.#source?.config?.theme.font, font = getFont();
    if (!font || !this.#frame) return;
    const fontFiles = await readFontFiles(font, this.#placeholder.text);
    const urls = fontFiles.map(({ url }) => url).join();
    if (font !== getFont() || urls === this.#sentFontUrls) return;
    this.#sentFontUrls = urls;
    this.#proxy.postMessage({ fontFiles });
  }

  /** A height that the frame requested is valid only at the width that it then had. */
  #handleResize() {
    const width = this.#container.offsetWidth;
    if (width !== this.#width && this.#container.style.height) {
      requestAnimationFrame(() => this.#container.style.height = "");
    }
    this.#width = width;
    this.#positionFrame();
  }

  /**
   * Browsers do not paint a cross-origin frame that is off screen, so it could never become live there. While loading,
   * it is transparent and in the top layer, which is in the viewport regardless of the page's layout.
   */
  #positionFrame() {
    const frame = this.#frame;
    if (!frame) return;
    if (this.#isOnScreen || this.state !== "loading") return frame.removeAttribute("popover");
    frame.style.setProperty("--width", `${this.#container.offsetWidth}px`);
    frame.style.setProperty("--height", `${this.#container.offsetHeight}px`);
    frame.popover = "manual";
    frame.togglePopover(true);
  }
}

registerCatalogue();
// A browser that is too old keeps the link inside the element, and the figure's own page says what it lacks.
const isSupported = !findMissingFeature() && !requiresTrustedTypes();
if (isSupported && !customElements.get("live-fig")) customElements.define("live-fig", LiveFig);
