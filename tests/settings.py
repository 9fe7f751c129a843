import atexit
import os
import shutil
import tempfile

# Set before the real settings load, so that tests never touch a learner's own data.
for name in [name for name in os.environ if name.startswith("COURSEAPP_")]:
    del os.environ[name]
os.environ["COURSEAPP_DATA_DIR"] = tempfile.mkdtemp(prefix="courseapp-tests-")
atexit.register(shutil.rmtree, os.environ["COURSEAPP_DATA_DIR"], ignore_errors=True)

from courseapp.settings import *  # noqa: E402, F403

STATIC_ROOT = None
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
