"""Which vertices of a polyline are painted, run under Deno."""

import json

from livefig.runtime.deno import run_deno
from livefig.support.templates import STATIC_DIRECTORY

MODULE_URL = (STATIC_DIRECTORY / "stages" / "plot" / "glyphs" / "polylines.js").as_uri()
#: {name: (the x of each vertex, the tolerance, the expected path)}
CASES = {
    "distinct": ([0, 10, 20], 2, "M0 L10 L20"),
    "converging": ([0, 10, 11, 11, 11], 2, "M0 L10 L11"),
    "slow drift": ([0, 1, 2, 3, 4, 5], 2, "M0 L2 L4 L5"),
    "dot": ([5, 5, 5], 2, "M5 L5"),
    "oscillating": ([0, 10, 0, 10, 1, 11, 30], 2, "M0 L10 L30"),
    "growing oscillation": ([0, 10, -3, 13, -6], 2, "M0 L10 L-3 L13 L-6"),
    "break": ([0, 10, 11, None, 11, 0, 11], 2, "M0 L10 L11 M11 L0 L11"),
    "no tolerance": ([0, 0, 10, 0, 10, 0], 0, "M0 L0 L10 L0 L10 L0"),
}


def test_only_redundant_vertices_are_omitted(tmp_path):
    (tmp_path / "trace.js").write_text(f"""
        import {{ tracePolyline }} from "{MODULE_URL}";
        console.log(JSON.stringify({json.dumps(list(CASES.values()))}.map(([xs, tolerance]) => {{
          const commands = [];
          const path = {{ moveTo: (x) => commands.push(`M${{x}}`), lineTo: (x) => commands.push(`L${{x}}`) }};
          tracePolyline(path, xs.map((x) => x ?? NaN), xs.map(() => 0), tolerance);
          return commands.join(" ");
        }})));
    """)
    paths = json.loads(run_deno("run", tmp_path / "trace.js", failure="Deno reports:"))
    assert dict(zip(CASES, paths, strict=True)) == {name: expected for name, (*_, expected) in CASES.items()}
