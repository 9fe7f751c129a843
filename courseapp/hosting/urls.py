from django.urls import path

from courseapp.hosting import views

app_name = "hosting"
urlpatterns = [path("healthz", views.healthz, name="healthz")]
