"""Time `perft` against the move generators on npm, in Chromium: `python -m benchmarks.chess`.

Every side parses the FEN, counts the last ply in bulk, and uses no hash table. Each side's minimum time is used.
"""

import sys
from functools import partial

from playwright.sync_api import Page

from livefig.runtime.deno import run_deno
from sims.chess import STARTING_FEN

from .harness import BenchmarkSite, call_baseline, measure_interleaved, print_table, serve_benchmark_site

TARGET_SPEEDUP = 2.0
#: The two others take about ten times as long.
FASTEST_PEERS = ("kokopu", "chessops")
PEERS = (*FASTEST_PEERS, "chess.js", "js-chess-engine")
PEER_EXPORTS = """
export { Chess as Chessops } from "npm:chessops@0.15.1/chess";
export { perft } from "npm:chessops@0.15.1/debug";
export { parseFen } from "npm:chessops@0.15.1/fen";
export { Chess as ChessJs } from "npm:chess.js@1.4.0";
export { default as kokopu } from "npm:kokopu@4.13.4";
export { default as engineBoard } from "npm:js-chess-engine@2.4.6/dist/core/Board.js";
export { default as engineMoves } from "npm:js-chess-engine@2.4.6/dist/core/MoveGenerator.js";
export { default as engineFen } from "npm:js-chess-engine@2.4.6/dist/utils/fen.js";
"""
#: {name: (FEN, depth)}
CASES = {
    "Start": (STARTING_FEN, 5),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4),
    "Rook ending": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5),
}


def fetch_peers(site: BenchmarkSite) -> None:
    entry = site.directory / "baselines" / "chess_entry.js"
    entry.write_text(PEER_EXPORTS)
    bundle = run_deno("bundle", "--platform=browser", entry, failure="Could not fetch the chess libraries.")
    entry.with_name("chess_peers.js").write_text(bundle, "utf-8")


def measure_times_ms(page: Page, fen: str, depth: int, peers: tuple[str, ...]) -> dict[str, float]:
    """Return the time of livefig and of each of `peers`, which must all give the same count."""
    job = {"fen": fen, "depth": depth}
    page.evaluate("(job) => livefig.call('set_job', job).then(() => livefig.step(1))", job)
    expected = page.evaluate("livefig.readouts.leaf_count")

    def time_peer(peer: str) -> float:
        result = call_baseline(page, "chess.js", "timePerft", job | {"peer": peer})
        if result["leafCount"] != expected:
            sys.exit(f"For {fen} at depth {depth}, {peer} counts {result['leafCount']} and livefig {expected}.")
        return float(result["ms"])

    timers = {"livefig": lambda: float(page.evaluate("livefig.step(1)")["ms"])}
    return measure_interleaved(timers | {peer: partial(time_peer, peer) for peer in peers}, 3, warm_up=0, summary=min)


def measure_speedup(site: BenchmarkSite, large: bool) -> float:
    fetch_peers(site)
    with site.open_figure("perft") as page:
        times_ms = measure_times_ms(page, STARTING_FEN, 5 if large else 4, FASTEST_PEERS)
    return min(times_ms[peer] for peer in FASTEST_PEERS) / times_ms["livefig"]


def run_benchmark(site: BenchmarkSite) -> None:
    fetch_peers(site)
    rows, speedups = [], []
    with site.open_figure("perft") as page:
        for name, (fen, depth) in CASES.items():
            times_ms = measure_times_ms(page, fen, depth, PEERS)
            speedups.append(min(times_ms[peer] for peer in PEERS) / times_ms["livefig"])
            rows.append((name, depth, *times_ms.values(), speedups[-1]))
    print_table("Perft (ms)", ["Position", "Depth", "livefig", *PEERS, "Times as fast"], rows)
    if min(speedups) < TARGET_SPEEDUP:
        sys.exit(f"The target is {TARGET_SPEEDUP:g} times as fast as the fastest peer in every position.")


if __name__ == "__main__":
    with serve_benchmark_site("perft") as benchmark_site:
        run_benchmark(benchmark_site)
