import json
import re
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from courseapp.learn.quizzes.grading import Submission
from courseapp.learn.quizzes.models import Attempt
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.scores import lesson_score
from courseapp.learn.quizzes.sheets import find_sheet
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import PAIR, WIRE, edit, form, question, submit

pytestmark = pytest.mark.usefixtures("sample_course")
LESSON = "/lessons/basics/"


def stored():
    return list(Attempt.objects.order_by("pk").values_list("question", "answer", "correct"))


def standing():
    return lesson_score(Record(Learner.objects.get()), "basics")


def test_the_page_holds_no_answer_or_clue_before_submission(learner):
    page = learner.get(LESSON).text
    assert "In the transcript" in page
    for secret in ("resent whole", "keeps nothing", "42500", "Add the requests", "Text becomes"):
        assert secret not in page
    values = re.findall(r'<(?:input type="(?:radio|checkbox)"|option)[^>]* value="([^"]+)"', page)
    assert len(values) == 15
    assert all(re.fullmatch("[0-9a-f]{10}", value) for value in values)


def test_a_payload_in_a_question_keeps_its_own_dialect(learner):
    assert "input_tokens" in learner.get(f"{LESSON}?dialect=gemini").text


def test_a_learner_sees_the_same_order_before_and_after_their_first_save(learner):
    def order():
        return re.findall("In the transcript|At the provider|>no<", learner.get(LESSON).text)

    before = order()
    submit(learner, PAIR, {"bill": "1"})
    assert order() == before


def test_feedback_explains_the_choice_and_links_to_the_passage(learner):
    reply = submit(learner, PAIR, {"memory": "provider", "bill": "42 500"}).text
    assert "The API keeps nothing." in reply
    assert "resent whole" not in reply
    assert "Every request is billed in full." in reply
    assert 'href="/lessons/basics/#state"' in reply
    assert Attempt.objects.get(question="memory").mistakes == "provider"


def test_only_what_was_wrong_is_retried_and_first_and_best_are_both_kept(learner):
    submit(learner, PAIR, {"memory": "provider", "bill": "42500"})
    submit(learner, PAIR, {"memory": "transcript", "bill": "1"})
    assert stored() == [
        ("memory", '["provider"]', False),
        ("bill", '["42500"]', True),
        ("memory", '["transcript"]', True),
    ]
    assert (standing().first_try, standing().best) == (1, 2)


def test_a_double_click_records_one_attempt(learner):
    for _ in range(2):
        submit(learner, PAIR, {"memory": "provider", "bill": "42500"})
    assert len(stored()) == 2


def test_two_requests_that_both_read_before_either_writes_record_one_attempt(db):
    person = Learner.objects.create(key="k")
    records = [Record(person), Record(person)]
    assert not any(record.tries for record in records)
    sent = QueryDict(urlencode(form({"memory": "provider"}), doseq=True))
    for submission in [Submission(find_sheet(record, PAIR), record, sent) for record in records]:
        submission.check(person)
    assert len(stored()) == 1


def test_going_back_to_an_earlier_wrong_answer_is_a_new_try(learner):
    for option in ("provider", "weights", "provider"):
        submit(learner, PAIR, {"memory": option})
    assert len(stored()) == 3


def test_an_empty_submission_gets_a_message_and_writes_nothing(learner):
    reply = submit(learner, PAIR, {}).text
    assert "Choose one option." in reply
    assert "Type a number first." in reply
    assert not Learner.objects.exists()


def test_without_javascript_the_learner_returns_to_the_checkpoint_with_everything_there(learner):
    reply = submit(learner, PAIR, {"memory": "provider", "bill": "lots"}, headers={})
    assert reply.url == f"{LESSON}?checked={PAIR}#checkpoint-pair"
    page = learner.get(reply.url).text
    assert "The API keeps nothing." in page
    assert 'value="lots"' in page
    assert "does not read as one number" in page
    assert page.count("did not count as a try") == 1
    assert stored() == [("memory", '["provider"]', False)]


@pytest.mark.parametrize(
    "typed",
    [
        "</textarea><script>alert(1)</script>\0",
        json.dumps(
            {"role": "tool", "tool_call_id": "`<script>alert(1)</script>`\0", "content": ""}
        ),
        json.dumps({"role": "<script>alert(1)</script>"}),
    ],
)
def test_typed_markup_stays_text(learner, typed):
    for page in (submit(learner, WIRE, {"reply": typed}), learner.get("/lessons/payloads/")):
        assert "<script>alert" not in page.text
        assert "&lt;script&gt;alert" in page.text


def test_a_strangers_answers_are_their_own(learner, stranger):
    submit(learner, PAIR, {"memory": "transcript"})
    assert "resent whole" not in stranger.get(LESSON).text


def test_editing_a_question_never_regrades_what_was_stored(learner, sample_course):
    submit(learner, PAIR, {"bill": "42500"})
    edit(sample_course / "01-basics/quiz.yaml", "answer: 42500", "answer: 7")
    assert standing().best == 1
    assert "has been edited since" in learner.get(LESSON).text


def test_a_form_from_before_an_edit_is_still_read_rightly(learner, sample_course):
    posted = form({"memory": "transcript"})
    new = "options:\n          - {id: disk, text: On disk, why: Not there.}"
    edit(sample_course / "01-basics/quiz.yaml", "options:", new)
    learner.post(f"/answers/{PAIR}/", posted)
    assert stored() == [("memory", '["transcript"]', True)]


def test_answers_to_removed_options_and_questions_break_no_page(learner, sample_course):
    submit(learner, PAIR, {"memory": "provider", "bill": "1"})
    edit(sample_course / "01-basics/quiz.yaml", "id: provider", "id: server")
    edit(sample_course / "01-basics/quiz.yaml", "id: bill", "id: invoice")
    assert {learner.get(url).status_code for url in (LESSON, "/", "/progress/", "/review/")} == {
        200
    }
    assert len(stored()) == 2


def test_an_imported_right_answer_counts_but_can_be_earned_again(learner):
    submit(learner, PAIR, {"memory": "transcript"})
    Attempt.objects.update(imported=True)
    assert (standing().best, standing().earned) == (1, 0)
    assert "progress that you imported" in learner.get(LESSON).text
    submit(learner, PAIR, {"memory": "transcript"})
    assert standing().earned == 1


@pytest.mark.parametrize("key", ["lesson.basics.none", "lesson.none.pair", "exam.x", "x", "%00"])
def test_an_unknown_sheet_is_not_found(learner, key):
    assert learner.post(f"/answers/{key}/").status_code == 404


def test_values_that_the_page_never_offered_are_ignored(learner):
    reply = learner.post(f"/answers/{PAIR}/", {question("memory").field: "transcript"})
    assert reply.status_code == 302
    assert stored() == []


def test_a_lesson_page_takes_six_queries(learner, django_assert_num_queries):
    submit(learner, PAIR, {"memory": "provider", "bill": "many"})
    with django_assert_num_queries(6):
        learner.get(LESSON)


def test_grading_takes_four_reads_and_two_writes(learner, django_assert_num_queries):
    submit(learner, PAIR, {"memory": "provider"})
    with django_assert_num_queries(8) as captured:
        submit(learner, PAIR, {"memory": "transcript", "bill": "42500"})
    verbs = [query["sql"].split()[0] for query in captured]
    assert verbs == [*["SELECT"] * 3, "SAVEPOINT", "SELECT", "INSERT", "INSERT", "RELEASE"]


def test_a_typed_question_offers_its_answer_at_the_third_miss_and_not_before(learner):
    replies = [submit(learner, PAIR, {"bill": guess}).text for guess in ("1", "2", "3", "42500")]
    assert ["Show the answer" in reply for reply in replies] == [False, False, True, False]
    assert "<strong>42,500 tokens.</strong>" in replies[2]
