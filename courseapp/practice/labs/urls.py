from django.urls import path, re_path

from courseapp.practice.labs import views

app_name = "labs"
urlpatterns = [
    path("", views.home, name="home"),
    re_path(r"^api/(?P<token>[A-Za-z0-9_-]+)/(?P<path>[\s\S]*)\Z", views.api, name="api"),
    path("<slug:slug>/", views.lab_page, name="lab"),
    path("<slug:slug>/live/", views.live, name="live"),
    path("<slug:slug>/start/", views.start, name="start"),
    path("<slug:slug>/replace/", views.replace_token, name="replace"),
    path("<slug:slug>/solution/", views.solution, name="solution"),
    re_path(
        r"^(?P<slug>[\w-]+)/(?P<file>(?:starter|solution)\.(?:py|mjs))\Z",
        views.download,
        name="download",
    ),
]
