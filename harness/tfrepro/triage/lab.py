"""Running cells whose results are looked at once, and never stored."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro.envs.store import Store
from tfrepro.errors import InputError
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.sandbox import Sandbox, find_sandbox
from tfrepro.execute.scheduler import Mode, Options, Run
from tfrepro.matrix.cell import Cell
from tfrepro.report.progress import show_progress
from tfrepro.results.folder import Results


@dataclass(frozen=True)
class Lab:
    sandbox: Sandbox
    lock_folders: tuple[Path, ...] = ()

    @classmethod
    def for_a_stranger(cls, *, unsandboxed_is_allowed: bool, hosts: Sequence[str]) -> "Lab":
        """Raises InputError, with the remedy, where the code could reach the user's machine."""
        sandbox = find_sandbox(Store.from_environment())
        if sandbox.program is None and not unsandboxed_is_allowed:
            raise InputError(
                f"A report's code runs only in the sandbox, and there is none. {sandbox.why_not}\n"
                "If you have read the code and trust it with your files, add --no-sandbox."
            )
        if sandbox.program is None and hosts:
            raise InputError(
                f"Without a sandbox the script would connect to {', '.join(hosts[:5])}."
                " Replace those addresses with localhost."
            )
        return cls(sandbox)

    def run(self, cells: Sequence[Cell]) -> list[Outcome]:
        """Each in a fresh process."""
        options = Options(
            Mode.FRESH, newest_first=True, sandbox=self.sandbox, lock_folders=self.lock_folders
        )
        with (
            tempfile.TemporaryDirectory(prefix="tfrepro-") as scratch,
            show_progress(len(cells)) as listener,
            Run(cells, Results(Path(scratch)), options, listener) as run,
        ):
            return run.wait()
