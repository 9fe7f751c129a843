import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/learning/helpers.md"


def test_the_manuals_examples_run_as_written():
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(compile("\n".join(examples), str(PAGE), "exec"), names)
    assert {"refund_order", "issue_voucher"} <= names.keys()
