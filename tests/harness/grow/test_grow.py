"""`phasediff grow`, through real processes. `--calls` ends each search, whatever the machine's speed."""

import re
import shutil
import signal
import subprocess
import sys

import pytest
import ruby_compiler

from phasediff.config.corpus import find_programs
from phasediff.grow.clock import Clock
from phasediff.grow.job import Job, Request
from phasediff.grow.prepare import prepared
from phasediff.probe.coverage import measure_coverage
from phasediff.probe.probe import Probe

GROW = ("grow", "--out", "out", "--time", "8m", "--json", "report.json")
# Mutants borrow the words that it quotes, so those of its faults are disguised.
COMPILER = """\
import os, sys
phase, path = sys.argv[1:]
text = open(path).read()
def loop():
    return "loop"
if phase == "build":
    open(os.environ["BUILT"], "a").close()
if "BOOM".lower() in text:
    raise RuntimeError
if "DICE".lower() in text:
    print(os.urandom(8).hex())
if "while" in text:
    print(loop())
print("done")
"""


@pytest.fixture
def small(project, monkeypatch):
    monkeypatch.setenv("BUILT", str(project.root / "built"))
    project.write("old.py", COMPILER)
    project.write("cases/loop.src", "a = 1\nb = 2\nwhile a\nc = 3\n")
    project.write(
        "phasediff.toml",
        'corpus = ["cases/*.src"]\n[reference]\ncommand = "{python} -S old.py"\n'
        '[phases.dump]\nargs = "dump {file}"\n[phases.run]\nargs = "build {file}"\nformat = "run"\n',
    )
    return project


def grow(project, calls, *args, status=0, jobs=1):
    finished = project.phasediff(
        *GROW, "--calls", calls, "-n", jobs, *args, env={"RUBYOPT": "--disable-gems"}
    )
    assert finished.status == status, finished.output
    return finished


def programs(project, suffix="src"):
    return {path.name: path.read_text() for path in (project.root / "out").glob(f"*.{suffix}")}


def test_mutants_of_one_program_find_the_refusals_of_a_compiler_in_ruby(project, prism):
    ruby_compiler.set_up(project)
    report = grow(project, 150, "--from", "cases/fits.tally", jobs=2).report
    grown = programs(project, "tally")
    assert sum(name.startswith("refused_") for name in grown) >= 2
    assert any(re.match(r"import modules_\w+_shapes", text) for text in grown.values())

    config = project.config()
    written = find_programs(config, [project.root / "out"])
    assert len(written) == report["programs"]
    with Probe(config) as probe:
        start = measure_coverage(probe, find_programs(config, [project.root / "cases/fits.tally"])).to_data()
        end = measure_coverage(probe, written).to_data()
    assert start["taken"] < end["taken"] == report["taken"]


def test_flags_are_enough_for_stage0_and_modules_stay_with_their_programs(project):
    main = "    import lib.util as util\n    function main() -> int:\n        return util.{}()\n"
    util = "    public function {}() -> int:\n        return {}\n"
    for name, value in (("one", "1"), ("two", "-2 * 3")):
        embedded = (
            f'a = <<~MT\n{main.format(name)}  MT\n"lib/util.mt" => <<~MT\n{util.format(name, value)}  MT\n'
        )
        project.write(f"tests/{name}_test.rb", embedded)
    flags = ["--language", "milktea", "--reference", "{python} -m phasediff_oracles.milktea.stage0"]
    report = grow(project, 12, "--from", "tests", *flags, "--phase", "check").report
    assert 0 < report["reached"] < report["lines"]
    importers = [name for name, text in programs(project, "mt").items() if ".lib.util" in text]
    accepted = [name for name in importers if not name.startswith("refused")]
    assert accepted
    for name in accepted:
        command = [
            sys.executable,
            "-m",
            "phasediff_oracles.milktea.stage0",
            "check",
            f"out/{name}",
            "-I",
            "out",
        ]
        subprocess.run(command, cwd=project.root, check=True, capture_output=True)


@pytest.mark.parametrize(("setting", "is_used"), [("", True), ('[fuzz]\nsources = ["mutation"]', False)])
def test_the_profiles_own_programs_are_a_source_unless_others_are_named(project, setting, is_used):
    project.write("a.mt", "const a: int = 1\n")
    reference = '[reference]\ncommand = "{python} -m phasediff_oracles.milktea.stage0"'
    project.write("phasediff.toml", f'language = "milktea"\ncorpus = ["a.mt"]\n{reference}\n{setting}')
    sources = grow(project, 15, "--phase", "lex").report["sources"]
    assert sources["corpus"]["turns"]
    assert any(source["gain"] for name, source in sources.items() if "milktea" in name) is is_used


def test_crashes_and_flakiness_are_set_apart_and_the_rest_is_reduced_and_never_built(small):
    small.write("cases/boom.src", "boom\n")
    small.write("cases/dice.src", "dice\n")
    finished = grow(small, 30, status=1)
    findings = {each["title"].split()[1]: each["directory"] for each in finished.report["findings"]}
    assert findings.keys() == {"crashed", "flaky"} and all(
        map(finished.output.__contains__, findings.values())
    )
    assert "boom\n" in [path.read_text() for path in (small.root / "out" / findings["crashed"]).glob("*.src")]
    grown = programs(small)
    assert not re.search("boom|dice", "".join(grown.values()))
    loops = [text for name, text in grown.items() if "while" in text]
    assert len(loops) == 1 and "=" not in loops[0], grown
    assert not (small.root / "built").exists()

    # Nor does a later check build them, though it builds the user's own.
    small.write("out/mine.src", "x\n")
    flags = ("out", "--candidate", "{python} -S old.py", "--phase", "run")
    verdicts = small.check(*flags).verdicts()
    assert verdicts.pop("out/mine.src::run") != "skipped"
    assert verdicts == {f"out/{name}::run": "skipped" for name in grown}


def test_a_later_run_adds_only_what_is_new_and_leaves_the_users_files(small):
    small.write("cases/plain.src", "a\n")
    grow(small, 12)
    first = programs(small)
    report = grow(small, 4).report
    assert (report["added"], report["removed"]) == ([], []) and programs(small) == first

    # Even where the corpus is full, and the user's files add nothing or crash the reference.
    edited = next(name for name, text in first.items() if "while" in text)
    own = {"mine.src": "x\n", "crash.src": "boom\n", edited: "y\n"}
    for name, text in own.items():
        small.write(f"out/{name}", text)
    small.write("old.py", COMPILER + 'def until():\n    return 1\nif "until" in text:\n    print(until())\n')
    small.write("cases/until.src", "until b\n")
    report = grow(small, 16, "--most", "2", status=1).report
    assert own.items() <= programs(small).items()
    assert all(word in "".join(programs(small).values()) for word in ("while", "until"))
    assert any(name.startswith("until_") for name in report["added"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes(small, stop):
    # The reference stops `grow` on meeting the second program, by when the first is kept.
    small.write("cases/stop.src", "stop\n" * 2000)
    small.write(
        "old.py",
        COMPILER + 'if "stop" in text and os.path.exists(pid := os.environ["BUILT"] + ".pid"):\n'
        '    if os.path.exists(os.path.dirname(pid) + "/out/GROWN.txt"):\n'
        f"        number = int(open(pid).read()); os.unlink(pid); os.kill(number, {int(stop)})\n",
    )
    command = [sys.executable, "-m", "phasediff", *GROW, "-n", "1", "--calls", "30"]
    with subprocess.Popen(
        command, cwd=small.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        small.write("built.pid", str(process.pid))
        output = process.communicate()[0].decode()
    assert process.returncode == (130 if stop == signal.SIGINT else -stop) and "Traceback" not in output
    shutil.rmtree(small.root / "cases")
    small.write("cases/other.src", "z\n")
    grow(small, 0)
    assert "while" in "".join(programs(small).values())


def test_time_that_writing_leaves_goes_to_another_search(small, monkeypatch):
    searches = []

    def search_half_of_what_is_left(job):
        searches.append(job._now())
        return False

    monkeypatch.setattr(Clock, "__call__", lambda _: 1000 * (1 - 0.5 ** len(searches)))
    monkeypatch.setattr(Job, "_explore", search_half_of_what_is_left)
    with prepared(Request(small.config(), small.root / "out", (), 1000)) as job:
        job.run(lambda *_: None)
    assert searches == [0, 500, 750, 875]


def test_time_ends_a_search_whose_reference_never_answers(small):
    has_begun = 'os.path.exists(os.path.dirname(os.environ["BUILT"]) + "/out")'
    small.write("old.py", f"{COMPILER}import time\ntime.sleep(900 * {has_begun})\n")
    finished = small.phasediff("grow", "--out", "out", "--time", "1s", "--timeout", "900")
    assert finished.status == 2 and "allow more --time" in finished.output


def test_a_reference_that_cannot_be_instrumented_is_told_what_to_configure(project):
    finished = grow(project.set_up({"a.src": "a\n"}), 5, status=2)
    assert "set `lcov` under [reference.coverage]" in finished.output
    assert not (project.root / "out").exists()
