import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[3] / "docs/learning/mock-api.md"
PREAMBLE, *EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
TITLES = re.findall(r"^### (.+)", PAGE.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize("example", EXAMPLES, ids=TITLES)
def test_the_manuals_example_completes_a_round_trip(example, server, capsys):
    names = {}
    source = PREAMBLE.replace("http://127.0.0.1:8000", server.url) + example
    try:
        exec(compile(source, str(PAGE), "exec"), names)
    finally:
        if "client" in names:
            names["client"].close()
    assert "06:10 at Falmouth" in capsys.readouterr().out
