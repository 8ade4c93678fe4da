"""Ctrl-C, as a real signal to another process."""

import signal
import subprocess
import sys
import time

import pytest
from conftest import HANG

# A compile that was deaf until its limit would remember that, and raise LimitError the second time.
SCRIPT = """
import enumera, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
hard = enumera.load("queens", set={{"n": 30}})
vast = enumera.load("tinyhouse")
for _ in range(2):
    try:
        print("working", flush=True)
        {work}
    except KeyboardInterrupt:
        print("interrupted", flush=True)
print(enumera.load("chess960").count)
"""


@pytest.mark.parametrize(
    "work",
    [
        "hard.count",
        "hard.sample(1)",
        "hard.unrank_array([0])",
        "vast.estimate('legal', 10**15)",
        "vast.sweep(len, max)",
        "max(map(hash, vast))",
    ],
)
def test_ctrl_c_stops_long_work(work):
    line = [sys.executable, "-c", SCRIPT.format(work=work)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as child:
        try:
            for _ in range(2):
                assert child.stdout.readline() == "working\n"
                time.sleep(0.5)
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline() == "interrupted\n"
            assert child.stdout.read() == "960\n"
            assert child.wait(HANG) == 0
        finally:
            child.kill()


def test_ctrl_c_ends_the_command():
    start = "import signal, sys, enumera.__main__ as program;"
    start += "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(program.main())"
    line = [sys.executable, "-c", start, "list", "tinyhouse"]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline()
            child.send_signal(signal.SIGINT)
            assert child.wait(HANG) == -signal.SIGINT
        finally:
            child.kill()
