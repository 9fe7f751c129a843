import os

from django.core.asgi import get_asgi_application

from courseapp.hosting.admission import Admission

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")

application = Admission(get_asgi_application())
