"""Keeps people signed in: a session names the backend that signed it in, by its dotted path."""

from django.apps.registry import Apps
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

KEY = "_auth_user_backend"
OLD = "courseapp.accounts.signing_in.Backend"
NEW = "django.contrib.auth.backends.ModelBackend"


def rename_backend(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    store = SessionStore()
    sessions = apps.get_model("sessions", "Session").objects.using(editor.connection.alias)
    for key, stored in sessions.values_list("pk", "session_data"):
        data = store.decode(stored)
        if data.get(KEY) == OLD:
            sessions.filter(pk=key).update(session_data=store.encode(data | {KEY: NEW}))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("sessions", "0001_initial")]
    operations = [migrations.RunPython(rename_backend, migrations.RunPython.noop)]
