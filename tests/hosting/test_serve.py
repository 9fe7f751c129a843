import os
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection

import pytest

from tests.live import ROOT, Server, courseapp, environment, free_port


def status_for_host(server, host):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("GET", "/no-such-page/", headers={"Host": host})
    status = connection.getresponse().status
    connection.close()
    return status


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_second_copy_does_not_share_the_port(server, tmp_path):
    second = courseapp(tmp_path, "serve", "--port", server.port)

    assert second.returncode == 1
    assert second.stdout == ""
    assert second.stderr == (
        f"CommandError: Port {server.port} is in use. Choose another with --port.\n"
    )


def test_a_data_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()

    result = courseapp(tmp_path / "file" / "data", "serve", "--port", free_port())

    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert line.startswith(f"Cannot write to the data folder {tmp_path / 'file' / 'data'}")
    assert "COURSEAPP_DATA_DIR" in line


def test_a_damaged_database_is_one_line(tmp_path):
    (tmp_path / "course.sqlite3").write_text("not a database" * 100)

    result = courseapp(tmp_path, "serve", "--port", free_port())

    assert result.stderr == "CommandError: Cannot use the database: file is not a database\n"


def test_bad_settings_stop_the_start_with_a_hint(tmp_path):
    result = courseapp(
        tmp_path, "serve", "--port", free_port(), COURSEAPP_PUBLIC_URL="course.example.org"
    )

    assert result.returncode == 1
    assert "HINT: Give a scheme and a host" in result.stderr


def test_on_loopback_other_host_names_are_refused(server):
    assert status_for_host(server, "localhost") == 404
    assert status_for_host(server, "rebound.example.org") == 400


def test_listening_everywhere_accepts_any_name_and_restarts_reuse_the_set_up(tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0", "--workers", "1") as server:
        assert status_for_host(server, "teachers-laptop.local") == 404
        made = [tmp_path / "secret_key", tmp_path / "static" / "staticfiles.json"]
        before = [file.stat().st_mtime_ns for file in made]

        server.restart()

        assert [file.stat().st_mtime_ns for file in made] == before


@pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGHUP"])
def test_the_printed_url_answers_and_ctrl_c_or_closing_the_terminal_ends_quietly(
    server, signal_name
):
    command = [sys.executable, "manage.py", "serve", "--port", "0", "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = environment(server.data_dir)
    with subprocess.Popen(command, cwd=ROOT, env=env, start_new_session=True, **pipes) as process:
        try:
            port = int(process.stdout.readline().rstrip("/\n").rpartition(":")[2])
            assert is_listening(port)
        finally:
            os.killpg(process.pid, getattr(signal, signal_name))
        _, errors = process.communicate(timeout=60)

    assert (process.returncode, errors) == (0, "")
    assert not is_listening(port)


@pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals")
def test_under_nohup_it_outlives_the_terminal(server):
    detached = Server(server.data_dir)
    detached.program = ("nohup", *detached.program)
    with detached:
        os.killpg(detached.process.pid, signal.SIGHUP)

        with pytest.raises(subprocess.TimeoutExpired):
            detached.process.wait(1)
        assert status_for_host(detached, "localhost") == 404


def test_workers_do_not_outlive_a_killed_server(server):
    with Server(server.data_dir, "--workers", "2") as second:
        second.process.kill()

        deadline = time.monotonic() + 60
        while is_listening(second.port) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not is_listening(second.port)


def test_workers_that_are_spawned_as_on_windows_serve_too(server):
    script = (
        "import multiprocessing; from courseapp import cli; from courseapp.hosting import server;"
        "server.FORKS = False; multiprocessing.set_start_method('spawn'); cli.main()"
    )
    spawning = Server(server.data_dir)
    spawning.program = (sys.executable, "-c", script)

    with spawning:
        assert status_for_host(spawning, "localhost") == 404
