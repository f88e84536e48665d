"""Which files the server marks as immutable."""

from urllib.request import urlopen

import pytest

from livefig.dev import static_server


@pytest.mark.parametrize(
    ("name", "is_immutable"),
    [
        ("assets/chunk-5COVKAZC.js", True),
        ("assets/export-menu-QA7KDTLR.js", True),
        ("assets/article-links.d76fb68e0fca6cb3.js", True),
        ("runtime/with-numpy-random.01edd821c411e1ff.bin", True),
        ("assets/export-dialogue.js", False),
        ("embed.js", False),
        ("draw-a-curve/embed.html", False),
    ],
)
def test_only_hashed_names_are_immutable(tmp_path, name, is_immutable):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("text")
    with static_server.serve_in_background(tmp_path) as url, urlopen(url + name) as response:
        assert response.headers["Cache-Control"] == ("max-age=31536000, immutable" if is_immutable else "no-cache")
