"""Whether something that was said belongs in a field, and what shows that it does."""

import re
from dataclasses import dataclass
from typing import Any

from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.mock.reading.lexing import MONTHS
from courseapp.engine.mock.reading.mentions import Mention, without_possessive

# Evidence this strong marks a value as one field's, whatever else is said.
TELLING = 4
# An identifier has this much when the word before it says what it is.
LABELLED = 6

# The word before a value says which field it is for.
_ROLES = [
    (words.vocabulary(fields), words.vocabulary(cues))
    for fields, cues in {
        "from origin source start departure pickup checkin base": "from between",
        "to destination target end recipient dest dropoff checkout payee": "to into until",
        "target to language lang": "in into to",
        "city location place town country harbour timezone": "in at near",
        "restaurant venue": "at",
        "attendee attendees participants": "with",
        "assignee channel": "to",
        "artist author b y divisor denominator factor": "by",
        "guests party people seats size": "for of",
        "max maximum budget": "under below than",
        "min minimum": "over above least",
        "limit count results k n": "top first last",
        "name title": "called named titled",
        "name": "under",
    }.items()
]
_NAMES_BY_CUE = {
    cue: frozenset().union(*(names for names, others in _ROLES if cue in others))
    for _, cues in _ROLES
    for cue in cues
}
_HOSTS = words.vocabulary("domain host hostname ip server")
BUSINESSES = words.vocabulary("bar business cafe hotel pub restaurant shop store venue")
_BY_FORM: dict[str, tuple[str, ...]] = {"datetime": ("date", "time"), "url": ("url", "path")}
_BY_FORM |= {kind: (kind,) for kind in ("date", "time", "email", "path", "sum")}
_ADDRESSING = words.vocabulary("ask email message remind tell text")
_DATING = MONTHS | words.vocabulary("during from in since until")
_PROSE = ("query", "text", "title")


@dataclass(frozen=True, slots=True)
class Evidence:
    weight: float
    # Follows "You wrote X, ".
    reason: str


@dataclass(frozen=True, slots=True)
class Context:
    """What a mention is weighed against, apart from the field."""

    tool: ToolSketch
    # The identifiers of every tool on offer, since one of them may have the better claim.
    identifiers: tuple[Field, ...]
    # The model has just asked for this tool's missing values.
    was_asked: bool = False


def weigh(field: Field, mention: Mention, context: Context) -> Evidence | None:
    """Returns the best evidence that the mention is this field's value, if there is any."""
    if field.kind in _BY_FORM and mention.kind in _BY_FORM[field.kind]:
        found: Evidence | None = Evidence(5, f"which has the form of {_a(mention.kind)}")
    elif field.kind in _PROSE or field.kind in ("path", "sum"):
        weight = 5 if field.kind == "path" else 3
        found = Evidence(weight, "in quotation marks") if mention.kind == "quoted" else None
        found = found or (_name(field, mention, context) if field.kind == "path" else None)
    elif field.kind == "id":
        found = _identifier(field, mention, context)
    elif field.kind in ("integer", "number"):
        # A tool that sets a value needs the value itself, which a step from it does not give.
        is_step = mention.is_step and context.tool.action == "set"
        is_number = mention.kind == "number" and not is_step
        found = _quantity(field, mention, context) if is_number else None
    elif field.kind == "currency":
        found = _currency(mention)
    else:
        found = _name(field, mention, context) if field.kind in ("name", "place") else None
    if found is None or not (field.kind == "datetime" or fits(field.schema, spelt(field, mention))):
        return None
    return Evidence(found.weight + 2 * has_role(field, mention) + field.required / 2, found.reason)


def spelt(field: Field, mention: Mention) -> Any:
    """Returns the mention as the field wants it: "a7" as A7, "euros" as EUR."""
    text = mention.text
    if field.schema["type"] != "string":
        if mention.kind != "number":
            return text
        return int(float(text)) if float(text).is_integer() else float(text)
    if field.kind == "time":
        return f"{text}:00Z" if field.schema.get("format") == "time" else text
    if field.kind == "currency":
        return mention.currency or words.currency(text.lower().split()[-1]) or text
    if mention.kind in ("name", "phrase") and BUSINESSES.isdisjoint(field.name):
        text = without_possessive(mention)
    if mention.kind in ("code", "phrase") and _is_in_capitals(field, text):
        # "A7s" is more than one A7.
        return re.sub(r"(?<=\d)s$", "", text).upper()
    return text.title() if field.kind == "place" and text.islower() and "'" not in text else text


def has_form(field: Field, mention: Mention) -> bool:
    """Whether its form alone marks the value as meant for this field."""
    if mention.kind not in ("code", "number") or mention.currency:
        return False
    text = str(spelt(field, mention))
    if field.example and _form(field.example) == _form(text):
        return True
    # Any number would match a pattern of digits.
    is_particular = mention.kind == "code" or (not field.example and len(text) > 3)
    return is_particular and "pattern" in field.schema and fits(field.schema, text)


def has_role(field: Field, mention: Mention) -> bool:
    """Whether the word before it points to this field, as "from" does to `origin`."""
    return not _NAMES_BY_CUE.get(mention.preposition, frozenset()).isdisjoint(field.name)


def _identifier(field: Field, mention: Mention, context: Context) -> Evidence | None:
    is_labelled = mention.label in (field.about or context.tool.named)
    is_sparse = not field.example and "pattern" not in field.schema
    if mention.kind in ("name", "phrase"):
        # With no form to go by, a look-up may as well try the user's own word.
        is_code = mention.text.isupper() and (is_labelled or not is_sparse)
        may_try = is_sparse and field.required and not context.tool.action
        is_named = mention.kind == "name" and is_labelled and is_sparse
        return Evidence(1, "the only thing named") if is_code or may_try or is_named else None
    if mention.kind not in ("code", "number", "quoted") or mention.currency:
        return None
    if is_labelled and not (_counts(mention) and len(mention.text) < 3):
        return Evidence(LABELLED + has_form(field, mention), f"after “{mention.before}”")
    if mention.kind == "number" and _is_another_number(field, mention, context):
        return None
    others = [each for each in context.identifiers if each.about != field.about]
    if any(mention.label in each.about for each in others) and not has_form(field, mention):
        return None
    if has_form(field, mention) and not (_counts(mention) and len(mention.text) < 3):
        shown = f"is like the example {field.example}" if field.example else "fits the pattern"
        return Evidence(5, f"which {shown}")
    if any(has_form(each, mention) for each in others) or not field.required:
        return None
    if mention.kind != "number":
        prefix = mention.text.partition("-")[0].lower()
        is_marked = len(prefix) > 2 and any(word.startswith(prefix) for word in field.name)
        return Evidence(3 + 2 * is_marked, "which is a code")
    is_bare = not _counts(mention) and mention.text.isdigit()
    is_long = not field.example or len(mention.text) >= len(field.example)
    if is_bare and is_long:
        return Evidence(2 if len(mention.text) > 2 else 1, "a number that counts nothing")
    return None


def _is_another_number(field: Field, mention: Mention, context: Context) -> bool:
    """Whether it is a count, a house's number, a year, or said to be some other thing's number."""
    if _counts(mention) and (mention.is_before_name or re.search("[^su]s$", mention.after)):
        return True
    if mention.before in _DATING and re.fullmatch(r"(?:19|20)\d\d", mention.text):
        return True
    return mention.is_titled and mention.label not in field.units | context.tool.known


def _quantity(field: Field, mention: Mention, context: Context) -> Evidence | None:
    numeric = [each for each in context.tool.fields if each.kind in ("integer", "number")]
    if mention.currency and field.is_money:
        return Evidence(5, "a sum of money")
    if words.stem(mention.after) in field.units or mention.after in field.name:
        return Evidence(5, f"before “{mention.after}”")
    if mention.after == "from" and not numeric[0].is_money and numeric[1:] == [field]:
        return Evidence(4, "which is taken from the other number")
    if mention.label in field.about:
        return Evidence(5, f"after “{mention.before}”")
    is_claimed = any(mention.label in each.about for each in context.identifiers)
    if is_claimed and not (
        _counts(mention) or mention.label in context.tool.named - _nouns(context)
    ):
        return None
    if mention.before == "the" or any(has_form(each, mention) for each in context.identifiers):
        return None
    if _counts(mention) or mention.currency:
        # "3 days" is no amount of money, but "3 pizzas" is a quantity and "5 miles" a value.
        is_open = not field.about or not {"quantity", "qty", "count"}.isdisjoint(field.name)
        is_open = is_open or words.stem(mention.after) in context.tool.known
        is_open = is_open or (field.required and not context.tool.action)
        is_open = is_open or (field.required and mention.after in ("degrees", "percent", "%"))
        return Evidence(2, f"before “{mention.after}”") if is_open else None
    if has_role(field, mention):
        return Evidence(2, f"after “{mention.before}”")
    if field.required or (len(numeric) == 1 and context.tool.action):
        return Evidence(2, "a number that counts nothing else")
    return None


def _nouns(context: Context) -> frozenset[str]:
    return frozenset().union(*(each.about for each in context.tool.fields if each.kind == "id"))


def _currency(mention: Mention) -> Evidence | None:
    is_code = mention.kind == "name" and re.fullmatch("[A-Z]{3}", mention.text)
    is_word = mention.kind in ("name", "phrase") and words.currency(
        mention.text.lower().split()[-1]
    )
    return (
        Evidence(4, "which is a currency") if is_code or is_word or mention.kind == "sign" else None
    )


def _name(field: Field, mention: Mention, context: Context) -> Evidence | None:
    is_labelled = mention.label in field.about or words.stem(mention.after) in field.about
    is_labelled = is_labelled or (mention.before,) == field.name
    is_cued = is_labelled or has_role(field, mention)
    if mention.kind in ("address", "path") and not _HOSTS.isdisjoint(field.name):
        return Evidence(5, "which has the form of a host's name")
    if not (field.required or is_cued) or mention.kind in ("date", "time", "sum", "sign"):
        return None
    if field.kind == "place" and _is_no_place(mention):
        return None
    if mention.kind == "number":
        return Evidence(2, f"after “{mention.before}”") if mention.label in field.about else None
    if _is_in_capitals(field, "") and mention.kind in ("name", "phrase"):
        is_short = len(mention.text) <= max(len(field.example or ""), 4) and mention.text.islower()
        is_alike = mention.text.isupper() or is_short
        return Evidence(2, f"which is like the example {field.example}") if is_alike else None
    if mention.kind != "phrase":
        weight = 3 if mention.kind in ("name", "quoted") else 1.6
        # "From London to Madrid" is about Madrid, unless the field is for the start.
        is_left = mention.preposition == "from" and not is_cued
        return Evidence(weight + 2 * is_labelled - is_left / 2, "which is a name")
    return _phrase(field, mention, context, is_cued=is_cued)


def _is_no_place(mention: Mention) -> bool:
    """Whether the name is a month's, an addressee's, or a business's such as "Luigi's"."""
    is_business = re.fullmatch(r"\w+['’]s", without_possessive(mention)) is not None
    return is_business or mention.text.lower() in MONTHS or mention.before in _ADDRESSING


def _phrase(field: Field, mention: Mention, context: Context, *, is_cued: bool) -> Evidence | None:
    """Weighs words without capitals, which are a name only by where they stand."""
    stem, is_counted = words.stem(mention.text.lower()), mention.before.isdigit()
    is_unit = words.currency(mention.text) or any(stem in f.units for f in context.tool.fields)
    if (is_counted and is_unit) or (stem in context.tool.described and not is_cued):
        return None
    if field.kind == "place" and mention.before in words.DETERMINERS - {"the"}:
        return None
    is_governed = mention.preposition in words.PREPOSITIONS
    is_beside = (
        mention.label in context.tool.known or words.stem(mention.after) in context.tool.known
    )
    is_alone = not mention.before and not mention.after
    if field.kind == "name" and is_counted:
        return Evidence(2, "which is the thing counted")
    is_verb = mention.before == "to" and mention.text in words.CREATIVE | words.DESTRUCTIVE
    if not is_cued and (is_verb or mention.before in ("is", "was")) and field.kind == "place":
        return None
    if is_cued or is_governed:
        return Evidence(1.5 + 2 * (mention.label in field.about), f"after “{mention.before}”")
    if is_beside or is_alone or context.was_asked or (mention.text.istitle() and not mention.after):
        return Evidence(1, "which names nothing else")
    # Any other word may be a verb or an adjective, which is too little to act on.
    may_try = field.kind == "name" and mention.before and not context.tool.action
    return Evidence(0.5, "which names nothing else") if may_try else None


def _counts(mention: Mention) -> bool:
    """Whether a noun follows the number, as in "3 days" or "2 of them"."""
    after = mention.after
    is_noun = after.isalpha() and after not in words.EMPTY and not after.endswith(("ed", "ly"))
    return mention.kind == "number" and (is_noun or after in ("of", "%"))


def _is_in_capitals(field: Field, text: str) -> bool:
    if field.example:
        return field.example.isupper()
    pattern = field.schema.get("pattern")
    return bool(pattern and text and not fits(field.schema, text))


def _form(text: str) -> str:
    """`B2` is like `A7`, and `1043` like `1042`; a longer prefix such as `TRK` must be the same."""
    if text.isdigit():
        return "9" * len(text) if len(text) > 2 else text
    return re.sub(r"\d+", "9", re.sub(r"(?<![A-Z])[A-Z](?![A-Z])", "A", text.upper()))


def _a(kind: str) -> str:
    return {"email": "an e-mail address", "url": "a URL"}.get(kind, f"a {kind}")
