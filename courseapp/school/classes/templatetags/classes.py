from datetime import date
from typing import Any

from django import template
from django.template import RequestContext

from courseapp.school.classes.members import load_members
from courseapp.web.learners.identity import current_learner

register = template.Library()


@register.inclusion_tag("classes/due.html", takes_context=True)
def class_work(context: RequestContext) -> dict[str, Any]:
    """Show what is due in each of the learner's classes, and their marks."""
    learner = current_learner(context.request)
    classes = []
    for place in learner.memberships.select_related("classroom").order_by("-pk") if learner else ():
        [member] = load_members([place])
        undone = [mark for mark in member.own_marks if not mark.is_done]
        undone.sort(key=lambda mark: mark.due or date.max)
        overdue = [mark for mark in undone if mark.is_overdue]
        coming = undone[len(overdue) :]
        # However much is overdue, the next deadline has a place.
        classes.append((member, (overdue[: 2 if coming else 3] + coming)[:3]))
    return {"classes": classes}
