import json

from post_samples import WAVE, find_line, format_fence

from livefig.posts.source_lines import find_fence


def test_fence_in_notebook_has_line_of_file(tmp_path):
    path = tmp_path / "post.ipynb"
    cell = {"cell_type": "markdown", "source": f"# Title\n\n{format_fence(WAVE, 'source')}".splitlines(keepends=True)}
    path.write_text(json.dumps({"cells": [cell]}, indent=1))
    fence = find_fence(path, WAVE, approximate_line=10003)
    assert (fence.code_line, fence.options) == (find_line(path, "from livefig"), {"source": ""})
