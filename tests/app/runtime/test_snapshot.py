"""The memory snapshot that the worker keeps in Cache Storage, tested through a page with no figure."""

import time

import pytest

CACHE = "(await caches.open('livefig-python-snapshots'))"
LIST_KEYS = f"async () => (await {CACHE}.keys()).map((request) => request.url)"
IS_RESTORED = "Boolean(pyodide._api.config._loadSnapshot)"
#: Stores `change(bytes)` of the first snapshot, which it backs up. With `rehash`, its checksums match the new bytes.
REWRITE_SNAPSHOT = f"""async ([change, rehash]) => {{
  const cache = {CACHE}, [request] = await cache.keys(), backup = await caches.open("backup");
  if (!await backup.match(request)) await backup.put(request, await cache.match(request));
  const response = await backup.match(request);
  const bytes = eval(change)(await response.bytes()), checksums = [];
  for (let start = 0; rehash && start < bytes.length; start += 1 << 19) {{
    const digest = await crypto.subtle.digest("SHA-256", bytes.subarray(start, start + (1 << 19)));
    checksums.push(new Uint8Array(digest).toBase64());
  }}
  const headers = rehash ? {{ "Livefig-Checksums": checksums.join(" ") }} : response.headers;
  await cache.put(request, new Response(bytes, {{ headers }}));
}}"""
CHANGE_LAYOUT = """(bytes) => {
  bytes[new TextDecoder("latin1").decode(bytes.subarray(0, 40)).search(/(?<="layout":\\[\\d)\\d/)] ^= 1;
  return bytes;
}"""


@pytest.fixture
def open_probe(page, bare_site_url, boot_configs):
    """Loads the page afresh, and returns whether its Python was restored from a snapshot."""

    def open_page():
        page.goto(bare_site_url)
        page.evaluate("boot => (globalThis.probe = openModel(boot)).opened", boot_configs["probe"])
        return page.workers[-1].evaluate(IS_RESTORED)

    return open_page


def evaluate_python(page, expression):
    reply = page.evaluate("text => probe.ask(['command', ['evaluate', text]])", expression)
    assert "error" not in reply, reply["error"]
    return reply["results"][0]["value"]


def wait_for_snapshot(page, old_keys=()):
    """Return every key in the cache, once it has one that is not in `old_keys`."""
    deadline = time.monotonic() + 30
    while not set(keys := page.evaluate(LIST_KEYS)) - set(old_keys):
        assert time.monotonic() < deadline, "no snapshot was saved"
        page.wait_for_timeout(100)
    return keys


def test_restored_python_has_no_earlier_state(page, open_probe):
    assert not open_probe()
    evaluate_python(page, "setattr(np, 'secret', 'private text')")
    wait_for_snapshot(page)
    draws = []
    for _ in range(2):
        start_s = time.time()
        assert open_probe()
        draws.append(evaluate_python(page, "[__import__('random').random(), np.random.random()]"))
    assert not set(draws[0]) & set(draws[1])
    assert not evaluate_python(page, "hasattr(np, 'secret')")
    log_age_ms = evaluate_python(page, "__import__('logging').makeLogRecord({}).relativeCreated")
    assert 0 <= log_age_ms / 1000 <= time.time() - start_s
    assert evaluate_python(page, "np.linalg.solve([[2, 0], [0, 4]], [1, 1]).tolist()") == [0.5, 0.25]
    assert evaluate_python(page, "__import__('js').Math.max(1, 2)") == 2
    numpy_library = "__import__('ctypes').CDLL(np._core._multiarray_umath.__file__)"
    assert evaluate_python(page, f"hasattr({numpy_library}, 'PyInit__multiarray_umath')")


def test_invalid_snapshot_falls_back_silently(page, bare_site_url, open_probe):
    messages = []
    page.on("console", lambda message: messages.append(message.text))
    open_probe()
    wait_for_snapshot(page)
    for change in [CHANGE_LAYOUT, "(bytes) => bytes.subarray(0, 1 << 20)", "(bytes) => (bytes[9e6] ^= 1, bytes)"]:
        # Ends the worker, which would save a valid snapshot.
        page.goto(bare_site_url)
        page.evaluate(REWRITE_SNAPSHOT, [change, change == CHANGE_LAYOUT])
        assert not open_probe()
    assert evaluate_python(page, "int(np.arange(4).sum())") == 6
    assert messages == []


def test_snapshots_of_other_versions_are_ignored_and_evicted(page, bare_site_url, boot_configs, open_probe):
    page.goto(bare_site_url)
    old_keys = [f"{bare_site_url}{site}runtime/snapshot?old" for site in ("a/", "b/", "c/", "")]
    page.evaluate(
        f"""async (keys) => {{
          for (const key of keys) await {CACHE}.put(key, new Response("old"));
          await (await caches.open("blog")).put(keys[3], new Response("the blog's own"));
        }}""",
        old_keys,
    )
    assert not open_probe()
    *other_keys, key = wait_for_snapshot(page, old_keys)
    assert other_keys == old_keys[1:3] and key.startswith(f"{bare_site_url}runtime/snapshot?")
    assert page.evaluate("async (key) => (await caches.match(key)).text()", old_keys[3]) == "the blog's own"
    page.goto(bare_site_url)
    page.evaluate("boot => openModel(boot).opened", boot_configs["probe"] | {"player": "another version"})
    assert not page.workers[-1].evaluate(IS_RESTORED)
