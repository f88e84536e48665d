"""Audits a page with axe-core."""

from page_driver import WAIT_TWO_FRAMES

from livefig.runtime import fetch_npm_package

VERSION = "4.14.2"
#: axe reports nothing within a closed <details>, but would measure each of a listing's thousands of tokens.
RUN = """async ([scope, rules]) => {
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
  const listings = [...document.querySelectorAll(".listing:not([open]) > pre > code")];
  const tokens = listings.map((listing) => [...listing.childNodes]);
  listings.forEach((listing) => listing.replaceChildren(listing.textContent));
  const { violations } = await axe.run(scope, { runOnly: rules ?? undefined, resultTypes: ["violations"] });
  listings.forEach((listing, index) => listing.replaceChildren(...tokens[index]));
  return violations.flatMap(({ id, nodes }) => nodes.filter(({ impact }) => /serious|critical/.test(impact)).map(
    ({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}"""


def find_violations(page, scope="html"):
    """Return the serious and critical violations in the page and its frames, in both themes."""
    for frame in page.frames:
        if not frame.evaluate("'axe' in window"):
            frame.evaluate((fetch_npm_package("axe-core", VERSION) / "axe.min.js").read_text("utf-8"))
    violations = []
    # A theme changes nothing but colours.
    for theme, rules in (("dark", ["color-contrast", "link-in-text-block"]), ("light", None)):
        page.emulate_media(color_scheme=theme)
        page.evaluate(f"async () => {{ {WAIT_TWO_FRAMES}; }}")
        violations += [f"{theme}: {violation}" for violation in page.evaluate(RUN, [scope, rules])]
    return violations
