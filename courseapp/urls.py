from django.urls import include, path

urlpatterns = [
    path("", include("courseapp.progress.urls")),
    path("", include("courseapp.course.urls")),
    path("", include("courseapp.quizzes.urls")),
    path("", include("courseapp.hosting.urls")),
    path("playground/", include("courseapp.playground.urls")),
    path("inspector/", include("courseapp.inspector.urls")),
    path("labs/", include("courseapp.labs.urls")),
    path("mock/", include("courseapp.mock_api.urls")),
]
