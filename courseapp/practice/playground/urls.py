from django.urls import path

from courseapp.practice.playground import views

app_name = "playground"
urlpatterns = [
    path("", views.home, name="home"),
    path("scenarios/<slug:slug>/", views.workbench, name="scenario"),
    path("scenarios/<slug:slug>/export/<name>", views.export, name="scenario-export"),
    path("runs/<uuid:run_id>/", views.workbench, name="run"),
    path("runs/<uuid:run_id>/export/<name>", views.export, name="run-export"),
    path("runs/<uuid:run_id>/share/", views.share, name="share"),
    path("runs/<uuid:run_id>/delete/", views.delete, name="delete"),
    path("shared/<slug:token>/", views.workbench, name="shared"),
    path("shared/<slug:token>/export/<name>", views.export, name="shared-export"),
]
