"""Options that several commands share. Imports nothing slow."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from tfrepro.devices import DEVICE_NAMES
from tfrepro.errors import InputError, suggest

if TYPE_CHECKING:
    from tfrepro.releases import Spec

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands,
    name: str,
    summary: str,
    example: str,
    *,
    runs_cells: bool = False,
    module: str = "",
) -> argparse.ArgumentParser:
    """Its work is `main(args)` in `tfrepro.cli.<module>`, which is `name` unless given."""
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(module=module or name, runs_cells=runs_cells)
    return parser


def add_names(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="CASE", help="CASE, CASE/CHECK or CASE/CHECK/VARIANT"
    )


def add_tf(parser: argparse.ArgumentParser, default: str | None = "all") -> None:
    text = "releases, such as 2.15, 2.3,2.10, 2.16.. or latest"
    parser.add_argument(
        "--tf",
        type=_spec,
        default=default,
        metavar="SPEC",
        help=f"{text} (default: {default})" if default else text,
    )


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", type=_device, default="cpu", metavar="|".join(DEVICE_NAMES), help="default: cpu"
    )


def add_cases(parser: argparse._ActionsContainer, default: str = "cases") -> None:
    parser.add_argument("--cases", type=Path, metavar="DIR", help=f"default: {default}")


def add_folders(parser: argparse.ArgumentParser) -> None:
    add_cases(parser)
    _add_results(parser)


def add_folders_or_published(parser: argparse.ArgumentParser, default: str = "cases") -> None:
    cases = parser.add_mutually_exclusive_group()
    add_cases(cases, default)
    text = "the cases that ship with tfrepro, even beside your own"
    cases.add_argument("--published", action="store_true", help=text)
    _add_results(parser)


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10_000):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 9999.")
    return int(text)


def _add_results(parser: argparse.ArgumentParser) -> None:
    text = "default: results, beside the cases"
    parser.add_argument("--results", type=Path, metavar="DIR", help=text)


def _spec(text: str) -> "Spec":
    from tfrepro.releases import Spec

    try:
        return Spec.parse(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _device(text: str) -> str:
    if text.lower() not in DEVICE_NAMES:
        raise argparse.ArgumentTypeError(f"unknown device {text!r}. {suggest(text, DEVICE_NAMES)}")
    return text.lower()
