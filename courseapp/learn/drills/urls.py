from django.urls import path

from courseapp.learn.drills import views

app_name = "drills"
urlpatterns = [
    path("", views.home, name="home"),
    path("next/", views.next_drill, name="next"),
    path("<slug:level>/<slug:dialect>/<int:seed>/", views.drill, name="drill"),
]
