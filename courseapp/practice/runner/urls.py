from django.urls import path

from courseapp.practice.runner import views
from courseapp.practice.runner.download import download_lesson

app_name = "runner"
urlpatterns = [
    path("python.js", views.python_worker, name="python"),
    path("javascript.js", views.javascript_worker, name="javascript"),
    path("files/<slug:version>/courseapp.zip", views.own_modules, name="modules"),
    path("files/<slug:version>/<str:name>", views.runtime_file, name="file"),
    path("code/", views.saved_code, name="code"),
    path("drafts/", views.drafts, name="drafts"),
    path("exchanges/", views.exchanges, name="exchanges"),
    path("code/<slug:slug>.zip", download_lesson, name="lesson"),
]
