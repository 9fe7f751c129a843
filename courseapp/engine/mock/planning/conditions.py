"""Whether the "if" in a prompt is borne out by the results so far."""

import re

from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.conversation import Step

_NEGATED = re.compile(r"(?i)\b(?:not|no|none|never|out of|sold out)\b|n['’]t\b")
_COMPARED = re.compile(
    r"(?i)\b(?:(?P<above>over|above|more than)|under|below|(?:less|fewer) than) \W?(?P<n>\d{1,15})"
)


def holds(condition: str, steps: list[Step]) -> bool | None:
    """Judges by a comparison, a word that the results repeat, or a bare count or flag.

    Returns None if the results only come close: "delivered" does not show that it never shipped.
    """
    facts = [fact for step in steps for _, fact in step.facts]
    numbers = [fact for fact in facts if type(fact) in (int, float)]
    texts = [fact[:200] for fact in facts if isinstance(fact, str)]
    if (compared := _COMPARED.search(condition)) and numbers:
        limit = int(compared["n"])
        is_so = numbers[0] > limit if compared["above"] else numbers[0] < limit
    else:
        claimed, found = (words.stems(words.split(each)) for each in (condition, " ".join(texts)))
        if not claimed & found and claimed & thesaurus.suggesting(found):
            return None
        keys = {key for step in steps for path, _ in step.facts for key in path}
        is_about_state = bool(claimed) and not keys.isdisjoint(("status", "state", "conditions"))
        amounts = [fact for fact in facts if not isinstance(fact, str)]
        is_so = bool(claimed & found) or (not is_about_state and any(amounts[:1]))
    return bool(is_so) != bool(len(_NEGATED.findall(condition)) % 2)
