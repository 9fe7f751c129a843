import shutil

from courseapp import paths
from courseapp.engine.content.cache import forget
from courseapp.practice.playground.checks import check_scenarios


def test_a_scenario_must_name_a_lesson(tmp_path, monkeypatch):
    lessons = shutil.copytree(paths.LESSONS, tmp_path / "lessons", ignore=lambda *_: ["scenarios"])
    (lessons / "scenarios").mkdir()
    (lessons / "scenarios" / "mine.yaml").write_text(
        "title: T\nsummary: S\nlesson: nowhere\ntry: [a]\nnotice: [b]\nscript: [{say: Hello}]"
    )
    monkeypatch.setattr(paths, "LESSONS", lessons)
    forget()
    try:
        [unknown_lesson] = (error.msg for error in check_scenarios())
    finally:
        forget()
    assert "mine.yaml:3: name one of round-trip" in unknown_lesson
