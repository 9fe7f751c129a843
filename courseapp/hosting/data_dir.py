"""The folder that holds the database, the secret key and the collected static files."""

import secrets
from pathlib import Path


def secret_key(folder: Path) -> str:
    file = folder / "secret_key"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text(secrets.token_urlsafe(50))
    return file.read_text().strip()
