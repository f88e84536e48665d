import re

import markdown
import pytest
from post_samples import WAVE, format_fence

from livefig.posts.python_markdown import find_blocks, replace_blocks

EXTENSIONS = ["admonition", "def_list", "fenced_code", "md_in_html"]
#: Text with one block, and the element that must contain its figure.
CONTAINERS = {
    "list": ("1. Item\n\n" + format_fence(WAVE, prefix="    "), "li"),
    "marker": ("- " + format_fence(WAVE, prefix="  ")[2:], "li"),
    "quote": ("> Text\n" + format_fence(WAVE, prefix="> "), "blockquote"),
    "admonition": ('!!! note "Title"\n' + format_fence(WAVE, prefix="    "), "div"),
    "nested": ("!!! note\n\n    - Item\n\n" + format_fence(WAVE, prefix=" " * 8), "li"),
    "definition": ("Term\n:   Text\n\n" + format_fence(WAVE, prefix="    "), "dd"),
    "html": ("<details markdown>\n" + format_fence(WAVE) + "</details>\n", "details"),
}


@pytest.mark.parametrize("name", CONTAINERS)
@pytest.mark.parametrize("show_source", [False, True])
def test_block_stays_in_container(tmp_path, name, show_source):
    text, tag = CONTAINERS[name]
    text += "\nAfter.\n"
    blocks = find_blocks(text, tmp_path / "post.md", "post", line_offset=3)
    ((block, _),) = blocks
    assert block.code == WAVE.strip()
    assert block.module.source.count("\n", 0, block.module.source.index("def ")) == 3 + text.count(
        "\n", 0, text.index("def ")
    )
    text = replace_blocks(text, blocks, lambda block: "FIGURE", show_source=show_source, has_nested_fences=False)
    html = markdown.markdown(text, extensions=EXTENSIONS)
    (content,) = re.findall(rf"(?s)<{tag}\b.*</{tag}>", html)
    assert re.search(r"(<p>|<li>)\s*FIGURE", content) and "After" not in content
    assert bool(re.search(r"<pre><code[^>]*>from livefig", content)) == show_source


@pytest.mark.parametrize("opening", ['=== "Tab"', "???+ tip", "[^1]: Text"])
def test_block_is_found_in_extension_container(tmp_path, opening):
    text = f"{opening}\n\n{format_fence(WAVE, prefix='    ')}"
    assert [block.code for block, _ in find_blocks(text, tmp_path / "post.md", "post")] == [WAVE.strip()]


@pytest.mark.parametrize(
    "text",
    [
        f"````markdown\n{format_fence(WAVE)}````\n",
        f"~~~\n{format_fence(WAVE)}~~~\n",
        f"!!! note\n\n    ````\n{format_fence(WAVE, prefix='    ')}    ````\n",
        f"Text\n\n{format_fence(WAVE, prefix='    ')}",
        f"<!--\n\n{format_fence(WAVE)}\n-->\n",
    ],
    ids=["backticks", "tildes", "admonition", "indented", "comment"],
)
def test_quoted_block_is_ignored(tmp_path, text):
    blocks = find_blocks(f"{text}\n{format_fence(WAVE, 'name=live')}", tmp_path / "post.md", "post")
    assert [block.label for block, _ in blocks] == ["live"]
