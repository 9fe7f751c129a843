"""The path through the real course: each lesson, its challenges and its lab."""

import re

import pytest

from courseapp.learn.course.lessons import load_lessons, load_notes
from courseapp.learn.progress.path import exercises_of
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.web.learners.achievements import award
from courseapp.web.learners.models import Achievement, Learner
from tests.learn.quizzes.course import pass_lessons, sit_exam, submit

CHALLENGE, LAB = "/playground/scenarios/be-the-runtime/", "/labs/round-trip/"


def continues_to(client, url):
    return re.findall(r'class="next-step" href="([^"]+)"', client.get(url).text)[-1]


def pass_text(client, slug):
    for checkpoint in catalogue().checkpoints[slug].values():
        answers = {question.id: question.solution() for question in checkpoint.questions}
        submit(client, f"lesson.{slug}.{checkpoint.id}", answers)


def earn(kind, slug):
    award(Learner.objects.get().pk, kind, slug)


def test_every_lesson_ends_with_a_challenge_and_then_its_lab():
    for lesson in load_lessons():
        *challenges, lab = exercises_of(lesson)
        assert ({challenge.kind for challenge in challenges}, lab.kind) == ({"challenge"}, "lab")
    assert {note.follows for note in load_notes()} == {lesson.slug for lesson in load_lessons()}


def test_continue_walks_the_whole_path_for_someone_who_skips_everything(learner):
    path = [
        url
        for lesson in load_lessons()
        for url in (lesson.url, *(exercise.url for exercise in exercises_of(lesson)))
    ]
    assert [continues_to(learner, url) for url in ["/", *path[:-1]]] == path


def test_the_home_page_leads_to_the_next_thing_not_done(learner):
    pass_text(learner, "round-trip")
    assert continues_to(learner, "/") == CHALLENGE
    earn("challenge", "be-the-runtime")
    assert continues_to(learner, "/") == continues_to(learner, "/lessons/round-trip/") == LAB
    earn("lab", "round-trip")
    assert continues_to(learner, "/") == "/lessons/declaring-tools/"


def test_what_was_skipped_does_not_pull_the_learner_back(learner):
    pass_text(learner, "round-trip")
    pass_text(learner, "declaring-tools")
    earn("lab", "declaring-tools")
    learner.post(
        "/progress/lessons/round-trip/reading/", {"place": load_lessons()[0].sections[0].anchor}
    )
    assert continues_to(learner, "/") == "/lessons/reading-the-reply/"


def test_a_lab_done_first_leads_to_its_lesson(learner):
    learner.post(
        "/progress/lessons/round-trip/reading/", {"place": load_lessons()[0].sections[0].anchor}
    )
    earn("lab", "your-runtime")
    assert continues_to(learner, "/") == "/lessons/your-runtime/"


@pytest.mark.parametrize("url", ["/", "/progress/", "/lessons/round-trip/"])
def test_each_outline_shows_what_is_done(learner, url):
    pass_text(learner, "round-trip")
    assert 'aria-label="Done"' not in learner.get(url).text
    earn("lab", "round-trip")
    assert learner.get(url).text.count('aria-label="Done"') == 1


def test_a_passed_lesson_offers_its_notes_and_the_list_shows_which_are_done(learner):
    score = "/progress/lessons/declaring-tools/"
    assert "/notes/" not in learner.get(score).text
    pass_text(learner, "declaring-tools")
    assert "/notes/structured-output/" in learner.get(score).text
    assert "Done</span>" not in learner.get("/notes/").text
    pass_text(learner, "structured-output")
    assert learner.get("/notes/").text.count("Done</span>") == 1


def test_the_certificate_counts_only_labs_and_challenges_done_here(learner):
    pass_lessons(learner)
    sit_exam(learner)
    for slug in ("round-trip", "your-runtime", "declaring-tools", "a-lab-since-removed"):
        earn("lab", slug)
    Achievement.objects.filter(slug="declaring-tools").update(imported=True)
    page = learner.post("/progress/certificate/", {"name": "Ada"}, follow=True).text
    assert "<dt>Labs done here</dt><dd>2 of 5</dd>" in page
    assert "<dt>Challenges done here</dt><dd>0 of 7</dd>" in page


def test_a_lesson_finished_before_it_had_a_framework_section_does_not_claim_that_one(learner):
    reading, last = "/progress/lessons/round-trip/reading/", load_lessons()[0].sections[-1].anchor
    learner.post(reading, {"place": last, "finished": "1"})
    assert 'aria-label="Done"' not in learner.get("/").text
    learner.post(reading, {"place": "in-your-framework", "finished": "1"})
    assert 'aria-label="Done"' in learner.get("/").text
