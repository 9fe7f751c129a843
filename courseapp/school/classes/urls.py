from django.urls import path

from courseapp.school.classes import reports, views

app_name = "classes"
urlpatterns = [
    path("", views.home, name="home"),
    path("join/<slug:join_token>/", views.join, name="join"),
    path("<slug:token>/", reports.overview, name="overview"),
    path("<slug:token>/roster/", reports.roster, name="roster"),
    path("<slug:token>/roster.csv", reports.roster_csv, name="roster_csv"),
    path("<slug:token>/questions/", reports.questions, name="questions"),
    path("<slug:token>/questions.csv", reports.questions_csv, name="questions_csv"),
    path("<slug:token>/manage/", views.manage, name="manage"),
    path("<slug:token>/link/", views.replace_link, name="replace_link"),
    path("<slug:token>/remove/<int:member>/", views.remove, name="remove"),
    path("<slug:token>/delete/", views.delete, name="delete"),
    path("<slug:token>/leave/", views.leave, name="leave"),
]
