import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from courseapp.hosting.quota import QUOTA
from courseapp.learn.quizzes.models import Attempt
from courseapp.school.accounts import progress_file, transfer
from courseapp.school.accounts.ownership import RULES, rows_of
from courseapp.web.learners.achievements import award
from courseapp.web.learners.models import Learner
from courseapp.web.learners.stored_rows import ROW_BYTES
from tests.school.accounts.people import (
    counts,
    give_one_of_everything,
    sign_in,
    sign_up,
    start_anonymously,
    who,
)


def upload(browser, content):
    raw = content if isinstance(content, bytes) else content.encode()
    return browser.post("/account/import/", {"file": SimpleUploadedFile("progress.json", raw)})


def export(browser):
    return browser.get("/account/export/").text


@pytest.fixture
def file(learner):
    give_one_of_everything(start_anonymously(learner))
    return export(learner)


def test_progress_arrives_whole_and_marked_as_imported(file, stranger):
    assert upload(stranger, file).status_code == 302

    assert export(stranger) == file
    for model, rule in RULES.items():
        rows = rows_of(who(stranger), model)
        if rule.exported_as == "code":
            # It earns nothing, so it needs no mark.
            assert rows.count() == 1
        elif rule.exported_as:
            assert {row.imported for row in rows} == {True}
        else:
            assert not rows.exists()


def test_an_export_holds_no_key_to_anything(file, learner):
    ada = who(learner)

    for secret in (ada.key, ada.certificates.get().token, ada.sittings.get().token):
        assert secret not in file


def test_importing_twice_adds_nothing(file, stranger):
    upload(stranger, file)
    assert "has been added" in stranger.get("/account/").text
    upload(stranger, file)

    assert "You already have everything" in stranger.get("/account/").text
    assert export(stranger) == file
    assert Learner.objects.count() == 2


def test_importing_ones_own_export_marks_nothing(file, learner):
    upload(learner, file)

    assert export(learner) == file
    for model, rule in RULES.items():
        assert (
            rule.exported_as in (None, "code") or not model.objects.filter(imported=True).exists()
        )


def test_signing_in_where_a_copy_was_imported_keeps_the_originals(file, learner, stranger):
    sign_up(learner)
    before = counts(who(learner))
    upload(stranger, file)

    sign_in(stranger)

    assert counts(who(stranger)) == before
    assert not who(stranger).attempts.filter(imported=True).exists()


def test_a_visitor_with_nothing_exports_a_file_that_imports(learner, stranger):
    empty = export(learner)

    assert not Learner.objects.exists()
    assert upload(stranger, empty).status_code == 302


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_again_on_windows_reads_the_same(file, stranger, encoding):
    upload(stranger, file.replace("\n", "\r\n").encode(encoding))

    assert export(stranger) == file


def edited(*path, to):
    def edit(file):
        node = data = json.loads(file)
        for key in path[:-1]:
            node = node[key]
        node[path[-1]] = to
        return json.dumps(data)

    return edit


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda file: "", "is empty"),
        (lambda file: file[:-40], "cut short or is not JSON"),
        (lambda file: b"\x89PNG\xff", "not UTF-8"),
        (lambda file: "[" * 100_000, "Nested more than 64"),
        (lambda file: '{"messages": []}', "not a progress file"),
        (lambda file: file.replace('"exams"', '"attempts": [], "exams"'), '"attempts" twice'),
        (lambda file: file.replace('"slug"', '"sl\\u0075g": "a", "slug"'), '"slug" twice'),
        (edited("version", to=4), "newer release"),
        (edited("attempts", 0, "correct", to="yes"), "attempts[0].correct"),
        (edited("attempts", 0, "question", to="a\x00"), "attempts[0].question: should be an id"),
        (edited("attempts", 0, "mistakes", to=["\x00"]), "attempts[0].mistakes[0]"),
        (edited("attempts", 0, "answer", to=["\ud800"]), "surrogate"),
        (edited("attempts", 0, "created_at", to="9999-12-31T23:59:59-12:00"), "in the future"),
        (edited("attempts", 0, "created_at", to="2024-01-01T00:00:00"), "timezone"),
        (edited("attempts", 0, "created_at", to=1_700_000_000), "should be a time"),
        (edited("exams", 0, "total", to=10**30), "exams[0].total"),
        (edited("exams", 0, "right", to=3), "more right answers than questions"),
        (edited("achievements", 0, "kind", to="medal"), "achievements[0].kind"),
        (edited("certificates", to=[]), "certificates"),
    ],
)
def test_a_damaged_file_changes_nothing_and_says_why(file, stranger, damage, reason):
    response = upload(stranger, damage(file))

    assert response.status_code == 400
    assert reason in response.context["import_error"]
    assert Learner.objects.count() == 1


def test_imports_cannot_add_up_past_the_limit(file, stranger, monkeypatch, settings):
    settings.PUBLIC_URL = "http://testserver"
    monkeypatch.setattr(transfer, "MAX_BYTES", len(file))
    upload(stranger, file)

    response = upload(stranger, edited("attempts", 0, "question", to="another")(file))

    assert "the most that a file can carry" in response.text
    assert export(stranger) == file
    assert Learner.objects.count() == 2


def fill(learner, size, answer):
    """Store exam answers, which an export indents the most, until the quota counts `size`."""
    now, text = timezone.now(), json.dumps(answer)
    exam = learner.sittings.create(token="t", questions="exam-one", finished_at=now, total=1)
    fields = {"question": "q" * 40, "source": "exam", "dialect": "openai-responses", "answer": text}
    Attempt.objects.bulk_create(
        Attempt(
            learner=learner,
            sitting=exam,
            correct=False,
            token=str(n),
            created_at=now - timedelta(seconds=n),
            **fields,
        )
        for n in range(size // (ROW_BYTES + len(text)))
    )


@pytest.mark.parametrize("answer", [["a"], list("abcdefgh"), ['李"\n' * 3000]], ids=len)
def test_the_export_of_a_full_quota_is_within_the_limit(learner, answer):
    fill(start_anonymously(learner), QUOTA // 100, answer)

    assert len(export(learner)) * 100 < progress_file.MAX_BYTES * 0.9


@pytest.mark.parametrize(
    ("size", "answer"), [(QUOTA, ["x" * 10_000]), (10_100 * 255, ["a"])], ids=["bytes", "rows"]
)
def test_a_large_export_imports(learner, stranger, size, answer):
    fill(start_anonymously(learner), size, answer)
    file = export(learner)

    assert upload(stranger, file).status_code == 302
    assert export(stranger) == file


@pytest.fixture
def zipped(learner, monkeypatch):
    """Export three times as much as one file can carry."""
    for module in (progress_file, transfer):
        monkeypatch.setattr(module, "MAX_BYTES", 10_000)
    owner = start_anonymously(learner)
    give_one_of_everything(owner)
    for n in range(10):
        owner.code_drafts.create(key=f"snippet-{n}", source=f"{n}" * 3000, revision=0)
    return learner.get("/account/export/").content


def unordered(browser):
    file = json.loads(transfer.export_progress(who(browser)))
    return {name: sorted(map(str, rows)) for name, rows in file.items() if isinstance(rows, list)}


def test_an_export_over_the_limit_imports(zipped, learner, stranger):
    assert upload(stranger, zipped).status_code == 302
    assert unordered(stranger) == unordered(learner)
    assert upload(stranger, zipped).status_code == 302
    assert unordered(stranger) == unordered(learner)


def test_each_part_of_an_export_imports_by_itself(zipped, learner, stranger):
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        for name in archive.namelist():
            assert upload(stranger, archive.read(name)).status_code == 302

    assert unordered(stranger) == unordered(learner)


def test_a_public_site_takes_one_part_at_a_time(zipped, stranger, settings):
    settings.PUBLIC_URL = "http://testserver"

    assert "Unzip that file" in upload(stranger, zipped).context["import_error"]


def test_a_damaged_zip_says_what_was_added(zipped, stranger):
    with zipfile.ZipFile(longer := io.BytesIO(zipped), "a") as archive:
        archive.writestr("notes.txt", "{}")

    assert "damaged. Nothing was changed" in upload(stranger, zipped[:-40]).text
    assert "parts before that one were added" in upload(stranger, longer.getvalue()).text


def test_the_address_that_a_refused_file_leaves_behind_opens_the_account_page(learner):
    assert learner.get("/account/import/").url == "/account/"


def upload_attempt(browser, version=2, **fields):
    attempt = {
        "question": "write-first-result",
        "source": "checkpoint",
        "answer": ["{}"],
        "correct": True,
        "mistakes": [],
        "created_at": "2026-01-31T09:30:00Z",
    }
    file = json.loads(transfer.export_progress(None)) | {
        "version": version,
        "attempts": [attempt | fields],
    }
    upload(browser, json.dumps(file))
    return browser.get("/account/")


def test_an_imported_answer_keeps_its_dialect(learner):
    upload_attempt(learner, dialect="gemini")
    assert learner.get("/account/export/").json()["attempts"][0]["dialect"] == "gemini"


@pytest.mark.parametrize(
    ("answer", "kept"),
    [([" " * 50_000 + "{}"], "{}"), (["x" * 10**6], "x" * 10_000), (["y" * 11] * 1000, "y" * 11)],
    ids=["padded", "long", "many parts"],
)
def test_an_answer_longer_than_can_be_typed_is_cut_and_keeps_its_mark(learner, answer, kept):
    reply = upload_attempt(learner, version=1, answer=answer, mistakes=["m" * 500] * 500)
    assert "were cut to that, and keep their marks: 1 in all" in reply.text
    attempt = who(learner).attempts.get()
    assert (attempt.given, attempt.correct) == ((kept,), True)
    assert len(attempt.mistakes) < 10_000


@pytest.mark.parametrize("url", ["/labs/", "/labs/round-trip/", "/progress/"])
def test_an_imported_lab_pass_is_marked_until_it_is_earned(learner, url):
    ada = start_anonymously(learner)
    ada.achievements.create(kind="lab", slug="round-trip", imported=True)
    assert ">Imported<" in learner.get(url).text
    award(ada.pk, "lab", "round-trip")
    assert ">Imported<" not in learner.get(url).text
