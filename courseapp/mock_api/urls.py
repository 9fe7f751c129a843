from django.urls import URLPattern

app_name = "mock_api"
urlpatterns: list[URLPattern] = []
