"""The seven kinds of question."""

from courseapp.learn.quizzes.kinds.base import Question
from courseapp.learn.quizzes.kinds.choice import Multiple, Single
from courseapp.learn.quizzes.kinds.fault import Fault
from courseapp.learn.quizzes.kinds.match import Match
from courseapp.learn.quizzes.kinds.number import Number
from courseapp.learn.quizzes.kinds.order import Order
from courseapp.learn.quizzes.kinds.write import Write

KINDS: dict[str, type[Question]] = {
    "single": Single,
    "multiple": Multiple,
    "order": Order,
    "match": Match,
    "fault": Fault,
    "number": Number,
    "write": Write,
}
