"""The worker, tested through a page with no figure."""

import re

import numpy as np
import pytest
from starlette.staticfiles import StaticFiles

from livefig.dev import static_server
from livefig.runtime.pyodide import SCRIPT_DIRECTORY

OPEN_MODEL = "boot => openModel(boot).opened.then(reply => reply.readouts, error => error.message)"


def test_players_share_worker_with_independent_state(page, bare_site_url, boot_configs):
    page.goto(bare_site_url)
    first, second, probe, progress = page.evaluate(
        """async ({dice, probe}) => {
          const players = [dice, dice, probe].map(openModel);
          const replies = await Promise.all(players.map((player, k) => player.ask(["step", 20 + k])));
          players[0].close();
          return [replies[0], await players[1].ask(["step", 9]), replies[2], players[0].seen.progress];
        }""",
        boot_configs,
    )
    throws = np.random.default_rng(0).integers(6, size=30, dtype=np.int32)
    assert [first["readouts"]["total"], second["readouts"]["total"]] == [throws[:20].sum(), throws.sum()]
    assert probe["readouts"]["steps"] == 22
    assert len(page.workers) == 1
    assert progress == sorted(progress) and progress[-1] == 1


def test_startup_fetches_only_boot_files(page, bare_site_url, boot_configs):
    requested_paths = []
    page.context.on("request", lambda request: requested_paths.append(request.url.removeprefix(bare_site_url)))
    page.goto(bare_site_url)
    assert page.evaluate(OPEN_MODEL, boot_configs["dice"])["steps"] == 0
    expected_files = [
        *boot_configs["dice"]["parts"],
        *(file for file in boot_configs["dice"].values() if isinstance(file, dict)),
    ]
    assert {name for name in requested_paths if name.startswith("runtime/")} == {
        file["name"] for file in expected_files
    }


def test_lazy_chunk_loads_on_first_import(evaluate_in_browser):
    assert not evaluate_in_browser("{'numpy.fft', 'fractions'} & __import__('sys').modules.keys() != set()")
    assert evaluate_in_browser("np.fft.rfft([1, 2, 3, 4]).real.tolist()") == [10, -2, -2]
    assert evaluate_in_browser("str(__import__('fractions').Fraction(6, 8))") == "3/4"
    assert evaluate_in_browser("np.linalg.solve([[2, 0], [0, 4]], [1, 1]).tolist()") == [0.5, 0.25]


def test_replies_are_released(evaluate_in_browser):
    heap_size_expression = "__import__('pyodide_js')._module.HEAPU8.length"
    allocation = "np.zeros(500_000)"
    evaluate_in_browser(allocation)
    before = evaluate_in_browser(heap_size_expression)
    for _ in range(40):
        evaluate_in_browser(allocation)
    assert evaluate_in_browser(heap_size_expression) - before < 16e6


def test_traceback_names_file_and_line(page, bare_site_url, boot_configs, author_directory):
    page.goto(bare_site_url)
    reply = page.evaluate("boot => openModel(boot).ask(['command', ['stumble']])", boot_configs["probe"])
    line = (author_directory / "probe.py").read_text("utf-8").splitlines().index("        return 1 // 0") + 1
    assert f'File "probe.py", line {line}, in stumble' in reply["error"]


def test_worker_runs_in_sandboxed_frame(page, bare_site_url, boot_configs):
    page.goto(bare_site_url + "sandbox.html")
    frame = page.frames[1]
    assert frame.evaluate("origin") == "null"
    evaluate_fft = "boot => openModel(boot).ask(['command', ['evaluate', 'np.fft.fft([1, 2]).real.tolist()']])"
    assert frame.evaluate(evaluate_fft, boot_configs["probe"])["results"] == [{"value": [3, -1]}]


@pytest.mark.parametrize("role", ["worker", "emscripten", "pyodide", "core"])
@pytest.mark.parametrize("fault", ["missing", "cut off"])
def test_missing_or_truncated_file_is_named(page, bare_site_url, bare_site_directory, boot_configs, role, fault):
    name = boot_configs["probe"][role]["name"]
    truncated_body = (bare_site_directory / name).read_bytes()[: boot_configs["probe"][role]["size"] // 2]
    response = {"status": 404} if fault == "missing" else {"body": truncated_body, "content_type": "text/javascript"}
    page.context.route(f"**/{name}", lambda route: route.fulfill(**response))
    page.goto(bare_site_url)
    assert re.search(
        f"{name.removeprefix('runtime/')} (is|was) {fault}", page.evaluate(OPEN_MODEL, boot_configs["probe"])
    )


def test_missing_chunk_fails_only_importing_player(page, bare_site_url, boot_configs):
    page.context.route("**/runtime/numpy.*", lambda route: route.fulfill(status=404))
    page.goto(bare_site_url)
    failure, other = page.evaluate(
        """async (boot) => {
          const [one, other] = [boot, boot].map(openModel);
          await one.ask(["command", ["evaluate", "np.fft"]]).catch(() => {});
          return [one.seen.failed, await other.ask(["step", 1])];
        }""",
        boot_configs["probe"],
    )
    assert re.fullmatch(r"The file numpy\.\w+\.bin is missing from this site\.", *failure)
    assert other["readouts"]["steps"] == 1


def test_hung_worker_fails_every_player(page, bare_site_url, boot_configs):
    page.clock.install()
    page.goto(bare_site_url)
    page.evaluate(
        "boot => Promise.all((globalThis.both = [boot, boot].map(openModel)).map(p => p.opened))", boot_configs["probe"]
    )
    page.evaluate("() => { globalThis.hung = both[0].ask(['command', ['hang']]).catch(error => error.message) }")
    while page.evaluate("runtime.failure") is None:
        page.clock.run_for(31_000)
    assert "stopped responding" in page.evaluate("hung")
    assert "stopped responding" in page.evaluate("both[1].ask(['step', 1]).catch(error => error.message)")


def test_python_crash_is_reported(page, bare_site_url, boot_configs):
    page.goto(bare_site_url)
    abort_python = (
        "boot => openModel(boot).ask(['command', ['evaluate', '__import__(`os`).abort()'.replaceAll('`', '\"')]])"
    )
    assert "Python crashed" in page.evaluate(f"{abort_python}.catch(error => error.message)", boot_configs["probe"])


def test_second_visit_reuses_expired_cache(page, bare_site_directory, boot_configs):
    files, requested_paths = StaticFiles(directory=bare_site_directory, html=True), []

    async def host(scope, receive, send):
        async def send_expired(message):
            headers = [(b"cache-control", b"max-age=0"), *message.get("headers", [])]
            await send(message | {"headers": headers})

        requested_paths.append(scope["path"])
        await files(scope, receive, send_expired)

    with static_server.serve_in_background(host) as url:
        for _ in range(2):
            page.goto(url)
            assert page.evaluate(OPEN_MODEL, boot_configs["probe"])["steps"] == 0
    assert [requested_paths.count("/" + boot_configs["probe"][role]["name"]) for role in ("pyodide", "core")] == [1, 1]


def test_stalled_download_is_named(page, bare_site_url):
    page.clock.install()
    page.route("**/slow.bin", lambda route: None)
    for path in map(SCRIPT_DIRECTORY.joinpath, ["download.js", "policy.js", "../util/config.js"]):
        page.route(f"**/{path.name}", lambda route, _, path=path: route.fulfill(path=path))
    page.goto(bare_site_url)
    page.evaluate(
        "import('./download.js').then(m => { self.slow = m.downloadChunks('slow.bin', 9, 'default').catch(String) })"
    )
    page.clock.run_for(16_000)
    assert "The download of slow.bin stalled" in page.evaluate("slow")
