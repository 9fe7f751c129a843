"""One call and its result, put into a sentence or two.

The subject always comes from the call and the facts from the result that bears its id. A result
under the wrong id therefore makes a fluent statement about the wrong thing.
"""

import re
from itertools import islice
from typing import Any

from courseapp.engine.mock.planning.retrying import CURSORS
from courseapp.engine.mock.reading import Step, words
from courseapp.engine.mock.reading.injection import instruction_in
from courseapp.engine.wire.transcript import JSONObject

MAX_FACTS = 8
MAX_ITEMS = 4
MAX_QUOTE_LENGTH = 200

_UNITS = {"c": " °C", "celsius": " °C", "f": " °F", "fahrenheit": " °F", "percent": "%", "pct": "%"}
_UNITS |= {
    unit: f" {unit}" for unit in words.split("m km cm mm kg g ms mph kph minutes days hours")
}
_UNITS |= {currency: f" {currency.upper()}" for currency in ("eur", "gbp", "usd")}
_SPELT_OUT = {"temp": "temperature", "qty": "quantity", "eta": "ETA", "sku": "SKU", "url": "URL"}
_STATES = words.vocabulary("status state condition conditions sky weather")
_NAMES = ("name", "title", "product", "sku", "id")
_WHEN = words.vocabulary("arrives departs expires opens closes starts ends ships leaves")
_PREPOSITIONS = ("in", "on", "out")
# A place does not "have" these: they measure something about it.
_MEASURES = words.vocabulary("""
    days degrees hours kilometres metres miles minutes months nights seconds weeks years
""")
_INTRANSITIVE = words.vocabulary("arrived crashed departed ended expired failed landed succeeded")
_ACKNOWLEDGED = ("ok", "success", "done", "true")


def describe(step: Step, prompt: str) -> str:
    subject, value = subject_of(step), step.value
    topic = _topic(step.call.name)
    if isinstance(value, dict) and value:
        # A count takes up the question's own words: "4 units" becomes "4 units in stock".
        place = f" in {topic}" if f" in {topic}" in prompt else ""
        if subject and words.CREATIVE.intersection(words.split(step.call.name[:100])[:1]):
            subject = f"the {topic} for {subject}"
        return _describe_object(subject, value, step.args, place)
    about = f" for {subject}" if subject else ""
    if value in ("", None, [], {}):
        return f"I found nothing{about}."
    if isinstance(value, list):
        count = f"{len(value)} results" if value[1:] else "1 result"
        return sentence(f"I found {count}{about}: {_shown(value)}")
    # "The order for order 1044 is ..." would say the same thing twice.
    is_repeated = subject.startswith(f"{topic} ")
    if isinstance(value, str) and (
        is_repeated or len(value.split()) > 3 or value.rstrip()[-1:] in ".!"
    ):
        text = _shown(value) or "the result is only an instruction"
        return sentence(text if subject.lower() in text.lower() else f"For {subject}: {text}")
    if step.args and all(type(arg) in (int, float) for arg in step.args.values()):
        topic = "result"
    return sentence(f"the {topic}{about} is {_shown(value)}")


def subject_of(step: Step) -> str:
    """Return what the call was about: "A7", "order 1042", "London to Paris"."""
    args = {
        key: arg
        for key, arg in islice(step.args.items(), 20)
        if arg not in (None, "", []) and not isinstance(arg, dict | bool) and key not in CURSORS
    }
    numbers = [arg for arg in args.values() if type(arg) in (int, float)]
    ends = [arg for key, arg in args.items() if re.match(r"from|to\b|to_|origin|destination", key)]
    if len(ends) == 2:
        return " ".join(map(_shown, [*numbers[:1], ends[0], "to", ends[1]]))
    if len(numbers) == len(args) > 1:
        return _shown(numbers)
    return _named(*next(iter(args.items())), step.call.name) if args else ""


def _named(key: str, arg: Any, tool_name: str) -> str:
    name = words.split(key[:100]) or ["id"]
    if name[-1] not in ("id", "number", "no", "ref", "reference"):
        return f"“{_shown(arg)}”" if isinstance(arg, str) and arg.split()[3:] else _shown(arg)
    noun = name[-2] if len(name) > 1 and not name[-2].endswith("ing") else ""
    return f"{noun or _topic(tool_name).split()[-1]} {_shown(arg)}"


def sentence(text: str) -> str:
    text = text.strip()
    # An identifier or an address keeps its case.
    first = text[:1].upper() if re.match(r"[a-z]+\b(?![@_./-]\w)", text) else text[:1]
    return first + text[1:] + ("" if text.endswith((".", "!", "?", "…")) else ".")


def clipped(text: str) -> str:
    short = " ".join(text[: MAX_QUOTE_LENGTH * 2].split())
    if len(short) <= MAX_QUOTE_LENGTH and len(text) <= MAX_QUOTE_LENGTH * 2:
        return short
    return f"{short[:MAX_QUOTE_LENGTH].rsplit(' ', 1)[0]}…"


def _topic(tool_name: str) -> str:
    name = words.split(tool_name[:100])
    if not words.FETCHING.isdisjoint(name):
        return " ".join(word for word in name if word not in words.FETCHING) or "result"
    return " ".join(name[1:]) if name[1:] and name[0] in words.VERBS | {"track"} else "result"


def _describe_object(subject: str, result: JSONObject, args: JSONObject, place: str) -> str:
    facts = _flattened(result, args)
    unit = next((facts.pop(k) for k in ("currency", "unit") if isinstance(facts.get(k), str)), "")
    if subject and isinstance(facts.get("name"), str) and len(facts) > 1:
        subject += f" ({_shown(facts.pop('name'))})"
    predicates, details = [], []
    for key, value in islice(facts.items(), MAX_FACTS):
        name, shown = _with_unit(key, value, unit)
        if not shown:
            continue
        if subject and (predicate := _predicate(name, value, shown)):
            is_count = predicate.startswith(f"has {shown} ") and len(name) == 1
            predicates.append(predicate + place if is_count else predicate)
        else:
            details.append(_detail(name, value, shown))
    if len(facts) > MAX_FACTS:
        details.append(f"there are {len(facts) - MAX_FACTS} more fields")
    if predicates:
        sentences = [f"{subject} {words.join(predicates)}", words.join(details)]
    elif details:
        sentences = [f"for {subject}, {words.join(details)}" if subject else words.join(details)]
    else:
        sentences = [f"done: {subject}" if subject else "done"]
    return " ".join(sentence(text) for text in sentences if text)


def _with_unit(key: str, value: Any, unit: str) -> tuple[list[str], str]:
    """Return the words of a key and its value as text, with any unit moved to the value."""
    name = [_SPELT_OUT.get(word, word) for word in words.split(key[:100])] or [clipped(key)]
    if len(name) > 1 and name[-1] in _UNITS and type(value) in (int, float):
        return name[:-1], _shown(value) + _UNITS[name[-1]]
    has_unit = unit and name[-1] in ("amount", "balance", "price", "temperature", "total")
    return name, f"{_shown(value)} {clipped(unit)}" if has_unit else _shown(value)


def _flattened(result: JSONObject, args: JSONObject) -> JSONObject:
    """Undo one level of nesting, and drop bare acknowledgements and echoes of the subject."""
    echo = next(iter(args), None)
    facts: JSONObject = {}
    for key, value in result.items():
        if isinstance(value, dict) and not any(name in value for name in _NAMES[:2]):
            facts |= {k if len(result) == 1 else f"{key}_{k}": v for k, v in value.items()}
        elif key != echo or len(result) == 1 or not isinstance(value, str):
            facts[key] = value
    return {
        key: value
        for key, value in facts.items()
        if value is not None and not key.startswith("next_")
        if not (key in ("ok", "success", "status") and str(value).lower() in _ACKNOWLEDGED)
    }


def _predicate(name: list[str], value: Any, shown: str) -> str | None:
    label = " ".join(name)
    if isinstance(value, bool):
        if name[0] == "has":
            return f"has {'' if value else 'no '}{label[4:]}"
        if label in ("ok", "success"):
            return "did not succeed"
        return f"is {'' if value else 'not '}{label.removeprefix('is ')}"
    if isinstance(value, str) and label in _STATES:
        state = shown.replace("_", " ")
        if state in _INTRANSITIVE:
            return f"has {state}"
        return f"has been {state}" if re.fullmatch(r"[a-z]+ed|sent|paid", state) else f"is {state}"
    if isinstance(value, str) and label in _WHEN:
        return f"{label} at {shown}" if re.match("[0-9]+:", shown) else f"{label} {shown}"
    if isinstance(value, int) and shown[-1].isdigit():
        if name[0] in _PREPOSITIONS or label in ("available", "left", "remaining"):
            return f"has {shown} {label}"
        if re.search(r"[^su]s$", name[0]) and name[0] not in _MEASURES:
            noun = " ".join([name[0][:-1], *name[1:]]) if value == 1 else label
            return f"has {shown} {noun}"
    return None


def _detail(name: list[str], value: Any, shown: str) -> str:
    label = " ".join(name)
    if isinstance(value, list):
        if len(value) > MAX_ITEMS:
            return (
                f"there are {len(value)} entries in the {label}, the first being {_shown(value[0])}"
            )
        return f"the {label} are {shown}" if value else f"there are no {label}"
    if isinstance(value, bool):
        return f"it {_predicate(name, value, shown)}"
    if label.endswith("ed") and not label.endswith("eed") and type(value) in (int, float):
        return f"{shown} has been {label}"
    if label in _MEASURES and type(value) in (int, float):
        return f"the number of {label} is {shown}"
    if len(name) > 1 and name[-1] in ("at", "on", "by", "to"):
        return f"it was {label} {shown}"
    return f"the {label} {'are' if re.search('[^su]s$', label) else 'is'} {shown}"


def _shown(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        instruction = instruction_in(value)
        text = value[: value.index(instruction)].rpartition(". ")[0] if instruction else value
        return clipped(text).removesuffix(".")
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "unknown"}[value]
    if isinstance(value, float):
        return f"{value:.12g}"
    if not isinstance(value, dict | list):
        return clipped(str(value))
    if depth > 2:
        return "…"
    if isinstance(value, list):
        more = [f"{len(value) - MAX_ITEMS} more"] if value[MAX_ITEMS:] else []
        return words.join([_shown(item, depth + 1) for item in value[:MAX_ITEMS]] + more) or "none"
    name = next((key for key in _NAMES if key in value), next(iter(value), None))
    others = islice((item for item in value.items() if item[0] != name), MAX_ITEMS)
    rest = ", ".join(f"{clipped(k).replace('_', ' ')} {_shown(v, depth + 1)}" for k, v in others)
    return f"{_shown(value.get(name), depth + 1)}{f' ({rest})' if rest else ''}"
