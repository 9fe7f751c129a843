from django import template
from django.forms import BoundField
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def focused_if_at_fault(field: BoundField) -> SafeString:
    """Render the field, with the focus if it is the first that must be typed again."""
    if not field.form.errors:
        return field.as_widget()
    # A password is never sent back to the page.
    to_retype = (other for other in field.form if other.errors or other.widget_type == "password")
    return field.as_widget(attrs={"autofocus": field is next(to_retype, None)})
