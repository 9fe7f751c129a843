from django.urls import path

from courseapp.school.accounts import data_views, passwords, views

app_name = "accounts"
urlpatterns = [
    path("", views.home, name="home"),
    path("sign-up/", views.sign_up, name="sign_up"),
    path("sign-in/", views.sign_in, name="sign_in"),
    path("sign-out/", views.sign_out, name="sign_out"),
    path("leave/", views.leave, name="leave"),
    path("email/", views.change_email, name="email"),
    path("password/", passwords.Change.as_view(), name="password"),
    path("password/forgotten/", passwords.Forgotten.as_view(), name="forgotten"),
    path("password/<uidb64>/<token>/", passwords.Reset.as_view(), name="new_password"),
    path("export/", data_views.export, name="export"),
    path("import/", data_views.import_, name="import"),
    path("reset/", data_views.reset, name="reset"),
    path("delete/", data_views.delete, name="delete"),
]
