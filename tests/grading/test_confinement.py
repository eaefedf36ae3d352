"""What a student's process can reach, tried on files and a server that the tests set up."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from mixbook.grading.sandbox.confinement import Confinement
from mixbook.grading.sandbox.inside import wire
from mixbook.grading.sandbox.process import Process, Stopped


def evaluate(process, body):
    process.ask({"do": "run", "source": f"import os, numpy as np\ndef f():\n    {body}"})
    reply = process.ask(
        {"do": "call", "name": "f", "arguments": [], "keywords": {}, "borrowed": []}
    )
    return {"error": reply.error.kind} if reply.error else {"value": reply.value}


@pytest.fixture(scope="module")
def student():
    with Process(Confinement()) as process:
        yield process


def test_no_file_of_the_course_or_of_a_classmate_is_there(student, root, tmp_path):
    (tmp_path / "classmate.ipynb").touch()
    beside_numpy = Path(np.__file__).parents[1] / "scipy"
    for path in (tmp_path / "classmate.ipynb", root / "exercises", root / "mixlib", beside_numpy):
        assert path.exists()
        assert evaluate(student, f"return os.path.exists({str(path)!r})") == {"value": False}


def test_a_private_folder_among_the_libraries_is_hidden(student):
    folder = Path(os.__file__).parent / "wsgiref"
    count = f"return len(os.listdir({str(folder)!r}))"
    assert evaluate(student, count)["value"] > 0
    with Process(Confinement(private=(folder,))) as process:
        assert evaluate(process, count) == {"value": 0}


def test_there_is_no_network(student):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()}).close()"
        assert evaluate(student, connect) == {"error": "ConnectionRefusedError"}
        with Process(Confinement(enabled=False)) as unconfined:
            assert evaluate(unconfined, connect) == {"value": None}
            assert evaluate(unconfined, "import scipy") == {"error": "ModuleNotFoundError"}


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("np.empty(2**30, 'u1')", "MemoryError"),
        ("os.fork() or os._exit(0)", "OSError"),
        (f"os.posix_spawn({sys.executable!r}, ['python'], {{}})", "OSError"),
        ("os.memfd_create('more')", "OSError"),
        ("import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))", "ValueError"),
        ("open('/note', 'w')", "OSError"),
        ("open('/grader/inside/note', 'w')", "OSError"),
        ("[open(f'f{n}', 'wb').write(bytes(2**22)) for n in range(5)]", "OSError"),
    ],
)
def test_limits_hold(student, body, error):
    assert evaluate(student, body) == {"error": error}


def test_a_few_threads_may_run_but_not_many(student):
    start = (
        "import threading as t, time; t.stack_size(2**18); "
        "[t.Thread(target=time.sleep, args=[9]).start() for _ in range({})]; time.sleep(0.1)"
    )
    assert evaluate(student, start.format(4)) == {"value": None}
    with pytest.raises(Stopped):
        evaluate(student, start.format(70))


def test_a_new_process_has_no_trace_of_the_last_and_the_same_random_numbers(monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_OWN", "1")
    body = (
        "seen = os.path.exists('note') or 'INSTRUCTORS_OWN' in os.environ; open('note', 'w'); "
        "return seen, np.random.default_rng().random(), np.random.rand(), hash('a')"
    )
    replies = []
    for _ in range(2):
        with Process(Confinement()) as process:
            replies.append(evaluate(process, body)["value"])
    assert replies[0] == replies[1] and replies[0][0] is False


@pytest.mark.slow
def test_waiting_for_a_core_is_not_charged():
    work = "import time; end = time.process_time() + 0.2\n    while time.process_time() < end: pass"
    with Process(Confinement(seconds=0.4)) as process, ExitStack() as rivals:
        pin = f"os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
        evaluate(process, pin)
        for _ in range(4):
            command = [sys.executable, "-Sc", f"import os; {pin}\nwhile True: pass"]
            rival = rivals.enter_context(subprocess.Popen(command, start_new_session=True))
            rivals.callback(rival.kill)
        assert evaluate(process, work) == {"value": None}


def test_arrays_cross_unchanged_and_objects_do_not():
    value = (np.arange(6).reshape(2, 3).T, [np.float32(1.5), -np.inf], np.zeros((0, 2), bool))
    assert repr(wire.unpack(wire.pack(value))) == repr(value)
    assert wire.pack([object(), "text", 1j]) == [None] * 3
    with pytest.raises(ValueError, match="real numbers"):
        wire.unpack({"type": "|O", "shape": [1], "data": "AAAAAAAAAAA="})
