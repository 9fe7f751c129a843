from django.urls import include, path

from courseapp.hosting import errors

urlpatterns = [
    path("", include("courseapp.progress.urls")),
    path("", include("courseapp.course.urls")),
    path("", include("courseapp.quizzes.urls")),
    path("", include("courseapp.hosting.urls")),
    path("account/", include("courseapp.accounts.urls")),
    path("classes/", include("courseapp.classes.urls")),
    path("playground/", include("courseapp.playground.urls")),
    path("inspector/", include("courseapp.inspector.urls")),
    path("labs/", include("courseapp.labs.urls")),
    path("mock/", include("courseapp.mock_api.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
