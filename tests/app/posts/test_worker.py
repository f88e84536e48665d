import pytest
from post_samples import WAVE

from livefig.blocks import create_blocks, parse_fence
from livefig.posts.worker import create_block_manifest


@pytest.mark.parametrize(
    ("manifest_text", "blog_language", "expected_language"),
    [("", "fr_CA", "fr"), ("", "tlh", "en"), ("language: sw\nsections: [figures: [cloth]]", "fr", "sw")],
)
def test_site_has_only_blocks_and_inherits_language(tmp_path, manifest_text, blog_language, expected_language):
    if manifest_text:
        (tmp_path / "panel.yaml").write_text(f"version: 1\ntitle: T\n{manifest_text}")
    blocks = create_blocks([parse_fence(tmp_path / "post.md", 1, "python livefig", WAVE)], "post")
    site = create_block_manifest(blocks, tmp_path, "A blog", blog_language)
    assert [entry.block for _, entry in site.iter_entries()] == blocks
    assert site.load_strings().language == expected_language
