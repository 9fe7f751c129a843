from django import template
from django.forms import BoundField
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def focused_if_at_fault(field: BoundField) -> SafeString:
    """The field's control. A refused form opens at its first faulty field, or else its last."""
    if not field.form.errors:
        return field.as_widget()
    fields = list(field.form)
    wanted = next((each for each in fields if each.errors), fields[-1])
    return field.as_widget(attrs={"autofocus": field is wanted})
