import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
from calls import eventually, has_ended
from projects import ECHO

from phasediff.suite.check import check

WAITING = "Waiting for a save"
WRONG = 'sed s/plus/minus/ "$2"'
# The build leaves an object among the sources, and a log, as real ones do.
BUILD = "sh -n src/cc || exit 3\ncat src/cc > src/cc.o\ndate > src/make.log\ncp src/cc candidate"


class Watching:
    def __init__(self, process, log):
        self.process, self._log, self._read = process, log, 0

    def until(self, text=WAITING):
        """What it has printed since the last call, up to the text."""
        assert eventually(lambda: text in self._log.read_text()[self._read :]), self._log.read_text()
        said, _, _ = self._log.read_text()[self._read :].partition(text)
        self._read += len(said + text)
        return said


@contextmanager
def watching(project, *args):
    log = project.root / "watch.txt"
    with log.open("w") as output:
        command = [sys.executable, "-m", "phasediff", "check", "--watch", *args]
        process = subprocess.Popen(
            command,
            cwd=project.root,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield Watching(process, log)
    finally:
        process.kill()
        process.wait()


def save(project, name, body):
    """As editors do: a new file is renamed over the old."""
    project.script(".saving", body).replace(project.root / name)


def built(project):
    project.set_up({"a.src": "(Sum plus)", "b.src": "(Sum one)"})
    project.script("src/cc", ECHO)
    project.script("build", BUILD)
    configuration = (project.root / "phasediff.toml").read_text()
    keys = '[candidate]\nbuild = "./build"\nsources = ["src"]'
    project.write("phasediff.toml", configuration.replace("[candidate]", keys))


def pid_in(project):
    file = project.root / "pid"
    assert eventually(lambda: file.exists() and file.read_text().endswith("\n"))
    pid = file.read_text()
    file.unlink()
    return pid


def test_each_save_is_built_and_compared_and_nothing_else_starts_a_run(project, either_way):
    built(project)
    with watching(project, "-n1", "--json", "src/report.json") as watch:
        assert "2 comparisons passed" in watch.until()

        project.write("notes.txt", "no input of the run")
        project.write("src/.cc.swp", "an editor's")
        save(project, "src/cc", WRONG)
        said = watch.until()
        assert said.count("==") == 1 and " src/cc changed; running again" in said
        assert said.index("First failure: cases/a.src::parse") < said.index("broke: cases/a.src::parse")

        save(project, "src/cc", "if then")
        assert "the candidate's build failed (exit 3)" in watch.until()
        assert not (project.root / "src/report.json").exists()

        save(project, "src/cc", ECHO)
        said = watch.until()
        assert said.count("==") == 1 and "fixed: cases/a.src::parse" in said
        assert (project.root / "src/report.json").exists()


def test_a_save_abandons_a_comparison_or_a_build_and_ctrl_c_leaves_nothing_running(project, observed):
    built(project)
    hang = f"echo $$ > '{project.root}/pid'; exec sleep 600"
    project.script("src/cc", f'grep -q plus "$2" && {{ {hang}; }}\n{ECHO}')
    project.script("build", f"grep -q slow src/cc && {{ {hang}; }}\n{BUILD}")
    with watching(project, "-n2") as watch:
        compiler = pid_in(project)
        save(project, "src/cc", "# slow")
        build = pid_in(project)
        save(project, "src/cc", ECHO)
        said = watch.until()
        assert said.count("abandoning") == 2 and "2 comparisons passed" in said and "error" not in said
        assert has_ended(compiler) and has_ended(build)

        save(project, "src/cc", "# slow")
        pid_in(project)
        processes = psutil.Process(watch.process.pid).children(recursive=True)
        os.killpg(watch.process.pid, signal.SIGINT)
        assert watch.process.wait(60) == 130
        assert "Traceback" not in watch.until("phasediff: interrupted")
        assert eventually(lambda: all(has_ended(each.pid) for each in processes))


def test_programs_the_configuration_and_what_a_compiler_reads_are_watched_too(project, observed):
    project.set_up({"a.src": "(Sum plus)"}, candidate=f"sed -f '{project.root}/lib/rules' \"$2\"")
    project.write("lib/rules", "")
    configuration = (project.root / "phasediff.toml").read_text()
    with watching(project, "-n1") as watch:
        watch.until()
        (project.root / "lib/rules").write_text("s/plus/minus/\n")
        assert "1 of 1 comparison failed" in watch.until()
        project.write("phasediff.toml", "[")
        watch.until("is not valid TOML")
        project.write("phasediff.toml", configuration)
        watch.until("1 of 1 comparison failed")
        project.write("cases/b.src", "(Sum one)")
        watch.until("1 of 2 comparisons failed")


def test_a_file_that_a_failed_build_could_not_find_is_waited_for(project, observed):
    built(project)
    project.script("build", "cat src/cc parts/more > candidate")
    with watching(project) as watch:
        assert "build failed" in watch.until()
        project.write("parts/more", "\n")
        assert "2 comparisons passed" in watch.until()


def test_the_last_failures_are_tried_first_and_their_causes_take_turns(project):
    programs = {f"good{n}.src": "(Good a)" for n in range(3)} | {
        f"sum{n}.src": "(Sum plus)" for n in range(3)
    }
    project.set_up(programs | {"z.src": "(Other plus)"}, candidate=WRONG)
    earlier, order = check(project.config()).results, []
    (project.root / ".phasediff/timings.json").unlink()
    check(project.config(), earlier=earlier, on_result=lambda result: order.append(result.file[6]))
    assert order == list("szssggg")
