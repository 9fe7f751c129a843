import json
import re
from io import BytesIO

import pytest
from django.test import Client

from courseapp.practice.runner.models import MAX_SOURCE_LENGTH, CodeDraft
from courseapp.school.accounts import ownership
from courseapp.web.learners import stored_rows
from courseapp.web.learners.models import Learner
from tests.school.accounts.people import who

URL, KEY, LAB = "/runner/drafts/", "lab:round-trip:python", "/labs/round-trip/"


def save(browser, source, page="one", revision=1, key=KEY, **fields):
    return browser.post(
        URL, {"key": key, "source": source, "page": page, "revision": revision, **fields}
    )


def embedded(browser, url=LAB):
    script = re.search(r'id="code-drafts"[^>]*>(.*?)</script>', browser.get(url).text)
    return {key: draft["source"] for key, draft in json.loads(script[1])["drafts"].items()}


def test_code_comes_back_as_text_to_its_owner_on_its_own_page(learner, stranger):
    source = "\t</script><b>é 李 {{ x }}\n\n"
    save(learner, source)
    save(learner, "snippet\0", key="0123456789ab")
    assert embedded(learner) == {KEY: source}
    assert embedded(learner, "/labs/your-runtime/") == {}
    for url in ("/lessons/round-trip/", "/reference/"):
        assert embedded(learner, url) == {"0123456789ab": "snippet\0"}
        assert "no-store" in learner.get(url)["Cache-Control"]
    assert embedded(stranger) == stranger.get(URL).json()["drafts"] == {}
    assert Learner.objects.count() == 1


def test_a_late_save_is_ignored_even_after_a_reset(learner):
    save(learner, "", revision=2)
    assert save(learner, "late", revision=1).status_code == 200
    assert embedded(learner) == {KEY: ""}


def test_code_that_a_page_has_not_seen_is_replaced_only_when_asked(learner):
    seen = save(learner, "first").text
    assert save(learner, "second", page="two", seen=seen).status_code == 200
    assert save(learner, "stale", revision=2, seen=seen).status_code == 409
    assert save(learner, "", revision=3, seen=seen).status_code == 409
    assert embedded(learner) == {KEY: "second"}
    assert save(learner, "mine", revision=4, seen=seen, overwrite=1).status_code == 200
    assert embedded(learner) == {KEY: "mine"}


@pytest.mark.parametrize(
    ("fields", "status"),
    [({"key": "a b"}, 400), ({"key": "a\n"}, 400), ({"source": "x" * 100_001}, 413)],
)
def test_a_bad_save_changes_nothing(learner, fields, status):
    save(learner, "x" * MAX_SOURCE_LENGTH)
    assert save(learner, **{"source": "new", "revision": 2, **fields}).status_code == status
    assert len(CodeDraft.objects.get().source) == MAX_SOURCE_LENGTH


def test_a_page_left_open_does_not_write_to_the_next_person(learner, stranger):
    save(learner, "mine")
    assert save(stranger, "mine too", owner=learner.get(URL).json()["owner"]).status_code == 403
    assert CodeDraft.objects.count() == 1


@pytest.mark.parametrize(("later", "kept"), [("later", "later"), ("", "earlier")])
def test_a_merge_keeps_the_later_code_unless_it_was_reset(learner, stranger, later, kept):
    save(learner, "earlier")
    save(stranger, later)
    save(stranger, "only here", key="lab:round-trip:javascript")
    ownership.merge(who(stranger), into=who(learner))
    assert embedded(learner) == {KEY: kept, "lab:round-trip:javascript": "only here"}
    assert "earlier" in learner.get("/runner/code/").text


def test_code_is_exported_and_an_old_file_does_not_replace_newer_code(learner):
    save(learner, "print('é')\n")
    file, elsewhere = learner.get("/account/export/").content, Client()
    elsewhere.post("/account/import/", {"file": BytesIO(file)})
    assert embedded(elsewhere) == {KEY: "print('é')\n"}
    save(learner, "newer", revision=2)
    for _ in range(2):
        learner.post("/account/import/", {"file": BytesIO(file)})
        assert embedded(learner) == {KEY: "newer"}
        assert who(learner).code_drafts.count() == 2


def test_a_file_whose_code_is_not_text_is_refused(learner):
    save(learner, "marker")
    file = learner.get("/account/export/").content.replace(b"marker", rb"\ud800")
    assert learner.post("/account/import/", {"file": BytesIO(file)}).status_code == 400
    assert embedded(learner) == {KEY: "marker"}


def test_code_counts_against_the_quota_and_outlasts_a_reset_of_progress(learner):
    save(learner, "é" * 5000)
    ownership.reset(who(learner))
    assert stored_rows.measure(who(learner)) == len(json.dumps("é" * 5000)) + stored_rows.ROW_BYTES


def test_an_edit_of_a_snippet_that_no_lesson_has_any_more_can_still_be_read(learner, stranger):
    for number in range(11):
        save(learner, f"edit_{number}_ = '<i>'", key=f"{number:012x}")
    first, second = (learner.get(f"/runner/code/?page={page}").text for page in (1, 2))
    assert ("edit_10_" in first, "edit_0_" in first, "edit_0_" in second) == (True, False, True)
    assert "<i>" not in first
    assert "Nothing yet" in stranger.get("/runner/code/").text
