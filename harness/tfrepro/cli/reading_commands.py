"""Options of the commands that only read results. Imports nothing slow."""

from tfrepro.cli.options import Commands, add_command, add_folders, add_json


def add_commands(commands: Commands) -> None:
    summary = "print the recorded table, and bring COMPATIBILITY.md up to date"
    parser = add_command(commands, "report", summary, "tfrepro report --json")
    add_folders(parser)
    add_json(parser)
