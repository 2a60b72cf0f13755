"""The kind and the place of a crash, in the words of each runtime."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from accepting import CONFIG
from calls import calling

from phasediff.model import Status
from phasediff.running.classify import Classifier
from phasediff.system.process import Finished

GO = "\n\ngoroutine 1 [running]:\n{}main.main()\n\t/src/main.go:20 +0x1d\n"
GO_PARSE = "main.(*parser).call(0xc0000a, {0x4b, 0x3})\n\t/src/parse.go:12 +0x65\n"
GO_AGAIN = (
    "main.parse.func1()\n\t/src/parse.go:5 +0x2\npanic({0x46, 0x49})\n\t/go/src/runtime/panic.go:770 +0x1\n"
)
JAVA = 'Exception in thread "main" java.lang.{}\n{}\tat lang.Main.main(Main.java:4)\n'
JAVA_CALL = "\tat lang.Parser.call(Parser.java:12)\n"
JAVA_LIST = "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)\n"
ASAN = (
    "==71==ERROR: AddressSanitizer: heap-use-after-free on address 0x60 at pc 0x55\n"
    "    #0 0x7f in __interceptor_strlen ../src/libsanitizer/asan/asan_interceptors.cpp:3\n"
    "    #1 0x55 in call /src/parse.c:12\n\nfreed by thread T0 here:\n    #0 0x56 in drop /src/free.c:3\n"
)


@pytest.mark.parametrize(
    ("said", "code", "title"),
    [
        ("new: /src/p.c:12: call: Assertion `n > 0' failed.\n", -6, "Assertion `n > 0' in call at p.c:12"),
        (
            "new: p.cc:12: int P::call(int): Assertion `n' failed.\n",
            134,
            "Assertion `n' in P::call at p.cc:12",
        ),
        (
            "Assertion failed: (n), function f, file p.c, line 12.\n",
            -6,
            "Assertion failed: (n) in f at p.c:12",
        ),
        ("Assertion failed: n (p.c: f: 12)\n", -6, "Assertion failed: n in f at p.c:12"),
        ("terminate called after throwing an instance of 'std::bad_cast'\n", -6, "std::bad_cast"),
        (ASAN, 1, "AddressSanitizer: heap-use-after-free in call at parse.c:12"),
        ("p.c:12:5: runtime error: division by zero\n", 0, "runtime error: division by zero at p.c:12:5"),
        ("thread 'main' panicked at src/p.rs:12:5:\nno name x\n", 101, "panic at src/p.rs:12:5"),
        (
            "thread 'main' panicked at 'index out of bounds: the len is 3', src/p.rs:12:5\n",
            101,
            "index out of bounds at src/p.rs:12:5",
        ),
        (
            "panic: runtime error: index out of range [5] with length 3" + GO.format(GO_PARSE),
            2,
            "runtime error: index out of range in main.(*parser).call at parse.go:12",
        ),
        (
            "panic: x [recovered]\n\tpanic: x" + GO.format(GO_AGAIN + GO_PARSE),
            2,
            "panic in main.(*parser).call at parse.go:12",
        ),
        ("panic: a\nb\nc\nd\ne" + GO.format(GO_PARSE), 2, "panic in main.(*parser).call at parse.go:12"),
        (
            "oops" + GO.format("runtime/debug.Stack()\n\t/go/stack.go:24 +0x6\n" + GO_AGAIN + GO_PARSE),
            1,
            "panic in main.(*parser).call at parse.go:12",
        ),
        (
            JAVA.format("IndexOutOfBoundsException: Index 5", JAVA_LIST + JAVA_CALL),
            1,
            "IndexOutOfBoundsException in Parser.call at Parser.java:12",
        ),
        (
            JAVA.format("RuntimeException", "") + f"Caused by: java.lang.NullPointerException\n{JAVA_CALL}",
            1,
            "NullPointerException in Parser.call at Parser.java:12",
        ),
        (JAVA.format("StackOverflowError", JAVA_CALL * 3), 1, "StackOverflowError in Parser.call"),
        (
            "TypeError: x is not a function\n    at Parser.call (/src/p.js:12:5)\n    at /src/main.js:1:1\n",
            1,
            "TypeError in Parser.call at p.js:12:5",
        ),
        ('Fatal error: exception Assert_failure("p.ml", 12, 5)\n', 2, "Assert_failure at p.ml:12"),
        (
            'Fatal error: exception Failure("x")\n'
            'Raised at Stdlib.failwith in file "stdlib.ml", line 29, characters 17-33\n'
            'Called from Parser.call in file "parser.ml", line 12, characters 2-9\n',
            2,
            "Failure in Parser.call at parser.ml:12",
        ),
        (
            'Traceback (most recent call last):\n  File "/src/p.py", line 12, in call\n    loads(x)\n'
            '  File "/usr/lib/python3.11/json/decoder.py", line 3, in decode\nValueError: x\n',
            1,
            "ValueError in call",
        ),
        (
            "/src/p.rb:12:in 'Hash#fetch': key not found (KeyError)\n\tfrom /src/p.rb:12:in 'Parser#call'\n",
            1,
            "KeyError in Parser#call",
        ),
    ],
)
def test_a_report_gives_the_kind_and_the_compilers_own_place(said, code, title):
    ending = Classifier(CONFIG).compiler(Finished(code, stderr=said.encode()), Path(__file__))
    assert ending == (Status.CRASHED, title)


@pytest.mark.parametrize(
    ("build", "name", "source", "titles"),
    [
        (
            "cc",
            "new.c",
            "#include <assert.h>\n#include <stdio.h>\n"
            'int main(int n, char **words) { int c = getc(fopen(words[1], "r"));\n'
            "assert(c != 'a');\nassert(c != 'b'); }",
            ("in main at new.c:4", "in main at new.c:5"),
        ),
        (
            "rustc",
            "new.rs",
            "fn main() { let t = std::fs::read(std::env::args().nth(1).unwrap()).unwrap();\n"
            "if t[0] == b'a' { todo!() }\nlet _ = t[99] + 1; }",
            ("not yet implemented at new.rs:2:19", "index out of bounds at new.rs:3:10"),
        ),
    ],
)
def test_two_places_in_a_real_compiler_are_two_causes(project, build, name, source, titles):
    if not shutil.which(build):
        pytest.skip(f"needs {build}")
    project.set_up({"a.src": "a", "b.src": "b"}, 'cat "$1"', phases="[phases.parse]\n")
    project.write(name, source)
    subprocess.run([build, name, "-o", "candidate"], cwd=project.root, check=True)
    causes = sorted(project.check().report["causes"], key=lambda cause: cause["files"])
    assert [cause["title"][-len(title) :] for cause, title in zip(causes, titles, strict=True)] == [*titles]


@pytest.mark.parametrize(
    ("interpreter", "throws"),
    [
        (sys.executable, "import json\njson.loads('')"),
        ("node", "throw new Error('on purpose')"),
        ("node", "throw 'a string'"),
        ("ruby --disable-gems", "def f = Integer('x')\nf"),
    ],
)
def test_an_interpreted_programs_exception_is_its_behaviour(project, interpreter, throws):
    if not shutil.which(interpreter.split()[0]):
        pytest.skip(f"needs {interpreter}")
    project.write("cases/a.src", f"{throws}\n")
    with calling(project, interpreter, side="warm = false", phase='format = "run"') as caller:
        outcome = caller.run()
    assert (outcome.status, outcome.exit_code) == (Status.OK, 1)


def test_an_interpreters_own_exception_is_a_crash_though_it_shares_the_programs_language(project):
    project.write("cases/a.src", "builtin()\n")
    project.write(
        "interpreter.py",
        "import sys\ndef builtin(): {}[0]\nexec(compile(open(sys.argv[1]).read(), sys.argv[1], 'exec'))\n",
    )
    with calling(project, "{python} interpreter.py", side="warm = false", phase='format = "run"') as caller:
        outcome = caller.run()
    assert (outcome.status, outcome.detail) == (Status.CRASHED, "KeyError in builtin")
