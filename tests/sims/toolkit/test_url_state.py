from sims.toolkit import url_state


def test_short_text_is_oversized_if_its_escaped_form_is():
    character_count = url_state.MAX_VALUE_LENGTH // 12
    assert url_state.find_oversized_parameters({"a": "😀" * character_count}) == []
    assert url_state.find_oversized_parameters({"a": "😀" * (character_count + 1)}) == ["a"]
