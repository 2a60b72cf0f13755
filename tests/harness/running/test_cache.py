"""The cache where reads are observed. Nothing is declared in these projects."""

import shutil
import socket
import subprocess
from contextlib import closing

import pytest
from calls import calling, observable
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from projects import Project

from phasediff.compare.engine import Engine
from phasediff.config.corpus import program_at
from phasediff.model import Status, Verdict
from phasediff.running import cache, installation

pytestmark = pytest.mark.usefixtures("observed")
HERE = 'here=$(dirname "$0"); '


def hits(project, command="./compiler", **settings):
    with calling(project, command, **settings) as caller:
        return caller.run_and_keep().stored


def relink(link, target):
    link.unlink(missing_ok=True)
    link.symlink_to(target)


@pytest.fixture(params=["own strace", "launcher"])
def either_way(request, monkeypatch):
    if request.param == "launcher":
        monkeypatch.setattr(installation, "_CALLS_BEFORE_LAUNCHER", 0)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("body", "change"),
    [
        ('cat "$here/data/a"', "echo other >data/a"),
        ('cd "$here" && cd data && test -s a && echo full', ": >data/a"),
        ('test -e "$here/later/b"; echo $?', "mkdir later; touch later/b"),
        ('echo "$here"/data/*', "touch data/b"),
        ('readlink "$here/link"', "ln -sfn twin link"),
        ('cat "$here/link/a"', "ln -sfn bin link"),
        ('ln -s "$here/data" near; cat near/a', "echo other >data/a"),
        ('PATH="$here/first:$here/bin:$PATH" tool', "mkdir first; cp bin/tool first"),
        ('"$here/bin/tool"', "chmod -x bin/tool"),
        ('cat "$here/data/odd <\\"é\\">"', """echo other >'data/odd <"é">'"""),
    ],
)
def test_all_that_a_call_looks_at_counts_and_nothing_else(project, body, change):
    for name in ("data/a", "twin/a", 'data/odd <"é">'):
        project.write(name, "text")
    project.script("bin/tool", "echo tool")
    relink(project.root / "link", "data")
    project.script("compiler", f"{HERE}{body}; true")
    assert not hits(project)
    project.write("twin/unread", "")
    assert hits(project)
    subprocess.run(change, shell=True, cwd=project.root, check=True)
    assert not hits(project)


def test_the_interpreter_of_a_script_counts(project, tmp_path):
    interpreter = shutil.copy("/bin/sh", tmp_path / "interpreter")
    project.write("compiler", f"#!{interpreter}\necho dump").chmod(0o755)
    assert [hits(project), hits(project)] == [False, True]
    shutil.copy("/bin/echo", interpreter)
    assert not hits(project)


def test_what_a_compiled_program_reads_counts(project):
    data = project.write("data", "one")
    project.script("compiler", f"""echo 'cat "{data}"' >"$1" """)
    phase = 'args = "{out} {file}"\nexecute = "sh {out}"\nformat = "run"'
    assert [hits(project, phase=phase), hits(project, phase=phase)] == [False, True]
    data.write_text("two")
    assert not hits(project, phase=phase)


@pytest.mark.parametrize("name", ["while-loading", "in-the-call"])
def test_what_a_warm_compiler_reads_counts_at_once(project, name):
    files = {each: project.write(f"data/{each}", "old") for each in ("while-loading", "in-the-call")}
    project.write("src/library.py", f"TEXT = open({str(files['while-loading'])!r}).read()")
    project.write(
        "src/main.py", f"import library; print(library.TEXT, open({str(files['in-the-call'])!r}).read())"
    )
    with calling(project, "{python} src/main.py", side='sources = []\npreload = ["library"]') as caller:
        assert [caller.run_and_keep().stored for _ in range(2)] == [False, True]
        assert caller.compiler.notes()[0].startswith("warm")
        files[name].write_text("new")
        assert b"new" in caller.run().stdout


@pytest.mark.parametrize("meddling", ["echo edited >", "rm "])
def test_nothing_is_kept_if_an_input_changes_during_the_call(project, meddling):
    data, gate = project.write("data", "text"), project.root / "gate"
    project.script(
        "compiler",
        f'cat "{data}"; echo >"{gate}"; until [ -e /proc/$$ ] && ! grep -qs text "{data}"; do :; done',
    )
    with subprocess.Popen(f'until [ -e "{gate}" ]; do sleep 0.01; done; {meddling}"{data}"', shell=True):
        assert not hits(project)
    assert not hits(project)


def test_a_compiler_that_asks_a_server_is_not_cached(project):
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.write(
            "client.py", f"import socket; socket.create_connection({server.getsockname()}); print(1)"
        )
        with calling(project, "{python} -I -S client.py") as caller:
            assert [caller.run_and_keep().stored for _ in range(2)] == [False, False]
            assert "talks to a server" in caller.compiler.notes()[-1]


@pytest.mark.parametrize(
    "body", ["exit 3", "kill -SEGV $$", "echo early; sleep 100 &", 'env | grep -v "/call-"']
)
def test_an_observed_call_ends_as_any_other_does(project, body):
    project.script("compiler", body)
    with calling(project, "./compiler") as caller:
        assert observable(caller.run()) == observable(caller.run(fresh=True))


def test_a_compiler_with_a_leak_checker_is_called_without_strace(project):
    source = project.write("main.c", 'int puts(const char *); int main(void) { puts("dump"); }')
    built = subprocess.run(["cc", "-fsanitize=leak", source, "-o", project.root / "compiler"])
    if built.returncode:
        pytest.skip("cc has no leak sanitizer")
    with calling(project, "./compiler") as caller:
        outcome = caller.run()
    assert (outcome.status, outcome.stdout, outcome.stderr) == (Status.OK, b"dump\n", b"")


def test_a_strace_that_does_not_work_turns_observation_off(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.script("bin/strace", "exit 0").parent), prepend=":")
    project.script("compiler", "echo dump")
    with calling(project, "./compiler") as caller:
        assert [caller.run_and_keep().stdout, caller.run().stored] == [b"dump\n", False]
        assert "does not work here" in caller.compiler.notes()[0]


def compare(project, **flags):
    config = project.config(**flags)
    with closing(Engine(config)) as engine:
        result = engine.compare(program_at(config, project.root / "cases/a.src"), config.phases[0])
    return result.verdict, result.summary, result.differences


@pytest.mark.parametrize("no_cache", [False, True])
def test_once_flaky_it_is_called_every_time_until_an_input_changes(project, no_cache):
    with subprocess.Popen(["sleep", "100"]) as weather:
        # A process's state is no input, so this compiler is flaky for as long as that one runs.
        flaky = f'grep -q stopped /proc/{weather.pid}/status && echo "($$)"; cat "$2"'
        project.set_up({"a.src": "(a)"}, candidate=flaky)
        try:
            if no_cache:
                assert compare(project)[0] is Verdict.AGREE
            for state, verdict in [
                ("STOP", "flaky"),
                ("CONT", "agree"),
                ("STOP", "flaky"),
                ("CONT", "agree"),
            ]:
                subprocess.run(["sh", "-c", f"kill -{state} {weather.pid}"], check=True)
                assert compare(project, no_cache=no_cache)[0] == verdict
                no_cache = False
        finally:
            weather.kill()


# Finds a module on a search path, through a launcher, and reads whatever plug-ins there are.
COMPILER = """
cat "$2"
for root in $3 first link; do [ -f "$HOME_OF/$root/module" ] && cat "$HOME_OF/$root/module" && break; done
for plugin in "$HOME_OF"/plugins/*; do [ -f "$plugin" ] && cat "$plugin"; done
PATH="$HOME_OF/early:$HOME_OF/late:$PATH" tool
echo "$MODE"
"""
SIDES = st.sampled_from(["reference", "candidate"])
FILES = st.sampled_from(["first/module", "one/module", "two/module", "plugins/a", "plugins/b"])
TEXTS = st.sampled_from(["(a)", "(b)", "(c)"])


def test_the_cached_verdict_is_the_fresh_one_after_any_edits(tmp_path_factory, monkeypatch):
    verdicts = set()

    class Edits(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.project = Project(tmp_path_factory.mktemp("edits"))
            for side in ("reference", "candidate"):
                self.project.script(f"{side}.d/late/tool", "echo '(a)'")
                self.project.write(f"{side}.d/one/module", "(a)")
                self.point(side, "one")
            self.configure("")
            self.set_variable("(a)")

        @rule(side=SIDES, name=FILES, text=TEXTS)
        def write(self, side, name, text):
            self.project.write(f"{side}.d/{name}", text)

        @rule(side=SIDES, name=FILES | st.just("early/tool"))
        def remove(self, side, name):
            (self.project.root / f"{side}.d/{name}").unlink(missing_ok=True)

        @rule(side=SIDES, place=st.sampled_from(["early", "late"]), text=TEXTS)
        def install(self, side, place, text):
            self.project.script(f"{side}.d/{place}/tool", f"echo '{text}'")

        @rule(side=SIDES, target_name=st.sampled_from(["one", "two"]))
        def point(self, side, target_name):
            relink(self.project.root / f"{side}.d/link", target_name)

        @rule(text=TEXTS)
        def edit_the_program(self, text):
            self.project.write("cases/a.src", text)

        @rule(text=TEXTS)
        def set_variable(self, text):
            monkeypatch.setenv("MODE", text)

        @rule(root=st.sampled_from(["", "one", "two"]))
        def configure(self, root):
            body = f'HOME_OF="$0.d"{COMPILER}'
            phases = f'[phases.parse]\nargs = "parse {{file}} {root}"'
            self.project.set_up({"a.src": "(a)"}, body, body.replace("$MODE", "(a)"), "reruns = 0", phases)

        @invariant()
        def the_cache_changes_nothing(self):
            cached = compare(self.project)
            assert cached == compare(self.project, no_cache=True)
            verdicts.add(cached[0])

    run_state_machine_as_test(
        Edits,
        settings=settings(max_examples=6, stateful_step_count=12, suppress_health_check=list(HealthCheck)),
    )
    assert verdicts == {Verdict.AGREE, Verdict.DIVERGE}


@pytest.mark.parametrize(
    "body",
    [
        'env | sort | sed "s|$PWD||" | cksum; ls /proc/self/fd; grep Sig[IB] /proc/self/status; cat; exit 3',
        "echo before; kill -SEGV $$",
        "echo stuck; sleep 100",
    ],
)
def test_a_launched_call_is_like_any_other(project, body):
    project.script("compiler", f'{HERE}echo $PPID >>"$here/parents"; {body}')
    with calling(project, "./compiler", top=f"timeout = {1 if 'sleep' in body else 60}") as caller:
        alone = caller.run(fresh=True)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(installation, "_CALLS_BEFORE_LAUNCHER", 0)
            assert observable(caller.run()) == observable(alone)
    assert len(set((project.root / "parents").read_text().split())) == 2


@pytest.mark.parametrize(("least", "finally_stored"), [(0, 6), (1000, 4)])
def test_a_quick_candidate_is_watched_only_where_that_pays(project, monkeypatch, least, finally_stored):
    monkeypatch.setattr(cache, "_CALLS_TIMED", 2)
    monkeypatch.setattr(cache, "_SECONDS_WORTH_OBSERVING", {"changing": 1000, "unchanged": least})
    project.set_up({f"{name}.src": "(a)" for name in "abcdef"})

    def stored():
        config = project.config()
        programs = [program_at(config, path) for path in sorted((project.root / "cases").iterdir())]
        with Engine(config) as engine:
            outcomes = [engine.examine(program, config.phases[0])[1:] for program in programs]
        return [sum(pair[side].stored for pair in outcomes) for side in range(2)]

    assert [stored(), stored(), stored()] == [[0, 0], [6, 2], [6, finally_stored]]
