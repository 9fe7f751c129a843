from django.urls import path, re_path

from courseapp.practice.mock_api import views

app_name = "mock_api"
urlpatterns = [
    path("", views.home, name="home"),
    path("v1/models", views.endpoint, {"path": "v1/models"}, name="models"),
    re_path(r"^(?P<path>[\s\S]+)\Z", views.endpoint),
]
