from django.urls import path

from courseapp.practice.inspector import views

app_name = "inspector"
urlpatterns = [path("", views.home, name="home")]
