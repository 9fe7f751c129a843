import pytest

from courseapp.engine.content.parts import fill_parts


def test_a_dialects_own_part_overrides_the_common_one():
    assert '"content": text' in fill_parts("# %% user", "anthropic")
    assert '"parts"' in fill_parts("# %% user", "gemini")
    assert fill_parts("a\n// %% user\nb", "gemini", "mjs").startswith("a\nfunction user(text)")


def test_an_unknown_part_is_named():
    with pytest.raises(ValueError, match=r"gemini\.py has no part named 'nope'"):
        fill_parts("# %% nope", "gemini")
