"""The `tfrepro` command. It parses options; the module named after each command does the rest."""

import errno
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from tfrepro.cli.parser import build_parser
from tfrepro.errors import HarnessError, InputError, TfreproError
from tfrepro.judge.messages import plain

_INTERRUPTED = 130
_READER_LEFT = 141


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = build_parser().parse_args(argv)
    # Reading results makes many objects and frees none, so the usual pace only wastes time.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if args.runs_cells:
            from tfrepro.host import require_supported_platform

            require_supported_platform()
        # Imported here, so that --help loads nothing.
        command = importlib.import_module(f"tfrepro.cli.{args.module}")
        status: int = command.main(args)
        sys.stdout.flush()
    except TfreproError as error:
        print(f"tfrepro: {plain(str(error))}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("tfrepro: interrupted. What was recorded is kept.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _READER_LEFT
    except OSError as error:
        # With a file's name it is the user's path; without, the machine's trouble.
        place = f"{error.filename}: " if error.filename else ""
        print(plain(f"tfrepro: {place}{error.strerror or error}."), file=sys.stderr)
        is_input = error.filename and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EIO)
        return (InputError if is_input else HarnessError).exit_status
    return status
