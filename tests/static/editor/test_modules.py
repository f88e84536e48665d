"""The editor's modules that need no DOM, under Deno."""

import json
from pathlib import Path

from livefig.runtime.deno import run_deno
from sims.toolkit.stored_work import Part

STATIC_URL = (Path(__file__).parents[3] / "static").as_uri()


def evaluate(tmp_path, module_name, expression, argument):
    """Evaluate JavaScript, in which `module` is static/editor/`module_name`.js, and return its value."""
    script_path = tmp_path / "script.js"
    script_path.write_text(
        f"""import * as module from "{STATIC_URL}/editor/{module_name}.js";
        import {{ setConfig }} from "{STATIC_URL}/util/config.js";
        setConfig({{}});
        const argument = {json.dumps(argument)};
        console.log(JSON.stringify({expression}));"""
    )
    return json.loads(run_deno("run", script_path, failure="The script failed:"))


def test_line_is_mapped_through_edits(tmp_path):
    cases = [("a b c d", "a b c d e", 2), ("a b c d", "x a b c d", 3), ("a b c d", "x a b y d z", 3), ("a b c", "x", 3)]
    arguments = [[old.replace(" ", "\n"), new.replace(" ", "\n"), line] for old, new, line in cases]
    assert evaluate(tmp_path, "line-mapping", "argument.map((x) => module.mapLine(...x))", arguments) == [2, 4, 4, 1]


def test_solution_is_inserted_once_and_keeps_other_edits(tmp_path):
    replacements = [{"path": "a.py", "old": "x = 1", "new": "x = 1; y = '$&'"}]
    solved_text = "x = 1; y = '$&'\nz = 2"
    arguments = [[replacements, {"a.py": text}, {"a.py": "x = 1"}] for text in ("x = 1\nz = 2", solved_text, "x = 3")]
    assert evaluate(tmp_path, "solutions", "argument.map((x) => module.applySolution(...x))", arguments) == [
        {"texts": {"a.py": solved_text}, "resetPaths": []},
        {"texts": {"a.py": solved_text}, "resetPaths": []},
        {"texts": {"a.py": "x = 1; y = '$&'"}, "resetPaths": ["a.py"]},
    ]


def test_reply_filter(tmp_path):
    part = Part.encode({"text": "é"})
    work = {"store": 1, "root": part.key, "keys": [part.key], "parts": {part.key: part.text}}
    query = {"speed": "2", "formula": "sin(x)", "title": "exec(code)", "state": "abc", "theme": "dark"}
    reply = {"readouts": {"steps": "code"}, "frame": {"a": {"text": ["<img>"]}}, "settings": {}, "query": query}
    expression = """argument.map((reply) => {
      const original = { settings: { speed: 1, formula: "", title: "" }, query: {}, private: [], too_long: [] };
      const filter = new module.ReplyFilter(original, new Map(), true);
      try {
        const workBeforeInput = filter.filterReply(reply).work ?? null;
        filter.recordCalls([["adjust", ["id", { formula: "sin(x)" }]]]);
        return { workBeforeInput, ...filter.filterReply({ ...reply, work: undefined }) };
      } catch (error) {
        return error.message;
      }
    })"""
    forged_work = work | {"parts": {part.key: "null"}}
    result, error = evaluate(
        tmp_path, "reply-filter", expression, [reply | {"work": work}, reply | {"work": forged_work}]
    )
    assert (result["workBeforeInput"], result["work"]) == (None, work)
    assert (result["query"], result["private"]) == ({"speed": "2", "formula": "sin(x)"}, ["formula"])
    assert result["readouts"] == {"steps": 0}
    assert result["frame"] == {"a": {"text": ["\uff1cimg\uff1e"]}}
    assert error == "editor_invalid_reply"
