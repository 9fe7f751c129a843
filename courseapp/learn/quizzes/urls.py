from django.urls import path

from courseapp.learn.quizzes import views

app_name = "quizzes"
urlpatterns = [
    path("answers/<str:key>/", views.answer, name="answer"),
    path("answers/<str:key>/draft/", views.draft, name="draft"),
    path("lessons/<slug:slug>/try/<slug:id>/", views.activity, name="activity"),
    path("exam/", views.exam_home, name="exam"),
    path("exam/<slug:token>/", views.sitting, name="sitting"),
    path("review/", views.review, name="review"),
    path("review/<slug:field>/", views.review_question, name="review_question"),
]
