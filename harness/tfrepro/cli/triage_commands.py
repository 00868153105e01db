"""Options of the commands that take a stranger's report. Imports nothing slow."""

from tfrepro.cli.options import Commands


def add_commands(commands: Commands) -> None:
    pass
