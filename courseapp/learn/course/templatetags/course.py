from django import template

from courseapp.learn.course.markup import render_inline

register = template.Library()
register.filter("inline", render_inline)
