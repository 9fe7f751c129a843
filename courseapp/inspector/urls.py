from django.urls import path

from courseapp.inspector import views

app_name = "inspector"
urlpatterns = [path("", views.home, name="home")]
