"""Options of the commands that the scheduled matrix uses. Imports nothing slow."""

from tfrepro.cli.options import Commands


def add_commands(commands: Commands) -> None:
    pass
