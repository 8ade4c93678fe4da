import subprocess
import sys

import pytest

import enumera

# Only a hang takes this long, even on a busy machine.
HANG = 600


@pytest.fixture(scope="session")
def tinyhouse():
    return enumera.load("tinyhouse")


@pytest.fixture(scope="session")
def chess960():
    return enumera.load("chess960")


@pytest.fixture(scope="session")
def command():
    """Runs the package's `enumera` command."""

    def run(*words, stdin=""):
        line = [sys.executable, "-m", "enumera", *map(str, words)]
        return subprocess.run(line, input=stdin, capture_output=True, text=True, timeout=HANG)

    return run
