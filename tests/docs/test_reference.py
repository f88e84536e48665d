import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_generated_pages_are_current():
    """If this fails, run scripts/reference.py."""
    for path, text in runpy.run_path(ROOT / "scripts" / "reference.py")["render_pages"]().items():
        assert path.read_text("utf-8") == text


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_internal_links_resolve(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_recipes_quote_tested_files():
    def collapse_whitespace(text):
        return " ".join(text.split())

    sources = [
        collapse_whitespace(path.read_text("utf-8"))
        for path in (ROOT / "docs" / "recipes").rglob("*")
        if path.is_file()
    ]
    page = (ROOT / "docs" / "recipes.md").read_text("utf-8")
    quoted = re.findall(r"(?s)(`{3,})\w+\n(.*?)\1", page[page.index("## Plain HTML") : page.index("## Ghost")])
    assert quoted
    assert [code for _, code in quoted if not any(collapse_whitespace(code) in text for text in sources)] == []
