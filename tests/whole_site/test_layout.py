import tomllib
from pathlib import Path
from pkgutil import iter_modules

ROOT = Path(__file__).parents[2]


def names_in(folder):
    return {module.name for module in iter_modules([folder])}


def test_every_package_has_a_place_in_the_import_contract():
    # import-linter's own `exhaustive` cannot order the apps of one group among another's.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    placed = {name.strip() for layer in layers for name in layer.split("|")}
    groups = {name.partition(".")[0] for name in placed if "." in name}
    source = ROOT / "courseapp"
    grouped = {f"{group}.{name}" for group in groups for name in names_in(source / group)}

    assert (names_in(source) - groups) | grouped == placed


def test_no_line_of_a_template_is_too_long_to_review():
    # djade formats the tags, and leaves the length of lines alone.
    too_long = [
        f"{path.relative_to(ROOT)}:{number}"
        for path in (ROOT / "templates").rglob("*.html")
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if len(line) > 140
    ]
    assert too_long == []
