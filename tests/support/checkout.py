"""A git remote that holds this harness, with a short release list of stand-ins."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from support.index import LONG_AGO
from support.workspace import REPOSITORY, Workspace

DATA = Path("harness/tfrepro/envs/data")
_GIT_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    env = os.environ | _GIT_SETTINGS
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def copy_harness(workspace, releases):
    """The workspace's commands run that copy from now on."""
    folder = workspace.folder
    unwanted = shutil.ignore_patterns("__pycache__", "locks")
    shutil.copytree(REPOSITORY / "harness", folder / "harness", ignore=unwanted)
    for name in ("noxfile.py", "pyproject.toml", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    entries = [
        json.dumps(
            {"version": each, "published": LONG_AGO[:10], "python": "3.11", "cpu_build": True}
        )
        for each in releases
    ]
    text = '{"releases": [\n  ' + ",\n  ".join(entries) + "\n]}\n"
    (folder / DATA / "releases.json").write_text(text)
    workspace.env = _for_checkout(workspace.env, folder)


def release_on(index, *versions):
    """`tfrepro refresh` sees only wheels that are built for Linux."""
    for version in versions:
        for name in ("tensorflow", "tensorflow-cpu"):
            stem = f"{name.replace('-', '_')}-{version}"
            url = urljoin(index.url, f"/files/{stem}-py3-none-any.whl")
            with build_opener(ProxyHandler({})).open(url) as reply:
                index.add_file(name, f"{stem}-cp311-cp311-manylinux_2_17_x86_64.whl", reply.read())


class Remote:
    """Starts with what the workspace holds. The workspace is a maintainer's checkout of it."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.folder = workspace.folder.with_name("remote.git")
        self._clones = 0
        git(workspace.folder, "init", "--bare", "--initial-branch=main", self.folder)
        git(workspace.folder, "init", "--initial-branch=main")
        git(workspace.folder, "remote", "add", "origin", self.folder)
        self.push("Start")

    def push(self, message):
        git(self.workspace.folder, "add", "--all")
        git(self.workspace.folder, "commit", "--message", message)
        git(self.workspace.folder, "push", "origin", "main")

    def clone(self):
        """Shallow, as actions/checkout makes it."""
        self._clones += 1
        folder = self.folder.with_name(f"clone {self._clones}")
        git(self.folder, "clone", "--depth=1", self.folder.as_uri(), folder)
        return Workspace(folder, _for_checkout(self.workspace.env, folder))

    def subjects(self):
        return git(self.folder, "log", "--format=%s").splitlines()


def _for_checkout(env, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    return env | _GIT_SETTINGS | {"PYTHONPATH": str(folder / "harness"), "PATH": path}
