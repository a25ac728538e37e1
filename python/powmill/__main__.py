"""The `powmill` command."""

import signal
import sys

from powmill._powmill import run_command


def main() -> int:
    """Run the command on this process's arguments and return its exit status."""
    # Python's handler only sets a flag, which the command would never look at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["powmill", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
