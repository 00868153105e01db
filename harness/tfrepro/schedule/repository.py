"""The git checkout that a workflow runs in."""

import base64
import os
from collections.abc import Callable
from pathlib import Path

from tfrepro.errors import HarnessError, InputError
from tfrepro.processes import CommandError, run_command

_ATTEMPTS = 5
_BOT = {
    "user.name": "github-actions[bot]",
    "user.email": "41898282+github-actions[bot]@users.noreply.github.com",
}


def git(*arguments: str | Path) -> str:
    """The token goes in the environment, so that it is in no file and on no command line."""
    settings = dict(_BOT)
    if token := os.environ.get("GITHUB_TOKEN"):
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        settings[f"http.{server}/.extraheader"] = f"Authorization: Basic {secret}"
    env = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(len(settings))}
    for index, (key, value) in enumerate(settings.items()):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return run_command(f"git {arguments[0]}", ["git", *arguments], env=env)


def uncommitted_files(folder: Path) -> list[Path]:
    """The new and changed files below `folder`."""
    listed = git("ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", folder)
    return sorted({path for path in _paths(listed) if path.is_file()})


def files_changed_since(commit: str, folder: Path) -> list[Path]:
    options = ("-z", "--name-only", "--no-renames", "--relative", "--end-of-options")
    try:
        return _paths(git("diff", *options, commit, "HEAD", "--", folder))
    except CommandError as error:
        raise InputError(f"{commit}: cannot be compared with HEAD. {error}") from error


def committed_text(path: Path) -> str:
    return git("show", f"HEAD:./{os.path.relpath(path)}")


def push_changes(folder: Path, message: str, write: Callable[[], object]) -> bool:
    """Have `write` change `folder`, then commit and push that. False if nothing changed.

    If someone else pushed first, `write` runs again on top of their commit. Nothing is merged
    as text, so there are no conflicts.
    """
    if not (branch := git("branch", "--show-current").strip()):
        raise InputError("HEAD is on no branch, so there is nowhere to push. Check out a branch.")
    if git("rev-list", "HEAD", "--not", "--remotes=origin"):
        # Starting again would drop them.
        raise InputError("This checkout has commits that are not on origin. Push them first.")
    for _ in range(_ATTEMPTS):
        start = git("rev-parse", "HEAD").strip()
        write()
        if not git("status", "--porcelain", "--", folder):
            return False
        git("add", "--", folder)
        git("commit", "--message", message, "--", folder)
        try:
            git("push", "origin", f"HEAD:refs/heads/{branch}")
        except CommandError:
            git("fetch", "origin", f"refs/heads/{branch}")
            if git("rev-parse", "FETCH_HEAD").strip() == start:
                # Nobody else pushed: the remote refuses us.
                raise
            # --keep refuses to lose an uncommitted change, where --hard would not.
            git("reset", "--keep", "FETCH_HEAD")
        else:
            return True
    raise HarnessError(f"{branch} moved during each of {_ATTEMPTS} attempts to push.")


def _paths(listing: str) -> list[Path]:
    return [Path(name) for name in listing.split("\0") if name]
