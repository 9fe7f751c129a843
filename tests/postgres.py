"""A throwaway PostgreSQL on loopback.

`python -m tests.postgres COMMAND...` runs a command with DATABASE_URL pointing at one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.live import free_port


def find_pg_ctl():
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    return shutil.which("pg_ctl") or (debian[-1] if debian else None)


class Postgres:
    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="courseapp-postgres-"))
        self.port = free_port()
        self.url = f"postgres://course@127.0.0.1:{self.port}/postgres"
        # PostgreSQL will not run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._pg_ctl("initdb", "-o", "-U course -A trust -E UTF8 --no-locale --no-sync")
        self.start()
        return self

    def __exit__(self, *exc_info):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._pg_ctl("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder}")

    def stop(self):
        """As abruptly as a crash."""
        self._pg_ctl("stop", "-m", "immediate")

    def _pg_ctl(self, *arguments):
        command = [find_pg_ctl(), *arguments, "-D", self.folder / "data", "--silent", "-t", "180"]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True)


if __name__ == "__main__":
    with Postgres() as postgres:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": postgres.url})
    sys.exit(status)
