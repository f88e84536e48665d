"""The minimum browsers that the guard and the docs state are the first that pass the guard, by MDN's data."""

import json
import re
import subprocess
from functools import reduce
from pathlib import Path

from deno import find_deno_bin

from livefig.runtime import fetch_npm_package

ROOT = Path(__file__).parents[3]
#: The key in MDN's browser-compat-data of each feature that static/runtime/requirements.js tests.
FEATURE_KEYS = {
    "WebAssembly": "webassembly.api",
    "WebAssembly SIMD": "webassembly.fixed-width-SIMD",
    "web workers": "api.Worker",
    "Promise.withResolvers": "javascript.builtins.Promise.withResolvers",
    "CSS light-dark()": "css.types.color.light-dark",
    "popovers": "api.HTMLElement.popover",
}
WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)"
#: Whether each user agent may be iOS before 18.6.
USER_AGENTS = {
    f"(iPhone; CPU iPhone OS 18_0 like Mac OS X) {WEBKIT} Version/18.0 Mobile/15E148 Safari/604.1": True,
    f"(iPad; CPU OS 18_5 like Mac OS X) {WEBKIT} CriOS/137.0.7151.79 Mobile/15E148 Safari/604.1": True,
    f"(Macintosh; Intel Mac OS X 10_15_7) {WEBKIT} Version/18.3.1 Safari/605.1.15": True,
    f"(Macintosh; Intel Mac OS X 10_15_7) {WEBKIT}": True,
    f"(iPhone; CPU iPhone OS 18_6_2 like Mac OS X) {WEBKIT} Version/26.0 Mobile/15E148 Safari/604.1": False,
    f"(Macintosh; Intel Mac OS X 10_15_7) {WEBKIT} Version/26.1 Safari/605.1.15": False,
    "(Linux; Android 10; wv) AppleWebKit/537.36 (KHTML, like Gecko) Version/4.0 Chrome/137.0 Safari/537.36": False,
    "(X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0": False,
}


def get_first_version(data, key, browser):
    support = reduce(dict.get, key.split("."), data)["__compat"]["support"][browser]
    statements = support if isinstance(support, list) else [support]
    return min(float(statement["version_added"]) for statement in statements if "flags" not in statement)


def test_stated_minimum_browsers_match_mdn():
    data = json.loads((fetch_npm_package("@mdn/browser-compat-data", "8.1.14") / "data.json").read_bytes())
    guard = (ROOT / "static/runtime/requirements.js").read_text("utf-8")
    assert re.findall(r'^  "(.+)": \(\) =>', guard, re.MULTILINE) == list(FEATURE_KEYS)
    chrome, edge, firefox, safari, ios = (
        max(get_first_version(data, key, browser) for key in FEATURE_KEYS.values())
        for browser in ("chrome", "edge", "firefox", "safari", "safari_ios")
    )
    assert (edge, ios) == (chrome, safari)
    expected = f"Chrome or Edge {chrome:g}, Firefox {firefox:g}, or Safari {safari:g}"
    assert f"{{ chrome: {chrome:g}, firefox: {firefox:g}, safari: {safari:g} }}" in guard
    for name in ("docs/browsers.md", "README.md"):
        assert expected in " ".join((ROOT / name).read_text("utf-8").split()), name


def test_wasm_gc_is_disabled_for_every_user_agent_of_old_ios():
    module_url = (ROOT / "static/runtime/webkit.js").as_uri()
    script = f"""import {{ mayCrashOnWasmGc }} from {json.dumps(module_url)};
      console.log(JSON.stringify({json.dumps(list(USER_AGENTS))}.map(mayCrashOnWasmGc)));"""
    output = subprocess.check_output([find_deno_bin(), "eval", script])
    assert json.loads(output) == list(USER_AGENTS.values())
