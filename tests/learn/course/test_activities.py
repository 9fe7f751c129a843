"""The predictions and experiments that ship, and the pace that they give the lessons."""

import re
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from courseapp.engine.providers import DIALECTS
from courseapp.engine.snippets.dependencies import snippets_to_run
from courseapp.learn.course.blocks import Code, Directive, Heading, Prose, is_directive
from courseapp.learn.course.lessons import find_text, lesson_folders, note_folders
from courseapp.learn.course.pages import lesson_body
from courseapp.learn.course.rendering import WRITTEN_ORIGIN
from courseapp.learn.quizzes.activities import Experiment, Prediction
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.web.figures import FIGURES
from tests.learn.course.experimenting import run_programs
from tests.learn.course.snippets import code_in

MAX_IDLE_WORDS = 300
LESSONS = [folder.name[3:] for folder in lesson_folders()]
NOTES = [folder.name[3:] for folder in note_folders()]


def activities(slug, kind):
    return [found for found in catalogue().activities[slug].values() if isinstance(found, kind)]


def count_words(*texts):
    without_links = re.sub(r"\]\([^)]*\)", "", " ".join(texts))
    return sum(any(map(str.isalnum, word)) for word in without_links.split())


def words_read(lesson):
    """Count the prose, and what a reader who gets each activity right meets in it."""
    tasks = [block.body[0].text for block in lesson.blocks if is_directive(block, "experiment")]
    texts = [experiment.showed for experiment in activities(lesson.slug, Experiment)]
    for prediction in activities(lesson.slug, Prediction):
        texts += [prediction.prompt, *(option.text for option in prediction.options)]
        texts += [option.why for option in prediction.options if option.right]
    return lesson.words + count_words(*tasks, *texts)


def steps_in(blocks, dialect):
    """Yield the words of each block, captions included, and None for each thing to do."""
    for block in blocks:
        match block:
            case Prose():
                yield count_words(block.text)
            case Heading():
                yield count_words(block.title)
            case Code(language="output"):
                yield None  # Of a snippet to run.
            case Directive(name=name) if name in ("predict", "experiment", "checkpoint", *FIGURES):
                yield None
            case Directive(name="only", options=options):
                is_named = dialect in options.get("dialects", dialect).split(",")
                if is_named and dialect not in options.get("except", "").split(","):
                    yield from steps_in(block.body, dialect)
            case Directive():
                yield from steps_in(block.body, dialect)


@pytest.mark.parametrize("slug", LESSONS)
def test_a_lesson_has_three_predictions_and_three_experiments(slug):
    assert len(activities(slug, Prediction)) >= 3
    assert len(activities(slug, Experiment)) >= 3


@pytest.mark.parametrize("slug", NOTES)
def test_a_note_has_one_or_two_experiments(slug):
    assert len(activities(slug, Experiment)) in (1, 2)


@pytest.mark.parametrize("slug", LESSONS)
def test_a_reader_never_goes_long_with_nothing_to_do(slug):
    for dialect in DIALECTS:
        idle = 0
        for block in find_text(slug).blocks:
            for words in steps_in([block], dialect):
                idle = 0 if words is None else idle + words
                assert idle <= MAX_IDLE_WORDS, f"{idle} words by line {block.line}, in {dialect}"


def test_the_longest_option_is_no_guide_to_a_prediction():
    predictions = [found for slug in LESSONS for found in activities(slug, Prediction)]
    longest = [max(found.options, key=lambda option: len(option.text)) for found in predictions]
    assert sum(option.right for option in longest) <= len(predictions) / 2


def experiments_in(slug, dialect):
    """Yield each experiment with the page's sources, and the position of its own among them."""
    text = find_text(slug)
    slots = lesson_body(text, DIALECTS[dialect]).renderer.slots
    code = [block for block in code_in(text.blocks, dialect) if block.language == "python"]
    for experiment in activities(slug, Experiment):
        position = [block.line for block in code].index(slots[experiment.id].snippet.line)
        yield experiment, [block.source for block in code], position


@pytest.mark.parametrize("slug", LESSONS + NOTES)
def test_each_solution_does_its_experiment_and_nothing_else_does(slug, server):
    cases = {}
    for dialect in DIALECTS:
        for experiment, sources, position in experiments_in(slug, dialect):
            here = [source.replace(WRITTEN_ORIGIN, server.url) for source in sources]
            *earlier, own = here[: position + 1]
            solved = experiment.solve(own)
            cases[experiment.id, *earlier, solved] = True
            cases[experiment.id, *earlier, own] = False
            cases[experiment.id, *earlier, f"1 / 0\n{solved}"] = False
    runs = run_programs([sources for _, *sources in cases])
    for ((id, *_), is_solved), run in zip(cases.items(), runs, strict=True):
        answer = catalogue().activities[slug][id].answer_in(QueryDict(urlencode(run, doseq=True)))
        assert (answer is not None) == is_solved, f"{id}: {run['path']}\n{run['output']}"


@pytest.mark.parametrize("slug", LESSONS + NOTES)
def test_an_experiment_cannot_break_a_later_snippet(slug):
    for dialect in DIALECTS:
        obstacles = lesson_body(find_text(slug), DIALECTS[dialect]).renderer.script.obstacles
        for experiment, sources, position in experiments_in(slug, dialect):
            assert not obstacles[position], f"{experiment.id} cannot run in the page"
            for later in range(position + 1, len(sources)):
                builds_on_it = position in snippets_to_run(sources[: later + 1])
                assert obstacles[later] or not builds_on_it, f"{experiment.id}: {sources[later]}"
