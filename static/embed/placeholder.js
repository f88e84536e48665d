// What <live-fig> shows before its frame: the figure's shell and poster. The browser lays it out with the figure's own
// stylesheet, so the height is correct at every width before anything has been fetched.

import { filterControls, updateConditionalVisibility } from "../ui/controls.js";
import { applyTheme } from "../util/apply-theme.js";
import { createElement, queryRequired } from "../util/dom.js";
import { siteCatalogue } from "./site-registry.js";
import { translate } from "../util/config.js";

/** @import { FigureSource } from "./site-registry.js" */

const sheet = new CSSStyleSheet();
sheet.replaceSync(`${siteCatalogue.style}
main { background: var(--paper); color: var(--ink); }
.livefig[data-state] .loading { display: none; }
.livefig .failure a { margin-left: 12px; }
`);

export class Placeholder {
  element = document.createElement("div");
  #main = createElement("main", { role: "none" });
  /** @type {FigureSource | undefined} */ #source;
  #retry;

  /** @param {() => void} retry */
  constructor(retry) {
    const root = this.element.attachShadow({ mode: "closed" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#main);
    this.#retry = retry;
  }

  /** @param {FigureSource | undefined} source */
  show(source) {
    this.#source = source;
    // A figure that is not in the catalogue gets the layout of the first one, and fits itself to that.
    const { shell, settings } = source?.entry ?? Object.values(siteCatalogue.figures)[0];
    const { lines } = source?.entry ? source : siteCatalogue;
    this.#main.innerHTML = shell.map((line) => lines[line]).join("");
    const root = queryRequired(this.#main, ".livefig"), query = source?.page.searchParams ?? new URLSearchParams();
    for (const element of /** @type {NodeListOf<HTMLElement>} */ (this.#main.querySelectorAll("[data-style]"))) {
      element.style.cssText = element.dataset.style ?? "";
    }
    const requestedSettings = [...query].map(([name, text]) => [name, parseLike(settings[name], text)]);
    updateConditionalVisibility(root, { ...settings, ...Object.fromEntries(requestedSettings) });
    filterControls(root, query.get("controls") ?? "");
    for (const element of this.#main.querySelectorAll(".layout > :not(.view), [data-stage]")) {
      element.toggleAttribute("inert", true);
      if (!source?.entry && !element.matches("[data-stage]")) /** @type {HTMLElement} */ (element).style.opacity = "0";
    }
    this.#main.lang = (source?.config ?? siteCatalogue.config).language;
    root.ariaLabel = source?.entry?.title ?? null;
  }

  /** The text of the figure's labels. */
  get text() {
    return this.#main.textContent;
  }

  /** @param {import("../util/apply-theme.js").Theme} theme */
  setTheme(theme) {
    const { scheme } = applyTheme(this.#main, this.#source?.config ?? siteCatalogue.config, theme);
    this.#main.style.colorScheme = scheme;
    const picture = this.#source?.entry?.pictures[scheme], poster = this.#main.querySelector(".poster");
    const src = picture && new URL(picture, this.#source?.site).href;
    if (!src || poster?.querySelector("img")?.src === src) return;
    const image = Object.assign(new Image(), { loading: "lazy", alt: "", src, onerror: () => image.remove() });
    poster?.replaceChildren(image);
  }

  /** @param {string} message */
  showFailure(message) {
    queryRequired(this.#main, ".livefig").dataset.state = "error";
    queryRequired(this.#main, ".failure p").textContent = message;
    const button = queryRequired(this.#main, ".failure button");
    button.onclick = this.#retry;
    button.hidden = !this.#source;
    if (!this.#source) return;
    const link = { href: this.#source.page.href, target: "_blank", textContent: translate("open_figure") };
    button.after(createElement("a", link));
  }
}

/**
 * Parse `text` as the type of `defaultValue`, accurately enough to decide which controls are visible.
 * @param {any} defaultValue
 * @param {string} text
 */
function parseLike(defaultValue, text) {
  if (Array.isArray(defaultValue)) return text.split(",");
  if (typeof defaultValue === "boolean") return /^(1|true|yes|on)$/i.test(text);
  return typeof defaultValue === "number" ? Number(text) : text;
}
