"""A real scheduler and real workers on loopback. Only the workers have the compilers."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from campaigns import TWO_BUGS, have_ended, log, running, set_up, until
from projects import Project

pytest.importorskip("distributed")


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:

        def start(role, *args, **variables):
            command = [
                sys.executable,
                "-m",
                f"distributed.cli.dask_{role}",
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ]
            process = subprocess.Popen(
                [*command, "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json", *args],
                cwd=tmp_path,
                env={**os.environ, "TMPDIR": str(tmp_path), **variables},
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def test_a_campaign_on_two_machines_of_which_one_is_lost(project, tmp_path, dask):
    set_up(project, TWO_BUGS)
    machines = [Project(shutil.copytree(project.root, tmp_path / name)) for name in ("doomed", "steady")]
    for name in ("reference", "candidate", "generate"):
        (project.root / name).unlink()
    busy = tmp_path / "busy"
    machines[0].script("candidate", f'touch "{busy}"; sleep 600')

    def worker(machine):
        return dask("worker", "--no-nanny", "--nthreads", "1", PHASEDIFF_PROJECT=str(machine.root))

    dask("scheduler", "--port", "0")
    doomed = worker(machines[0])
    published = tmp_path / "scheduler.json"
    until(lambda: published.exists() and published.read_text().endswith("}"))
    address = json.loads(published.read_text())["address"]
    with running(project, "--scheduler", address, "--programs", "14", "--json", "report.json") as campaign:
        until(busy.exists)
        family = psutil.Process(doomed.pid).children(recursive=True)
        steady = worker(machines[1])
        doomed.kill()
        assert campaign.wait() == 1, log(project)

    report = json.loads((project.root / "report.json").read_text())
    assert report["programs"] == 14
    assert {(each["program"].strip(), each["hits"]) for each in report["findings"]} == {
        ("(plus :operator add)", 2),
        ("boom", 2),
    }
    until(lambda: have_ended(family) and not psutil.Process(steady.pid).children())


def test_a_corpus_run_on_a_worker_with_a_checkout_of_its_own(project, tmp_path):
    set_up(project, TWO_BUGS).write("cases/b.src", "(plus :operator add)\n")
    remote = shutil.copytree(project.root, tmp_path / "remote")
    (project.root / "candidate").unlink()
    project.script("candidate", 'cat "$2"')
    finished = project.pytest(
        "--dist", "worksteal", "--tx", f"popen//chdir={remote}", "--json", "report.json"
    )
    assert finished.verdicts() == {"cases/a.src::parse": "agree", "cases/b.src::parse": "diverge"}
