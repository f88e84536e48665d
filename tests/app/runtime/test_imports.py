"""Static discovery of a model's imports."""

import ast

from livefig.runtime.imports import find_sources

SOURCE = """\
import numpy as np
try:
    import in_try
except ImportError:
    import in_handler
finally:
    import in_finally
if np:
    import in_module_if
if __name__ == "__main__":
    import host_only
else:
    import in_else
class Model:
    def step(self):
        match self:
            case _:
                import in_case, library
        for _ in np.random.rand(1):
            with self:
                from in_with import name
"""


def test_imports_are_found_in_every_block(tmp_path):
    expected = {"in_try", "in_handler", "in_finally", "in_module_if", "in_else", "in_case", "in_with"}
    for name in (*expected, "host_only"):
        (tmp_path / f"{name}.py").touch()
    (tmp_path / "model.py").write_text(SOURCE)
    sources = find_sources("model", tmp_path)
    assert set(sources.author_paths) == {f"{name}.py" for name in (*expected, "model")}
    assert sources.required_imports == [("numpy", "model.py", 1), ("library", "model.py", 18)]
    assert "numpy.random" in sources.numpy_modules


def test_unchanged_modules_are_parsed_once(tmp_path, monkeypatch):
    module_count = 600
    for index in range(module_count):
        (tmp_path / f"module_{index}.py").write_text(f"import module_{index + 1}")
    find_sources("module_0", tmp_path)
    parsed_paths, parse = [], ast.parse
    monkeypatch.setattr(ast, "parse", lambda source, path: parsed_paths.append(path) or parse(source))
    (tmp_path / "module_7.py").write_text("import module_8  # edited")
    assert len(find_sources("module_0", tmp_path).author_paths) == module_count
    assert parsed_paths == [tmp_path / "module_7.py"]
