"""Picks the command. Only that command's module is imported, which keeps the quick ones quick."""

import argparse
import gc
import importlib
import io
import json
import os
import signal
import sys
from collections.abc import Sequence

from kuberepro.base.errors import INTERRUPTED, BadInput, Cancelled, Inconclusive, Skip
from kuberepro.cli.signals import stop_signals

COMMANDS = {
    "run": "run scenarios, and compare what they show with what is expected",
    "prove": "admit scenarios: every proof build shows its outcome, and doing nothing is not a fix",
    "verify": "show that a baseline has the bug and that your build has the fix",
    "bisect": "find the versions at which the outcome changes",
    "report": "make the Allure report and the grid from stored results, and compare runs",
    "affected": "list the known bugs of a Kubernetes version, and what an upgrade changes",
    "draft": "turn a pasted bug report into a scenario folder",
    "up": "keep a cluster warm for later runs",
    "down": "stop warm clusters",
    "exec": "run any command against a cluster",
    "list": "list scenarios",
    "check": "find every problem in scenarios, with no cluster",
    "schema": "print the JSON Schema of scenario or subject files",
    "doctor": "say which backends this machine can run",
    "cache": "list, prefetch or remove downloads",
}


class _StoreOnce(argparse.Action):
    """Refuses a second value for an option that takes one. argparse would drop the first in silence."""

    given = False

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: object, option: str | None = None
    ) -> None:
        if self.given and getattr(namespace, self.dest) != values:
            parser.error(f"{option} is given twice, and takes one value")
        self.given = True
        setattr(namespace, self.dest, values)


def parser_for(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kuberepro",
        description="Shows Kubernetes and OpenShift bugs both buggy and fixed, on real clusters.",
        epilog="Exit status: 0 all as expected, 1 a wrong outcome, 2 bad input, 3 inconclusive or nothing ran.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        each = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        if name == command:
            each.register("action", None, _StoreOnce)
            module = importlib.import_module(f"kuberepro.cli.{name}")
            module.configure(each)
            each.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.disable()  # imports make many objects and no garbage
    try:
        args = parser_for(argv[0] if argv else None).parse_args(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    gc.freeze()
    gc.enable()
    for number in stop_signals():
        signal.signal(number, signal.default_int_handler)
    try:
        return int(args.main(args))
    except (KeyboardInterrupt, Cancelled):
        return _failed(args, "interrupted", INTERRUPTED)
    except BadInput as error:
        return _failed(args, str(error), 2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (Inconclusive, Skip, OSError) as error:
        return _failed(args, str(error), 3)
    except Exception:  # Python's own status would be 1, which here means a wrong outcome
        import traceback

        from kuberepro.base.redaction import Redactor

        return _failed(args, Redactor().text(f"a fault in kuberepro:\n{traceback.format_exc()}"), 3)


def _failed(args: argparse.Namespace, message: str, status: int) -> int:
    from kuberepro.reporting.text import printable

    print(printable(message), file=sys.stderr)
    if getattr(args, "json", False):
        print(json.dumps({"error": message}))
    return status
