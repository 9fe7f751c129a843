from django.urls import path

from courseapp.learn.progress import views

app_name = "progress"
urlpatterns = [
    path("", views.home, name="home"),
    path("progress/", views.overview, name="overview"),
    path("progress/lessons/<slug:slug>/", views.lesson_score, name="lesson_score"),
    path("progress/lessons/<slug:slug>/reading/", views.reading, name="reading"),
    path("progress/certificate/", views.certificate, name="certificate"),
    path("certificates/<slug:token>/", views.verify, name="verify"),
]
