"""A message read in the light of the one before: "and B2?", "no, 1043", or an answer."""

from dataclasses import replace

from courseapp.engine.mock.arguments.free_text import dictation_start
from courseapp.engine.mock.planning.choosing import ENOUGH, best_match
from courseapp.engine.mock.planning.goals import CORRECTING, fallback, find_goals, is_verbless
from courseapp.engine.mock.planning.toolset import Goal, Toolset
from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.conversation import Conversation, Turn, asks_again

_CHOOSING = words.vocabulary("all both first former full last latter other second third whole")
_DECLINING = words.vocabulary("bye goodbye nah no nope")
_LIKEWISE = words.vocabulary("also same too well likewise")
_ADDING = _LIKEWISE | words.vocabulary("again another more")
# A second call with one of these verbs replaces what the first did.
_OVERWRITING = words.vocabulary("assign change edit mark modify reschedule set turn update")


def goals_of(conversation: Conversation, toolset: Toolset) -> list[Goal]:
    """Returns the latest message's goals. Each earlier one is read first, in its own light."""
    before: list[Goal] = []
    asked_in, is_adjacent = Turn(), False
    goals: list[Goal] = []
    for turn in [*reversed(conversation.earlier), conversation.turn]:
        if not turn.prompt:
            goals = []
            continue
        message = toolset.read(turn.prompt)
        goals = find_goals(message, toolset)
        if before and message:
            goals = _following(message, goals, before, asked_in, toolset, is_adjacent) or goals
        goals = goals or fallback(message, toolset)
        for goal in goals if before else ():
            goal.amends = _amends(goal, asked_in, toolset)
        # A question stays open through an aside such as "hang on".
        is_adjacent = bool(goals) or (is_adjacent and not asked_in.steps)
        if goals:
            before, asked_in = goals, turn
        elif turn.steps or any(c.mood == "refusal" or c.has(_DECLINING) for c in message):
            before = []
    return goals


def _amends(goal: Goal, turn: Turn, toolset: Toolset) -> bool:
    """Whether it is "make it 6" after a booking that went through, and not "another for 6"."""
    tool, message = goal.tool, goal.message
    if not tool.action or tool.action in _OVERWRITING:
        return False
    if _adds(message, _ADDING):
        return False
    if not any(s.call.name == tool.name and s.result and not s.error for s in turn.steps):
        return goal.follows is not None and goal.follows.amends
    is_partial = goal.follows is not None and not _is_whole(goal, toolset)
    # "Make" corrects only in "make it 6": "make a ticket for the printer" is a new request.
    cues = CORRECTING if goal.follows else CORRECTING - {"make"}
    return is_partial or _corrects(message, cues)


def _adds(message: list[Clause], cues: frozenset[str]) -> bool:
    return any(each.has(cues) or "also" in each.joints for each in message)


def _corrects(message: list[Clause], cues: frozenset[str]) -> bool:
    return any(each.has(cues) or "except" in each.joints for each in message)


def _is_whole(goal: Goal, toolset: Toolset) -> bool:
    said = toolset.said(goal)
    return all(each in said for each in goal.tool.fields if each.required)


def _following(
    message: list[Clause],
    own: list[Goal],
    before: list[Goal],
    turn: Turn,
    toolset: Toolset,
    is_adjacent: bool,
) -> list[Goal]:
    made = {step.call.name for step in turn.steps if step.result and not step.error}
    tried = {step.call.name for step in turn.steps}
    last = next((goal for goal in before if goal.tool.name not in tried), before[-1])
    tool = last.tool
    was_asked = is_adjacent and tool.name not in tried and not last.is_tentative
    clauses = [c for c in message if c.mood not in ("refusal", "reason") and c.opening]
    if own and own[0].tool is tool and was_asked and not own[0].follows:
        own[0].follows = last if not toolset.unexplained(own[0].clauses, tool) else None
        return own
    if not clauses or _is_new_request(clauses, last, toolset, was_asked):
        return _repeated(message, before, made) if is_adjacent and not own else []
    is_correction = _corrects(message, CORRECTING)
    is_likewise = _adds(message, _LIKEWISE)
    # A change that is asked for in full takes no amount from the one before.
    is_whole = any(each.tool is tool and _is_whole(each, toolset) for each in own)
    is_fresh = is_whole and tool.name in made and not is_likewise
    verbs = thesaurus.suggesting([words.stem(tool.action or "")])
    is_likewise |= any(c.mood == "command" and words.stem(c.opening[0]) in verbs for c in clauses)
    is_open = is_adjacent and tool.name not in made
    # "And 1043?" is too slight a reason to repeat something with effects.
    is_slight = not (is_open or is_likewise or (is_correction and is_adjacent))
    if tool.action and (is_fresh or is_slight):
        return []
    how = "answers the model's question about" if was_asked else "carries on from"
    reason = f"The message {how} “{last.clauses[-1].text}”."
    goal = Goal(tool, clauses, message, last.words, reason, follows=last, was_asked=was_asked)
    if was_asked and (start := dictation_start(tool, clauses[0])):
        goal.dictated = clauses[0].source[start:]
    wanted = [each for each in clauses if each.mood != "statement" or was_asked or is_correction]
    for some in ([each for each in wanted if not toolset.unexplained([each], tool)], wanted):
        varied = replace(goal, clauses=some)
        is_enough = some is not wanted or was_asked
        if some and is_enough and toolset.said(varied):
            return [varied]
    if wanted and toolset.can_start(wanted, tool):
        is_fed = not toolset.has_telling_value(wanted, tool)
        return [replace(goal, clauses=wanted, follows=None if is_fed else last)]
    if own or (by_value := fallback(message, toolset)):
        return own or by_value
    if _points_at_another(clauses, was_asked):
        return [replace(goal, follows=last if was_asked else None, was_asked=False)]
    return _repeated(message, before, made) if is_adjacent else []


def _is_new_request(clauses: list[Clause], last: Goal, toolset: Toolset, was_asked: bool) -> bool:
    """Whether the message has a verb or a question of its own."""
    for clause in clauses:
        found = best_match(clause, toolset)
        is_strong = found is not None and found.score >= ENOUGH and not found.is_by_object
        if is_strong and found and found.tool is not last.tool and clause.mood != "statement":
            return True
        if is_verbless(clause):
            continue
        is_aside = clause.mood == "question" and not (
            was_asked or toolset.unexplained([clause], last.tool)
        )
        is_fetching = clause.has(words.FETCHING) or "tell" in clause.opening[:3]
        is_asking = clause.mood == "question" or is_fetching
        if is_strong or (found and found.tool is not last.tool and is_asking):
            return True
        if is_asking and (last.tool.action or not (is_aside or clause.has(words.FETCHING))):
            return True
    return False


def _points_at_another(clauses: list[Clause], was_asked: bool) -> bool:
    """Whether it wants the same of something that gave no value: "and the other one?"."""
    clause = clauses[-1]
    is_elliptical = "and" in clause.joints or clause.opening[1:2] == ["about"]
    is_choice = clause.has(_CHOOSING) and (was_asked or clause.has(frozenset({"one"})))
    is_described = was_asked and clause.opening[0] == "the" and clause.mood == "command"
    is_about_you = clause.opening[-1] == "you"
    return (is_elliptical or is_choice or is_described) and is_verbless(clause) and not is_about_you


def _repeated(message: list[Clause], before: list[Goal], made: set[str]) -> list[Goal]:
    """Returns the last goals for "try again", less any change that has been made."""
    is_refused = any(clause.mood == "refusal" for clause in message)
    if is_refused or not asks_again(message[0].source):
        return []
    reason = "The message asks for the last request again."
    left = [goal for goal in before if not (goal.tool.action and goal.tool.name in made)]
    return [replace(goal, reason=reason, is_confirmed=True) for goal in left]
