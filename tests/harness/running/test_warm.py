import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from calls import calling, eventually, has_ended, observable

from phasediff.model import Status
from phasediff.running import cache, warm

# Each compiler evaluates the program that it is given, in its own language.
COMPILERS = {
    "python": {
        "command": "{python} src/main.py --flag",
        "preload": '["library"]',
        "src/main.py": "import os, sys, time, library\nexec(open(sys.argv[2]).read())",
        "library": "src/library.py",
        "word": "print(library.WORD)",
        "parent": "print(os.getppid())",
        "count": "library.calls = getattr(library, 'calls', 0) + 1; print(library.calls)",
        "hang": "time.sleep(100)",
        "flood": "while True: print('x' * 9999)",
        "hog": "data = b'x' * (150 << 20); time.sleep(100)",
        "kill parent": f"os.getppid() == {os.getpid()} or os.kill(os.getppid(), 9); print('survived')",
    },
    "ruby": {
        "command": "ruby -Isrc src/main.rb --flag",
        "preload": '["library"]',
        "src/main.rb": 'require "library"\neval(File.read(ARGV[1]))',
        "library": "src/library.rb",
        "word": "puts WORD",
        "parent": "puts Process.ppid",
        "count": "$calls = ($calls || 0) + 1; puts $calls",
        "hang": "sleep 100",
        "flood": "loop { puts 'x' * 9999 }",
        "hog": "data = 'x' * (150 << 20); sleep 100",
        "kill parent": f"Process.ppid == {os.getpid()} or Process.kill(9, Process.ppid); puts 'survived'",
    },
}
BEHAVIOURS = {
    "python": [
        "print(sys.argv, __name__, __file__, sys.path, repr(sys.stdin.read()), 'é')",
        "print(sorted(os.environ), os.listdir(), os.environ['TMPDIR'] == os.getcwd())",
        "print('unflushed', end=''); sys.stderr.write('refused'); sys.exit(3)",
        "sys.exit('a message')",
        "sys.exit(-1)",
        "print('before'); {}['key']",
        "import atexit; atexit.register(print, 'at exit')",
        "import threading; threading.Timer(0.05, print, ['late']).start()",
        "kept = open(os.dup(1), 'w'); kept.write('never closed')",
        "sys.stdout = open(1, 'w', closefd=False); print('replaced')",
        "os.kill(os.getpid(), 15)",
        "def deep(): deep()\ndeep()",
    ],
    "ruby": [
        "p ARGV, $0, __FILE__ == $0, ARGV.map(&:encoding), STDIN.read, 'é', self",
        "p ENV.keys.sort, Dir.children('.'), ENV['TMPDIR'] == Dir.pwd, STDOUT.sync, STDERR.sync",
        "print 'unflushed'; warn 'refused'; exit 3",
        "abort 'a message'",
        "puts 'before'; Integer('x')",
        "begin; raise 'inner'; rescue; raise IOError, 'outer'; end",
        "at_exit { puts 'at exit'; exit 4 }",
        "$kept = STDOUT.dup; $kept.write('never closed')",
        "Process.kill(9, Process.pid)",
        "def deep = deep; deep",
    ],
}


@pytest.fixture(params=COMPILERS)
def runtime(request):
    if request.param == "ruby" and not shutil.which("ruby"):
        pytest.skip("Ruby is not installed")
    return request.param


@contextmanager
def evaluating(project, runtime, library="WORD = 'old'", **settings):
    """Gives a function that runs a snippet, or one named in COMPILERS, and the Caller."""
    compiler = COMPILERS[runtime]
    script = next(name for name in compiler if name.startswith("src/"))
    project.write(script, compiler[script])
    project.write(compiler["library"], library)
    side = f'sources = ["src"]\npreload = {compiler["preload"]}'
    with calling(project, compiler["command"], side=side, **settings) as caller:

        def evaluate(snippet, **options):
            project.write("cases/a.src", compiler.get(snippet, snippet))
            return caller.run(**options)

        yield evaluate, caller


def test_a_warm_call_ends_as_a_cold_one_does(project, runtime):
    noisy = {"python": "import os; os.write(2, b'loading\\n')", "ruby": "warn 'loading'"}
    with evaluating(project, runtime, library=noisy[runtime]) as (evaluate, _):
        server = evaluate("parent").stdout
        assert server != evaluate("parent", cold=True).stdout
        for snippet in BEHAVIOURS[runtime]:
            assert observable(evaluate(snippet)) == observable(evaluate(snippet, cold=True)), snippet
        assert evaluate("parent").stdout == server


def test_a_python_module_ends_as_a_cold_one_does(project):
    project.write("mine/__init__.py", "")
    project.write(
        "mine/__main__.py", "import sys; print(sys.argv, __name__, __package__, sys.path[1:]); 1 / 0"
    )
    with calling(project, "{python} -m mine", side='sources = ["mine"]\npreload = ["mine"]') as caller:
        assert observable(caller.run()) == observable(caller.run(cold=True))
        assert caller.compiler.notes()[0].startswith("warm")


def test_no_state_passes_from_one_call_to_the_next(project, runtime):
    with evaluating(project, runtime) as (evaluate, _):
        assert [evaluate("count").stdout for _ in range(3)] == [b"1\n"] * 3


def test_a_rerun_has_another_hash_seed(project, runtime, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    snippet = {"python": "print(hash('a'))", "ruby": "p 'a'.hash"}[runtime]
    with evaluating(project, runtime) as (evaluate, _):
        assert evaluate(snippet).stdout != evaluate(snippet, fresh=True).stdout


def test_limits_hold_and_the_server_outlives_them(project, runtime):
    settings = {"top": "output_mb = 1\nmemory_mb = 100", "phase": 'args = "{file}"\ntimeout = 2'}
    with evaluating(project, runtime, **settings) as (evaluate, _):
        server = evaluate("parent").stdout
        assert evaluate("hang").status is Status.TIMEOUT
        assert evaluate("flood").detail == "output over 1 MB"
        assert evaluate("hog").detail == "memory over 100 MB"
        assert evaluate("parent").stdout == server
    assert eventually(lambda: has_ended(server))


def test_a_warm_compiler_stays_observed_however_quick_and_keeps_its_server(project, observed, monkeypatch):
    monkeypatch.setattr(cache, "_CALLS_TIMED", 1)
    monkeypatch.setitem(cache._SECONDS_WORTH_OBSERVING, "changing", 100)
    with evaluating(project, "python") as (evaluate, caller):
        caller.compiler.cache.pays_at_any_speed = False  # as a candidate begins
        assert len({evaluate(f"print(os.getppid())  # {number}").stdout for number in range(3)}) == 1


def test_an_edit_is_never_answered_by_old_code(project, runtime):
    with evaluating(project, runtime) as (evaluate, _):
        library = project.root / COMPILERS[runtime]["library"]
        before = library.stat()
        assert evaluate("word").stdout == b"old\n"
        library.write_text("WORD = 'new'")
        os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert evaluate("word").stdout == b"new\n"


def test_a_compiler_that_does_not_load_runs_cold_until_it_is_mended(project, runtime):
    with evaluating(project, runtime, library="WORD = (") as (evaluate, caller):
        assert evaluate("word").status is Status.CRASHED
        assert caller.compiler.notes()[0].startswith("cold: its server did not start")
        project.write(COMPILERS[runtime]["library"], "")
        assert int(evaluate("parent").stdout) != os.getpid()


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_server_that_dies_or_hangs_is_replaced(project, runtime, fate, monkeypatch):
    with evaluating(project, runtime) as (evaluate, _):
        server = int(evaluate("parent").stdout)
        os.kill(server, fate)
        with monkeypatch.context() as impatient:
            impatient.setattr(warm, "_REPLY_SECONDS", 0.2)
            assert evaluate("word").stdout == b"old\n"
        assert int(evaluate("parent").stdout) not in (server, os.getpid())
        assert has_ended(server)


def test_a_server_lost_during_a_call_costs_no_result(project, runtime):
    with evaluating(project, runtime) as (evaluate, _):
        assert observable(evaluate("kill parent"))[:3] == (Status.OK, 0, b"survived\n")


def test_it_can_be_turned_off(project):
    with evaluating(project, "python", no_warm=True) as (evaluate, _):
        assert int(evaluate("parent").stdout) == os.getpid()


def test_threads_get_their_own_answers(project):
    with evaluating(project, "python") as (_, caller):
        make = type(caller.program)
        programs = [make(project.write(f"{n}.src", f"print({n})"), str(n)) for n in range(30)]
        with ThreadPoolExecutor(3) as pool:
            outcomes = pool.map(
                lambda program: caller.compiler.run(program, caller.config.phases[0]), programs
            )
        assert [int(outcome.stdout) for outcome in outcomes] == list(range(30))
