from collections import Counter
from itertools import count
from random import Random

import pytest
from django.template import RequestContext, Template

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.drills.conversations import load_drill_file
from courseapp.learn.drills.generating import ERROR, LEVELS, SHORT, kind_at, make_drill
from courseapp.learn.drills.kinds import KINDS
from courseapp.learn.drills.lesson_drills import lesson_drills
from courseapp.learn.drills.models import DrillAttempt
from courseapp.learn.drills.record import next_seed
from courseapp.web.learners.models import Learner
from tests.learn.progress.test_path import pass_text
from tests.school.accounts.test_transfer import export, upload

CHAT = DIALECTS["openai-chat"]


def drills_of(kind, level=SHORT):
    seeds = (seed for seed in count() if kind_at(level, CHAT, seed).id == kind)
    return (make_drill(level, CHAT, seed) for seed in seeds)


def solution(drill):
    return {"named": drill.kind.id, "place": min(drill.faulty_places, default="")}


def answer(browser, drill, **changes):
    return browser.post(drill.url, solution(drill) | changes, follow=True)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_right_answer_is_right_at_every_level(learner, level, dialect):
    drill = make_drill(LEVELS[level], DIALECTS[dialect], 7)
    assert "at fault</span>" not in learner.get(drill.url).text
    assert "<strong>Right</strong>" in answer(learner, drill).text


def test_the_solution_gives_the_providers_words_and_the_mend(learner):
    page = answer(learner, next(drills_of("unanswered-call"))).text
    assert "must be followed by tool messages" in page
    assert '<span class="gi">+' in page


def test_the_cause_and_the_fix_are_those_of_the_fault_shown(learner):
    page = answer(learner, next(drills_of("invalid-schema"))).text
    assert "nothing validated it" in page
    assert "Correct the schema" in page


def test_the_right_name_at_the_wrong_place_is_wrong(learner):
    page = answer(learner, next(drills_of("result-wrong-type")), place="messages[1]").text
    assert "You named the fault, but it is not at <code>messages[1]</code>" in page
    assert not DrillAttempt.objects.get().correct


def test_a_sound_request_and_a_bare_error_need_no_place(learner):
    answer(learner, next(drills_of("sound")), place="messages[1]")
    answer(learner, next(drills_of("orphan-result", ERROR)), place="")
    assert [*DrillAttempt.objects.values_list("correct", "place")] == [(True, "")] * 2


@pytest.mark.parametrize("bad", [{"place": ""}, {"place": "<b>\0"}, {"named": ""}, {"named": "x"}])
def test_half_an_answer_is_kept_on_the_page_and_not_counted(learner, bad):
    response = answer(learner, next(drills_of("orphan-result")), **bad)
    assert (response.status_code, response.text.count(" checked")) == (400, 1)
    assert not Learner.objects.exists()


def test_only_the_first_answer_counts_and_only_for_its_learner(learner, stranger):
    drill = next(drills_of("orphan-result"))
    answer(learner, drill, named="sound")
    assert "<strong>Not right</strong>" in answer(learner, drill).text
    assert DrillAttempt.objects.count() == 1
    assert "Next drill" not in stranger.get(drill.url).text


def test_next_keeps_the_level_and_the_choice_of_dialect(learner):
    one = learner.get("/drills/next/?level=long&in=gemini", follow=True)
    assert one.redirect_chain[0][0].startswith("/drills/long/gemini/")
    assert "/drills/next/?level=long&amp;in=gemini" in one.text
    assert '"/drills/next/?level=short"' in learner.get("/drills/next/?in=", follow=True).text


@pytest.mark.parametrize("path", ["hard/gemini/1", "long/latin/1", f"long/gemini/{10**30}"])
def test_a_link_to_no_drill_is_not_found(learner, path):
    assert learner.get(f"/drills/{path}/").status_code == 404


def test_drills_lean_towards_what_was_missed_and_progress_shows_it(learner):
    missed = drills_of("strict-schema")
    for _ in range(3):
        answer(learner, next(missed), named="sound")
    dice, own = Random(0), Learner.objects.get()

    drawn = Counter(kind_at(SHORT, CHAT, next_seed(own, SHORT, CHAT, dice)).id for _ in range(200))

    [(first, most), (_, second)] = drawn.most_common(2)
    assert (first, most > 3 * second) == ("strict-schema", True)
    assert '<span class="badge bad">0/3</span>' in learner.get("/progress/").text


def test_drills_travel_in_a_progress_file_once(learner, stranger):
    answer(learner, next(drills_of("wrong-id")))
    file = export(learner)
    upload(stranger, file)
    upload(stranger, file)
    assert '<span class="badge good">1/1</span>' in stranger.get("/drills/").text


def test_an_error_with_several_causes_names_the_others(learner):
    page = answer(learner, next(drills_of("result-not-adjacent", ERROR))).text
    assert "<dd>A call has no result. Only the request" in page


def test_a_verdict_on_another_releases_drill_is_not_shown_for_this_one(learner):
    drill = next(drills_of("orphan-result"))
    answer(learner, drill, named="sound")
    DrillAttempt.objects.update(kind="sound", correct=True)
    assert "Next drill" not in learner.get(drill.url).text
    answer(learner, drill)
    assert [*DrillAttempt.objects.values_list("kind", "correct")] == [("orphan-result", True)]


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=list(DIALECTS))
def test_every_lesson_has_three_drills_on_its_own_faults(dialect):
    taught = load_drill_file().lessons
    assert list(taught) == [lesson.slug for lesson in load_lessons()]
    for slug, kind_ids in taught.items():
        offered = {drill.kind.id for drill, _ in lesson_drills(slug, dialect, None)}
        assert len(offered) == 3
        assert offered <= set(kind_ids) <= set(KINDS)


def offer(browser, slug):
    template = Template("{% load drills %}{% drill_offer request slug %}")
    return template.render(RequestContext(browser.get("/drills/").wsgi_request, {"slug": slug}))


def test_a_lessons_drills_lead_on_to_each_other_and_back_and_show_how_they_went(learner):
    first, second, last = (drill for drill, _ in lesson_drills("round-trip", CHAT, None))
    answer(learner, second, named="sound")
    page = learner.post(f"{first.url}?lesson=round-trip", solution(first), follow=True).text
    assert f'href="{last.url}?lesson=round-trip"' in page
    assert "/lessons/round-trip/#drills" in learner.get(f"{last.url}?lesson=round-trip").text

    offered = offer(learner, "round-trip")
    assert offered.index("Right") < offered.index("Missed") < offered.index(last.url)
    assert last.kind.title not in offered
    assert offer(learner, "no-such-lesson").strip() == ""


def test_a_lesson_offers_its_drills_once_it_is_passed(learner):
    assert "?lesson=round-trip" not in learner.get("/lessons/round-trip/").text
    pass_text(learner, "round-trip")
    assert learner.get("/lessons/round-trip/").text.count("?lesson=round-trip") == 3
