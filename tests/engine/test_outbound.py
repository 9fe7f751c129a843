"""Taking a key out of what a server says."""

import json

import pytest

from courseapp.engine.outbound import redact

LONG = "AIzaSyD4-x9Qm2_Lp7Vt1Rk8Wn3Hc6Jb0Fg5Ue"


@pytest.mark.parametrize(
    ("key", "quoted"),
    [
        (LONG, LONG),
        (LONG, LONG[:30]),
        (LONG, "****g5Ue"),
        (LONG, "AIzaSy…"),
        ("sk-1234", "sk-1234"),
        ("topsecretword", "topsecretword"),
        ("sk-local-77f3", "sk-...77f3"),
    ],
)
def test_an_error_loses_the_key_and_stays_json(key, quoted):
    text = redact(json.dumps(f"Wrong:\n{quoted}, sorry.", ensure_ascii=False), key, is_error=True)
    assert json.loads(text) == "Wrong:\n[key], sorry."


@pytest.mark.parametrize("key", ["", "x", "any", "ollama", "EMPTY", "1234", "sk-no-key-required"])
@pytest.mark.parametrize("is_error", [False, True])
def test_a_placeholder_mangles_nothing(key, is_error):
    text = "Field required: x, or any of 1234, must not be EMPTY (ollama) ***"
    assert redact(text, key, is_error=is_error) == text
