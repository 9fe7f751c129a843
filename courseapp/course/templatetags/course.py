from django import template

from courseapp.course.markup import render_inline
from courseapp.ui.code import with_code

register = template.Library()
register.filter("inline", render_inline)
register.filter(with_code)
