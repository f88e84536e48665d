// Lets Bokeh work where a Content-Security-Policy blocks inline styles.

/** Make Bokeh's stylesheets constructed ones, in place of <style> elements. @param {any} Bokeh */
export function useConstructedStyleSheets(Bokeh) {
  const { InlineStyleSheet, GlobalInlineStyleSheet } = Bokeh.require("core/dom");
  /** @type {WeakMap<object, {sheet: CSSStyleSheet, root?: DocumentOrShadowRoot}>} */
  const states = new WeakMap();
  /** @param {object} owner */
  function getState(owner) {
    const state = states.get(owner) ?? { sheet: new CSSStyleSheet() };
    states.set(owner, state);
    return state;
  }
  /** @this {object} */
  function uninstall() {
    const { sheet, root } = getState(this);
    if (root) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  }
  /** @this {object} @param {DocumentOrShadowRoot} root */
  function install(root) {
    uninstall.call(this);
    getState(this).root = root;
    root.adoptedStyleSheets.push(getState(this).sheet);
  }
  /** The <style> element stays detached, and still holds the text. @this {any} @param {string} css */
  function update(css) {
    getState(this).sheet.replaceSync(this.el.textContent = css);
  }
  Object.assign(InlineStyleSheet.prototype, { install, uninstall, remove: uninstall, _update: update });
  GlobalInlineStyleSheet.prototype.install = function () {
    install.call(this, document);
  };
}
