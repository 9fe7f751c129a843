"""The seven kinds of question."""

from courseapp.quizzes.kinds.base import Question
from courseapp.quizzes.kinds.choice import Multiple, Single
from courseapp.quizzes.kinds.fault import Fault
from courseapp.quizzes.kinds.match import Match
from courseapp.quizzes.kinds.number import Number
from courseapp.quizzes.kinds.order import Order
from courseapp.quizzes.kinds.write import Write

KINDS: dict[str, type[Question]] = {
    "single": Single,
    "multiple": Multiple,
    "order": Order,
    "match": Match,
    "fault": Fault,
    "number": Number,
    "write": Write,
}
