import pytest
from post_samples import WAVE

from livefig.blocks import create_blocks, parse_fence
from livefig.posts.markup import render_figure
from livefig.support.errors import BuildError


@pytest.fixture
def parse_blocks(tmp_path):
    """Takes (options, code) pairs, whose fences open at lines 10, 20 and so on."""
    path = tmp_path / "post.md"
    path.write_text("")

    def parse_pairs(*pairs, post_id="post"):
        fences = [
            parse_fence(path, 10 * number, f"python livefig {options}", code)
            for number, (options, code) in enumerate(pairs, 1)
        ]
        return create_blocks(fences, post_id)

    return parse_pairs


@pytest.mark.parametrize("info", ["python", "python livefigure", "text python livefig", "livefig", ""])
def test_other_info_string_is_ignored(tmp_path, info):
    assert parse_fence(tmp_path, 1, info, WAVE) is None


@pytest.mark.parametrize(
    ("code", "expected_label"),
    [
        ("def helper(): ...\n@livefig.interact\n@njit\ndef damped_wave(): ...", "damped_wave"),
        ("def wave(): ...\nresult = interact(wave, a=1)", "wave"),
        ("class Part: ...\ndef figure():\n    return Figure(Pendulum, stage)", "pendulum"),
        ("@interact\ndef ω(): ...", "figure"),
        ("def wave(:", "figure"),
    ],
)
def test_label_is_inferred(parse_blocks, code, expected_label):
    assert parse_blocks(("", code))[0].label == expected_label


def test_names_are_unique_within_and_across_posts(parse_blocks):
    blocks = parse_blocks(("", WAVE), ("", WAVE), ("name=wave-2", WAVE))
    assert [block.label for block in blocks] == ["wave", "wave-3", "wave-2"]
    assert len({block.name for block in blocks + parse_blocks(("", WAVE), post_id="other/post")}) == 4


def test_name_survives_edits(parse_blocks):
    """The literal pins the hash, on which published links depend."""
    (original,) = parse_blocks(("", WAVE))
    _, edited = parse_blocks(("", WAVE.replace("wave", "tide")), ("source", WAVE.replace("2.0", "3.0")))
    assert original.name == edited.name == "wave-3062b69e"


def test_options_are_parsed(parse_blocks):
    blocks = parse_blocks(("", WAVE), ('source settings="a=1&b=x y"', WAVE), ("source=false", WAVE))
    assert [block.shows_source for block in blocks] == [None, True, False]
    assert blocks[1].settings == "a=1&b=x y"


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("sauce", "sauce is not an option"),
        ("source=maybe", "source takes true, false"),
        ("editable=maybe", "editable takes true, false"),
        ("name=../up", "name takes up to"),
        ("name=first", "another block of this post has name=first"),
        ('settings="a=1', "no closing quotation"),
    ],
)
def test_invalid_option_names_line(parse_blocks, options, expected_message):
    with pytest.raises(BuildError, match=rf"post\.md, line 20: .*{expected_message}"):
        parse_blocks(("name=first", WAVE), (options, WAVE))


@pytest.mark.parametrize(("options", "expected"), [("", False), ("editable", True), ("editable=false", False)])
def test_editable_option_reaches_element(parse_blocks, options, expected):
    (block,) = parse_blocks((options, WAVE))
    assert ('" editable>' in render_figure(block, "figures", include_script=False)) == expected
