from django.urls import path, re_path

from courseapp.practice.traffic import views

app_name = "traffic"
urlpatterns = [
    path("", views.home, name="home"),
    re_path(
        r"^api/(?P<token>[A-Za-z0-9_-]+)/via/(?P<name>[^/]+)/(?P<path>[\s\S]*)\Z",
        views.via,
        name="via",
    ),
    re_path(r"^api/(?P<token>[A-Za-z0-9_-]+)/(?P<path>[\s\S]*)\Z", views.api, name="api"),
    path("live/", views.live, name="live"),
    path("start/", views.start, name="start"),
    path("replace/", views.replace_token, name="replace"),
    path("script/", views.add_step, name="add_step"),
    path("script/remove/", views.remove_steps, name="remove_steps"),
    path("clear/", views.clear, name="clear"),
    path("journal.json", views.download, name="download"),
    path("conversations/<slug:conversation>/test/", views.download_test, name="test"),
    path("conversations/<slug:conversation>/script/", views.load_script, name="load_script"),
    path("requests/<int:pk>/", views.download_request, name="request"),
    path("snippets/<slug:name>/", views.download_snippet, name="snippet"),
]
