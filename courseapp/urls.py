from django.urls import include, path

from courseapp.hosting import errors

urlpatterns = [
    path("", include("courseapp.learn.progress.urls")),
    path("", include("courseapp.learn.course.urls")),
    path("", include("courseapp.learn.quizzes.urls")),
    path("drills/", include("courseapp.learn.drills.urls")),
    path("account/", include("courseapp.school.accounts.urls")),
    path("classes/", include("courseapp.school.classes.urls")),
    path("playground/", include("courseapp.practice.playground.urls")),
    path("inspector/", include("courseapp.practice.inspector.urls")),
    path("labs/", include("courseapp.practice.labs.urls")),
    path("traffic/", include("courseapp.practice.traffic.urls")),
    path("runner/", include("courseapp.practice.runner.urls")),
    path("mock/", include("courseapp.practice.mock_api.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
