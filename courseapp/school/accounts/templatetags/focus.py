from django import template
from django.forms import BoundField
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def focused_if_at_fault(field: BoundField) -> SafeString:
    """The field's control. A refused form opens at the first field that must be typed again."""
    if not field.form.errors:
        return field.as_widget()
    # A password is never sent back to the page.
    to_retype = (each for each in field.form if each.errors or each.widget_type == "password")
    return field.as_widget(attrs={"autofocus": field is next(to_retype, None)})
