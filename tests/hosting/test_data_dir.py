import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command

from courseapp.hosting import static
from courseapp.hosting.data_dir import secret_key


def test_racing_first_starts_agree_on_one_secret_key(tmp_path):
    with ThreadPoolExecutor(16) as pool:
        [key] = set(pool.map(secret_key, [tmp_path / "new" / "folder"] * 16))

    assert len(key) >= 50


def test_an_empty_key_file_is_replaced(tmp_path):
    (tmp_path / "secret_key").touch()

    assert len(secret_key(tmp_path)) >= 50


@pytest.mark.skipif(os.name == "nt", reason="uses POSIX permissions")
def test_only_its_owner_can_read_the_key(tmp_path):
    secret_key(tmp_path)

    assert (tmp_path / "secret_key").stat().st_mode & 0o777 == 0o600


def test_an_edited_static_file_is_collected_again_whatever_its_date(settings, tmp_path):
    source = tmp_path / "source" / "site.css"
    source.parent.mkdir()
    settings.STATICFILES_DIRS = [source.parent]
    settings.STATIC_ROOT = tmp_path / "collected"
    source.write_text("new")
    static.collect_if_changed()

    source.write_text("old")
    os.utime(source, (0, 0))
    static.collect_if_changed()

    assert (settings.STATIC_ROOT / "site.css").read_text() == "old"


def test_djangos_own_collectstatic_works_for_those_who_bring_a_server(settings, tmp_path):
    settings.STORAGES = {"staticfiles": {"BACKEND": "courseapp.hosting.static.Storage"}}
    settings.STATICFILES_DIRS, settings.STATIC_ROOT = [], tmp_path

    call_command("collectstatic", interactive=False, verbosity=0)

    assert list(tmp_path.glob("django_htmx/htmx-2.min.*.js"))


def test_imported_stylesheets_are_served_inside_their_importer(settings, tmp_path):
    settings.STORAGES = {"staticfiles": {"BACKEND": "courseapp.hosting.static.Storage"}}
    settings.STATICFILES_DIRS = [tmp_path / "source"]
    settings.STATIC_ROOT = tmp_path / "collected"
    (tmp_path / "source").mkdir()
    sheets = {"a": '@import url("b.css");\na{}', "b": '@import url("c.css");\nb{}', "c": "/*→*/"}
    for name, text in sheets.items():
        (tmp_path / "source" / f"{name}.css").write_text(text, "utf-8")
    static.collect_if_changed()
    [first] = settings.STATIC_ROOT.glob("a.*.css")
    assert first.read_text("utf-8") == "/*→*/\nb{}\na{}"

    (tmp_path / "source" / "c.css").write_text("c{}")
    static.collect_if_changed()
    [second] = settings.STATIC_ROOT.glob("a.*.css")
    assert second.name != first.name
