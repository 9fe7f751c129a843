from django.urls import path
from django.views.generic import TemplateView

app_name = "course"
_page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("lessons/<slug:slug>/", _page, name="lesson"),
    path("glossary/", _page, name="glossary"),
    path("reference/", _page, name="reference"),
    path("search/", _page, name="search"),
]
