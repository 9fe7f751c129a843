from django.urls import path

from courseapp.school.classes import joining, reports, views
from courseapp.school.classes.member_page import member_page

app_name = "classes"
urlpatterns = [
    path("", views.home, name="home"),
    path("join/<slug:join_token>/", joining.join, name="join"),
    path("<slug:token>/", reports.overview, name="overview"),
    path("<slug:token>/roster/", reports.roster, name="roster"),
    path("<slug:token>/roster.csv", reports.roster_csv, name="roster_csv"),
    path("<slug:token>/roster/<int:member>/", member_page, name="member"),
    path("<slug:token>/work/", views.work, name="work"),
    path("<slug:token>/marks/", reports.marks, name="marks"),
    path("<slug:token>/gradebook.csv", reports.gradebook_csv, name="gradebook_csv"),
    path(
        "<slug:token>/gradebook-canvas.csv",
        reports.gradebook_csv,
        {"for_canvas": True},
        name="canvas_csv",
    ),
    path("<slug:token>/questions/", reports.questions, name="questions"),
    path("<slug:token>/questions.csv", reports.questions_csv, name="questions_csv"),
    path("<slug:token>/manage/", views.manage, name="manage"),
    path("<slug:token>/link/", views.replace_link, name="replace_link"),
    path("<slug:token>/instructors/", views.add_instructor, name="add_instructor"),
    path(
        "<slug:token>/instructors/<int:added>/", views.remove_instructor, name="remove_instructor"
    ),
    path("<slug:token>/remove/<int:member>/", views.remove, name="remove"),
    path("<slug:token>/delete/", views.delete, name="delete"),
    path("<slug:token>/mine/", joining.own_marks, name="own_marks"),
    path("<slug:token>/leave/", joining.leave, name="leave"),
]
