"""Which tool a clause asks for, judged by its words against the names and descriptions."""

from dataclasses import dataclass, replace

from courseapp.engine.mock.arguments.filling import Reading, read
from courseapp.engine.mock.reading import Clause, Field, Token, Toolset, ToolSketch, words
from courseapp.engine.mock.reading.declarations import MAX_COMPARED
from courseapp.engine.mock.reading.quantities import SUM

# What a word is worth. The thing that a tool takes says less than the rest of its name.
NAME, SYNONYM, OBJECT, VALUE, LABEL, DESCRIPTION = 3, 2, 1.8, 1.5, 1, 1
# How surely a look-up returns a value.
STATED, POSSIBLE = 2, 1

_CHANGING = words.DESTRUCTIVE - {"update"} | {"assign", "create", "save"}
_FIRM = words.DESTRUCTIVE - {"stop"}
_TALKING = (words.FETCHING - {"get", "list"}) | words.QUESTION_WORDS | words.REPORTING


@dataclass(frozen=True, slots=True)
class Match:
    tool: ToolSketch
    reason: str
    score: float = 0
    tokens: tuple[Token, ...] = ()
    # The words only name a thing that the tool takes, or suggest it, and do not say what to do.
    is_slight: bool = False
    # A change that is asked for by a word too loose to act on: "stop it".
    is_guess: bool = False


def best_match(clause: Clause, toolset: Toolset) -> Match | None:
    """Return the tool that the words name, or that they suggest with nothing left over."""
    return next((m for m in ranked(clause, toolset) if _is_enough(m, clause, toolset)), None)


def ranked(clause: Clause, toolset: Toolset) -> list[Match]:
    found = [match for tool in toolset.tools if (match := _match(clause, tool, toolset))]
    found = sorted(found, key=lambda match: -match.score)[:MAX_COMPARED]
    return sorted((_with_values(m, clause, toolset) for m in found), key=lambda m: -m.score)


def by_values(message: list[Clause], toolset: Toolset) -> Match | None:
    tools = (tool for tool in toolset.lookups if read(tool, message, toolset).is_telling)
    return next(
        (Match(t, "The message holds what this tool takes.", is_slight=True) for t in tools), None
    )


def can_start(clauses: list[Clause], tool: ToolSketch, toolset: Toolset) -> bool:
    """Tell whether a value here is plainly for the tool, or for one that feeds it."""
    needed = [field for field in tool.fields if field.required and field.kind == "id"]
    feeders = [f for field in needed for f in toolset.lookups if promise(f, field, tool) >= STATED]
    return any(read(other, clauses, toolset).is_telling for other in (tool, *feeders))


def promise(tool: ToolSketch, field: Field, asker: ToolSketch) -> int:
    """Return how surely a look-up returns the field."""
    needs = {(other.about, other.kind) for other in tool.fields if other.required}
    if field.kind not in ("id", "email", "number") or (field.about, field.kind) in needs:
        return 0
    about = field.about or asker.named - asker.verbs
    if about & (tool.named.difference(*(other.about for other in tool.fields)) | tool.described):
        return STATED + 1
    if field.kind == "id" and (field.counts - asker.named | about) & (
        tool.described | tool.like_named
    ):
        return STATED
    if field.kind == "number":
        is_its_price = field.is_money and tool.named & asker.named
        return POSSIBLE if is_its_price or about & (tool.like_named | tool.like_described) else 0
    # With nothing else to go on, one identifier may lead to another.
    is_linked = all(kind in ("id", "email") for _, kind in needs)
    return POSSIBLE if is_linked and not asker.action and not field.example else 0


def _is_enough(match: Match, clause: Clause, toolset: Toolset) -> bool:
    tool = match.tool
    if tool.action or (match.tokens and match.score >= OBJECT):
        return True
    reading = read(tool, [clause], toolset)
    # A day alone does not choose a tool, or "how are you today?" would.
    moments = set() if clause.has(words.FETCHING) else {"date", "time"}
    kinds = [field.kind for field in reading.values if field.kind not in moments]
    is_whole = bool(kinds) and not reading.missing
    if is_whole and ({"sum", "url"}.intersection(kinds) or (kinds[1:] and not tool.may_change)):
        return clause.asks
    is_suggested = bool(match.tokens) or (is_whole and reading.is_telling)
    return clause.asks and is_suggested and _explains_all(match, reading)


def _explains_all(match: Match, reading: Reading) -> bool:
    # A set phrase, such as "how much", asks for something that this tool may not offer.
    phrases = {sense for sense in reading.clauses[0].senses if "_" in sense}
    is_plain = all(token in match.tokens for token in reading.left_over if token.is_content)
    return is_plain and phrases <= match.tool.like_named | match.tool.like_described


def _match(clause: Clause, tool: ToolSketch, toolset: Toolset) -> Match | None:
    for token in clause.tokens if tool.name.lower() in tool.declared else ():
        if token.word == tool.name.lower() and (not tool.action or _is_asked_for(clause, token)):
            return Match(tool, "You named the tool.", 3 * NAME, (token,))
    match = _by_words(clause, tool, toolset)
    if tool.action:
        return _as_change(match, clause, toolset) if match.tokens else None
    if tool.hands_off:
        if words.MATHS & (tool.named | tool.described) and SUM.search(clause.text):
            return Match(tool, "This agent is for arithmetic.", 2 * NAME + 1, tuple(clause.body))
        return match if match.tokens else None
    # A look-up would not serve for "delete user 42".
    verb = next((token for token in clause.body if token.stem), clause.first)
    is_change = verb.word in _CHANGING and clause.mood != "question"
    return None if is_change and verb.stem not in tool.known | tool.described else match


def _by_words(clause: Clause, tool: ToolSketch, toolset: Toolset) -> Match:
    senses = clause.senses
    named, like = tool.named & senses.keys(), _synonyms_said(clause, tool, toolset)
    described = (tool.described | tool.like_described) & senses.keys() - like - named
    described |= _outcomes_said(clause, tool, toolset)
    objects = named & toolset.nouns if len(tool.named) == 1 or tool.action else frozenset()
    how = {"its name": named, "a synonym of its name": like, "its description": described}
    reason = "; ".join(
        f"“{' … '.join(token.text for token in senses[sense])}” matches {where}"
        for where, found in how.items()
        for sense in sorted(found)
    )
    said = {token for sense in named | like | described for token in senses[sense]}
    score = _score(tool, named, like, described)
    score -= sum(NAME - (LABEL if senses[s][0].after.is_value else OBJECT) for s in objects)
    tokens = tuple(sorted(said, key=lambda token: token.start))
    reason = reason or "No word names a tool, but the values are what this one takes"
    return Match(tool, f"{reason}.", score, tokens, is_slight=named <= objects and not like)


def _synonyms_said(clause: Clause, tool: ToolSketch, toolset: Toolset) -> frozenset[str]:
    """Leave out a word that another tool's phrase speaks for, as "buy" in "what did I buy"."""
    senses, like = clause.senses, tool.like_named & clause.senses.keys()
    taken = [senses[sense][-1] for sense in toolset.known & senses.keys() - like if "_" in sense]
    return frozenset(sense for sense in like if "_" in sense or senses[sense][0] not in taken)


def _outcomes_said(clause: Clause, tool: ToolSketch, toolset: Toolset) -> set[str]:
    """Match "was it cancelled?" to the tool that reads what `cancel_order` changes."""
    past = {t.stem for t in clause.tokens if t.word.endswith("ed") or t.before.word == "my"}
    changes = toolset.changes if clause.mood == "question" and not tool.action else ()
    return {verb for other in changes if other.named & tool.named for verb in other.verbs & past}


def _score(
    tool: ToolSketch, named: frozenset[str], like: frozenset[str], described: frozenset[str]
) -> float:
    adds_to_name = bool(like and (not named or like & words.synonyms(tool.named - named)))
    plain, hinted = min(len(described & tool.described), 3), bool(described - tool.described)
    # A hand-off's description is all that says what the other agent is for.
    in_prose = NAME * (plain + hinted) if tool.hands_off else DESCRIPTION * plain + 0.15 * hinted
    # Of two tools that match alike, prefer the one with less of its name unsaid.
    closeness = 0.1 * (len(named) + bool(like)) / max(len(tool.named), 1) + 0.05 * len(like)
    return NAME * len(named) + SYNONYM * adds_to_name + in_prose + closeness


def _as_change(match: Match, clause: Clause, toolset: Toolset) -> Match | None:
    """Return the match only if the clause asks for the tool's effect, and does not just name it."""
    tool = match.tool
    verbs = [said[0] for sense, said in clause.senses.items() if sense in tool.verbs]
    first = (verbs or match.tokens)[0]
    # Only "off" tells `turn_off_light` from `turn_on_light`.
    name = words.split(tool.name)
    is_opposite = "on" in name if clause.has({"off"}) else "off" in name
    if is_opposite or not _is_asked_for(clause, first):
        return None
    if not verbs:
        weight = 0 if tool.action in words.DESTRUCTIVE else _weight_as_noun(first, clause)
        return replace(match, score=match.score * weight, is_slight=False) if weight else None
    return _by_verb(match, first, clause, toolset)


def _by_verb(match: Match, first: Token, clause: Clause, toolset: Toolset) -> Match | None:
    tool = match.tool
    is_own = first.stem == words.stem(tool.action or "")
    is_bare = not match.tokens[1:] and not read(tool, [clause], toolset).is_telling
    is_vague = first.word in words.VAGUE_VERBS
    if is_bare and not is_own and (is_vague or not clause.body[1:]):
        return None
    # In "remind me to cancel it", the first verb is the request.
    is_first = not any(token.stem for token in clause.body if token.start < first.start)
    score = match.score * (1.5 if is_own else 1.3) * (1 if is_first else 0.75)
    is_slight = first.word in ("change", "make") and first.after.word in ("it", "that")
    # "Turn on the fan" names no light, and "stop it" no order.
    is_firm = first.word in _FIRM or words.stem(tool.action or "") in words.synonyms([first.stem])
    is_loose = (is_vague and first.after.word not in ("it", "them")) if is_own else not is_firm
    is_guess = is_bare and is_loose and tool.named != {first.stem}
    return replace(match, score=score, is_slight=is_slight, is_guess=is_guess)


def _is_asked_for(clause: Clause, verb: Token) -> bool:
    lead = {token.word for token in clause.tokens if token.start < verb.start}
    is_past = verb.word.endswith("ed") and lead.isdisjoint(words.DESIRES | {"be", "get", "have"})
    is_plural = verb.word.endswith("s") and verb.word[:-1] in words.VERBS
    is_fetching = (
        is_plural or clause.first.word == "list" or verb.word + verb.after.word == "tellme"
    )
    is_request = clause.mood in ("request", "command")
    return is_request and lead.isdisjoint(_TALKING) and not is_past and not is_fetching


def _weight_as_noun(noun: Token, clause: Clause) -> float:
    """Weigh "remind me" for `create_reminder`, or "I need a table" for `book_table`."""
    if noun is clause.first or noun.after.word == "me":
        return 2 if noun.after.word == "me" else 0.9
    is_listing = noun.word.endswith("s") and not clause.has({"on", "off", "to"})
    is_existing = noun.before.word in ("any", "my") or clause.first.word in words.VERBS - {"get"}
    return 0 if is_listing or is_existing else 0.8 if noun.before.word == "the" else 1.2


def _with_values(match: Match, clause: Clause, toolset: Toolset) -> Match:
    tool, reading = match.tool, read(match.tool, [clause], toolset)
    bonus = VALUE * can_start([clause], tool, toolset) + 0.15 * (not reading.missing)
    # "Issue 42" is for a tool that takes the 42, and not for `list_issues`.
    is_missed = any(t.is_value and t.before.stem in tool.named for t in reading.left_over)
    return replace(match, score=match.score + bonus + 0.02 * len(reading.values) - NAME * is_missed)
