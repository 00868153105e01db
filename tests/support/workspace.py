"""A user's folder, with its own cases and results, and commands that run in it."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import psutil

REPOSITORY = Path(__file__).resolve().parents[2]


class Workspace:
    def __init__(self, folder, env):
        self.folder = folder
        self.env = env
        self.cases = folder / "cases"
        self.results = folder / "results"

    def case(self, slug, text, **scripts):
        """`check="code"` becomes check.py. `text` gets a title if it has none."""
        folder = self.cases / slug
        folder.mkdir(parents=True, exist_ok=True)
        text = dedent(text).lstrip("\n")
        title = "" if "title:" in text.partition("checks:")[0] else f"title: {slug}\n"
        (folder / "case.yaml").write_text(title + text)
        for name, code in scripts.items():
            (folder / f"{name}.py").write_text(dedent(code).lstrip("\n"))
        return folder

    def start(self, *arguments, module="tfrepro", **options):
        return subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            # A shell hands an ignored SIGINT to what it starts in the background.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **options,
        )

    def tfrepro(self, *arguments, status=0, stdin="", module="tfrepro"):
        """Runs it and checks its exit status, unless that is None."""
        with self.start(*arguments, module=module) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout=900)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"{process.returncode}\n{stdout}\n{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def pytest(self, *arguments, status=0):
        return self.tfrepro(*arguments, status=status, module="pytest")

    def json(self, *arguments, **options):
        return json.loads(self.tfrepro(*arguments, "--json", **options).stdout)

    def cells(self, *arguments, **options):
        """By `check`, or `check/variant`, and release."""
        return {
            ("/".join(filter(None, [cell["check"], cell["variant"]])), cell["tensorflow"]): cell
            for cell in self.json(*arguments, **options)["cells"]
        }

    def stored(self):
        """Every byte of the results."""
        files = (path for path in self.results.rglob("*") if path.is_file())
        return {path.relative_to(self.results).as_posix(): path.read_bytes() for path in files}

    def guests(self):
        """The living processes that run from this workspace's store, oldest first."""
        found = []
        for process in psutil.process_iter(["cmdline", "create_time", "status"]):
            command = process.info["cmdline"] or [""]
            if command[0].startswith(self.env["TFREPRO_HOME"]) and "precompile" not in command[-1]:
                found.append(process)
        return sorted(found, key=lambda process: (process.info["create_time"], process.pid))

    def wait_for_guests(self, run, count):
        deadline = time.monotonic() + 120
        while len(guests := self.guests()) < count:
            assert run.poll() is None, run.communicate()
            assert time.monotonic() < deadline, "the cells did not start"
            time.sleep(0.05)
        return guests

    def leftovers(self):
        """Processes that name this workspace and do not go within a few seconds."""
        deadline, marker = time.monotonic() + 10, str(self.folder.parent)
        while True:
            commands = (" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"]))
            left = [command for command in commands if marker in command]
            if not left or time.monotonic() > deadline:
                return left
            time.sleep(0.05)
