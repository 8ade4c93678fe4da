"""The `enumera` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's handler would only make a note of Ctrl-C, which the command never reads.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["enumera", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
