from django.urls import path

from courseapp.learn.course import views

app_name = "course"
urlpatterns = [
    path("lessons/<slug:slug>/", views.lesson, name="lesson"),
    path("figures/review/<slug:scenario>/", views.review, name="review"),
    path("notes/", views.notes, name="notes"),
    path("notes/<slug:slug>/", views.note, name="note"),
    path("glossary/", views.glossary, name="glossary"),
    path("reference/", views.reference, name="reference"),
    path("search/", views.search_page, name="search"),
]
