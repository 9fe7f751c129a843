import argparse
import os
import platform
import shutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import platformdirs

from benchmarks.trial import Trial

ROWS = (
    "mock",
    "relay",
    "lesson",
    "grading",
    "playground",
    "scale",
    "large_class",
    "crowd",
    "classroom",
    "storage",
    "runaway",
    "restore",
    "browser",
    "running",
    "startup",
    "memory",
    "inspector",
    "paste",
)


def main() -> None:
    options = _read_options()
    # Whatever the shell says, the servers run as installed, and open nobody's real database.
    for name in list(os.environ):
        if name.startswith(("COURSEAPP_", "DJANGO_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")):
            del os.environ[name]
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    with TemporaryDirectory(prefix="courseapp-benchmarks-") as scratch:
        trial = Trial(Path(scratch), options.baselines, options.quick, options.against)
        os.environ["COURSEAPP_DATA_DIR"] = str(trial.seed_dir)
        os.environ["DJANGO_SETTINGS_MODULE"] = "courseapp.settings"
        os.environ["PYTHONPYCACHEPREFIX"] = str(trial.scratch / "bytecode")
        django.setup()
        for name in options.rows or ROWS:
            row = import_module(f"benchmarks.rows.{name}")
            print(f"\n{name}: {row.__doc__} (load {os.getloadavg()[0]:.1f})", flush=True)
            row.run(trial)


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure the course.")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--quick", action="store_true", help="one short turn, to try it out")
    parser.add_argument(
        "--baselines",
        type=Path,
        default=platformdirs.user_cache_path("courseapp-baselines"),
        help="where llmock and aimock are installed on first use (%(default)s)",
    )
    parser.add_argument(
        "--against",
        type=lambda name: Path(name).resolve(),
        metavar="CHECKOUT",
        help="a checkout of another release, to take turns with in the lesson row",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row called {unknown[0]}; choose from {', '.join(ROWS)}")
    if sys.platform != "linux" or not shutil.which("wrk"):
        parser.error("the benchmarks need Linux, and wrk on the PATH")
    return options


if __name__ == "__main__":
    main()
