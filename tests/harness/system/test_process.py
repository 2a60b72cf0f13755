import os
import signal
import subprocess
import sys
import time

import pytest
from calls import eventually, has_ended

from phasediff.config.settings import Limits
from phasediff.system import process
from phasediff.system.environment import fixed_environment
from phasediff.system.janitor import scratch_directory
from phasediff.system.process import run_process


def shell(script, stdin=b"", **limits):
    with scratch_directory() as scratch:
        return run_process(["sh", "-c", script], cwd=scratch, limits=Limits(**limits), stdin=stdin)


def test_streams_and_exit_code_arrive_byte_for_byte():
    data = bytes(range(256)) * 2000
    finished = shell("cat; echo complaint >&2; exit 3", stdin=data)
    assert (finished.exit_code, finished.stdout, finished.stderr) == (3, data, b"complaint\n")


def test_there_is_no_terminal_and_no_input():
    assert shell("test -t 0 || test -t 1 || test -t 2 || cat && echo none").stdout == b"none\n"


def test_output_survives_a_harness_that_is_held_up_past_the_deadline(monkeypatch):
    def held_up(pid):
        assert eventually(lambda: has_ended(pid))
        time.sleep(0.05)

    monkeypatch.setattr(process, "watch_group", held_up)
    finished = shell("echo whole", timeout=0.01)
    assert (finished.succeeded, finished.stdout) == (True, b"whole\n")


def test_a_terminal_is_out_of_reach():
    call = "['sh', '-c', 'echo x > /dev/tty'], cwd=Path('/'), limits=Limits()"
    code = "import os; from phasediff.system.process import Limits, Path, run_process; "
    code += "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.open('/dev/tty', os.O_RDWR); "
    code += f"print(run_process({call}).succeeded)"
    ours, theirs = os.openpty()
    with os.fdopen(ours, "rb"), os.fdopen(theirs, "rb") as terminal:
        said = subprocess.check_output([sys.executable, "-c", code], stdin=terminal, start_new_session=True)
    assert said == b"False\n"


def test_a_timeout_ends_the_whole_group():
    finished = shell("sleep 100 & echo $!; wait", timeout=0.5)
    assert finished.timed_out
    assert eventually(lambda: has_ended(finished.stdout))


def test_a_hang_with_closed_streams_is_a_timeout():
    assert shell("exec >&- 2>&-; sleep 100", timeout=0.2).timed_out


@pytest.mark.parametrize("redirection", ["", ">/dev/null 2>&1"])
def test_a_grandchild_neither_holds_up_the_call_nor_survives_it(redirection):
    finished = shell(f"sleep 100 {redirection} & echo $!", timeout=50)
    assert finished.succeeded
    assert eventually(lambda: has_ended(finished.stdout))


def test_a_timeout_reaches_a_child_in_a_session_of_its_own():
    child = "import os, time; os.setsid(); print(os.getpid(), flush=True); time.sleep(100)"
    finished = shell(f"'{sys.executable}' -S -c '{child}' & wait", timeout=1.5)
    assert eventually(lambda: has_ended(finished.stdout))


@pytest.mark.parametrize("flood", ["yes", "yes >&2", "yes & exit 0"])
def test_a_flood_is_cut_off(flood):
    finished = shell(flood, output_mb=1)
    assert finished.over_limit == "output over 1 MB"
    assert len(finished.stdout + finished.stderr) < 1_200_000


def test_memory_counts_when_it_is_used_and_not_when_it_is_reserved():
    python = f"'{sys.executable}' -S -c 'import mmap, time; %s'; true"
    hog = shell(python % 'data = b"x" * (80 << 20); time.sleep(100)', memory_mb=50)
    assert hog.over_limit == "memory over 50 MB"
    assert shell(python % "data = mmap.mmap(-1, 1 << 30); time.sleep(0.3)", memory_mb=50).succeeded


def test_scratch_files_are_limited_and_removed():
    with scratch_directory() as scratch:
        script = "dd if=/dev/zero of=big bs=1048576 seek=400 count=1; sleep 100"
        finished = run_process(["sh", "-c", script], cwd=scratch, limits=Limits(output_mb=1))
    assert finished.over_limit == "scratch files over 257 MB"
    assert not scratch.exists()


def test_a_command_that_cannot_start_ends_as_in_a_shell(tmp_path):
    (tmp_path / "plain").write_text("")
    assert run_process([tmp_path / "absent"], cwd=tmp_path, limits=Limits()).exit_code == 127
    assert run_process([tmp_path / "plain"], cwd=tmp_path, limits=Limits()).exit_code == 126


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        ("phasediff check -n 1", signal.SIGINT),
        ("phasediff check -n 2", signal.SIGKILL),
        ("phasediff record", signal.SIGINT),
        ("pytest", signal.SIGTERM),
        ("pytest -n 1", signal.SIGKILL),
    ],
)
def test_nothing_outlives_the_harness(project, tmp_path, request, command, ending):
    pids = project.root / "pids"
    server = f"""
import os, subprocess, time
open("litter", "w").close()
child = subprocess.Popen(["sleep", "100"])
with open({str(pids)!r}, "a") as file:
    print(os.getppid(), os.getpid(), child.pid, file=file)
time.sleep(100)
"""
    project.set_up({"a.src": "(a)", "b.src": "(b)"}).write("slow.py", server)
    configuration = (project.root / "phasediff.toml").read_text()
    warm = '"{python} slow.py"\nsources = []\npreload = []'
    project.write("phasediff.toml", configuration.replace('"./reference"', warm))
    (temporary := tmp_path / "temporary").mkdir()
    harness = subprocess.Popen(
        [sys.executable, "-m", *command.split()],
        cwd=project.root,
        env={**os.environ, "TMPDIR": str(temporary)},
    )
    request.addfinalizer(harness.kill)
    assert eventually(lambda: pids.exists() and pids.read_text().endswith("\n"))
    assert int(pids.read_text().split()[0]) != harness.pid, "the call should come from a warm server"
    harness.send_signal(ending)
    harness.wait(60)
    assert eventually(lambda: all(map(has_ended, pids.read_text().split())))
    assert eventually(lambda: not any(temporary.glob("phasediff-*")))


def test_the_environment_keeps_the_users_variables_and_drops_the_noise(monkeypatch, tmp_path):
    noise = ("PYTEST_CURRENT_TEST", "PYTEST_XDIST_WORKER", "_", "SHLVL", "OLDPWD", "MAKEFLAGS", "FORCE_COLOR")
    kept = ("HOME", "RUBYLIB", "GEM_HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "MY_COMPILER_MODE")
    for name in (*noise, *kept, "LC_ALL", "LC_CTYPE"):
        monkeypatch.setenv(name, "/value")
    env = fixed_environment({"RUBYLIB": "lib"}, tmp_path)
    assert not {*noise, "LC_CTYPE"} & set(env)
    assert {env[name] for name in kept} == {"/value", str(tmp_path / "lib")}
    assert env["LC_ALL"].endswith(".UTF-8")


def test_a_thread_makes_no_scratch_directory_while_the_process_ends(tmp_path):
    script = """
import atexit, threading, time
atexit.register(time.sleep, 0.3)  # runs after the janitor's own handler
from phasediff.system.janitor import scratch_directory
started = threading.Event()
def litter():
    while True:
        with scratch_directory() as directory:
            print(directory.parent, flush=True)
            started.set()
            time.sleep(0.01)
threading.Thread(target=litter, daemon=True).start()
started.wait()
"""
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, check=True)
    assert len(set(ended.stdout.splitlines())) == 1, "a second scratch space was made"
    assert eventually(lambda: not any(tmp_path.glob("phasediff-*")), seconds=10)
