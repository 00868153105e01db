"""Plays a workflow file's own `run` steps, each job in a clone of its own.

Actions are replaced by what they do to the files. An action or an expression that the player does
not know fails the test.
"""

import json
import re
import shutil
import subprocess
import tempfile
from functools import reduce
from pathlib import Path

import yaml

from support.checkout import git
from support.workspace import REPOSITORY

WORKFLOWS = REPOSITORY / ".github" / "workflows"

_TOKENS = re.compile(r"('[^']*'|\w+\(|!=)|\.\*\.(\w+)|([a-zA-Z_][\w.]*)|(&&|\|\||!)")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}


def workflow(name):
    document = yaml.safe_load((WORKFLOWS / name).read_text())
    # YAML 1.1 reads the key `on` as true.
    return document | {"on": document.pop(True)}


class _Array(list):
    def each(self, key):
        return [item[key] for item in self]


def evaluate(expression, context):
    def python(match):
        kept, key, path, operator = match.groups()
        return kept or (key and f".each({key!r})") or _OPERATORS.get(operator) or f"get({path!r})"

    names = {
        "get": lambda path: reduce(lambda at, key: (at or {}).get(key), path.split("."), context),
        "cancelled": lambda: False,
        "fromJSON": lambda text: _Array(json.loads(text)),
        "join": lambda items, separator: separator.join(items),
    }
    code = _TOKENS.sub(python, expression.removeprefix("${{").removesuffix("}}"))
    return eval(code.strip(), names)


def _expand(text, context):
    return re.sub(r"\$\{\{.*?\}\}", lambda m: str(evaluate(m[0], context) or ""), str(text))


def _runs(item, context, all_well):
    """Without a status function, a condition also needs everything before it to have succeeded."""
    condition = item.get("if", "'always'")
    return (all_well or "cancelled()" in condition) and evaluate(condition, context)


class Player:
    def __init__(self, name, remote, env, event, variables=None):
        self.jobs = workflow(name)["jobs"]
        self.remote = remote
        self.env = dict(env)
        github = {"ref": "refs/heads/main", "token": self.env.pop("GITHUB_TOKEN", "")} | event
        self.context = {"github": github, "vars": variables, "needs": {}}
        self.folder = Path(tempfile.mkdtemp(dir=remote.folder.parent))
        self.artifacts = self.folder / "artifacts"
        self.artifacts.mkdir()
        self.summary = self.folder / "summary.md"
        self.results = {}
        self.log = ""

    def play(self, *names, only=None):
        """All jobs, or those named. Of a matrix, the entries not in `only` lose their runner."""
        for name in names or self.jobs:
            job, needs = self.jobs[name], self.context["needs"]
            needed = job.get("needs", [])
            needed = [needed] if isinstance(needed, str) else needed
            context = self.context | {"needs": {each: needs[each] for each in needed}}
            if not _runs(job, context, all(needs[n]["result"] == "success" for n in needed)):
                needs[name] = {"result": "skipped"}
            elif "strategy" in job:
                entries = evaluate(job["strategy"]["matrix"]["job"], context)
                assert entries, "GitHub refuses an empty matrix"
                for entry in entries:
                    self.results[entry["name"]] = "lost"
                    if only is None or entry["name"] in only:
                        done = self._job(job, context | {"matrix": {"job": entry}})
                        self.results[entry["name"]] = done["result"]
                is_well = all(self.results[entry["name"]] == "success" for entry in entries)
                needs[name] = {"result": "success" if is_well else "failure"}
                continue
            else:
                needs[name] = self._job(job, context)
            self.results[name] = needs[name]["result"]
        return self.results

    def _job(self, job, context):
        context = context | {"steps": {}}
        self._checkout, self._variables, all_well = None, {}, True
        for step in job["steps"]:
            outcome, outputs = "skipped", {}
            if _runs(step, context, all_well):
                is_well, outputs = (self._run if "run" in step else self._use)(step, context)
                outcome, all_well = "success" if is_well else "failure", all_well and is_well
            context["steps"][step.get("id")] = {"outcome": outcome, "outputs": outputs}
        outputs = {key: _expand(text, context) for key, text in job.get("outputs", {}).items()}
        return {"result": "success" if all_well else "failure", "outputs": outputs}

    def _run(self, step, context):
        files = {name: self.folder / name for name in ("GITHUB_OUTPUT", "GITHUB_ENV")}
        for path in files.values():
            path.write_text("")
        own = {name: _expand(text, context) for name, text in step.get("env", {}).items()}
        env = self._checkout.env | self.env | self._variables | own | files
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=self._checkout.folder,
            env=env | {"GITHUB_STEP_SUMMARY": self.summary},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.log += f"$ {step['run']}\n{done.stdout}{done.stderr}"
        outputs, variables = (
            dict(line.split("=", 1) for line in path.read_text().splitlines())
            for path in files.values()
        )
        self._variables |= variables
        return done.returncode == 0, outputs

    def _use(self, step, context):
        given = {key: _expand(text, context) for key, text in step.get("with", {}).items()}
        match step["uses"].partition("@")[0]:
            case "actions/checkout":
                self._checkout = self.remote.clone()
                folder, ref = self._checkout.folder, given.get("ref", "refs/heads/main")
                if "fetch-depth" in given:
                    git(folder, "fetch", f"--depth={given['fetch-depth']}")
                if not ref.startswith("refs/"):
                    git(folder, "fetch", "--depth=1", "origin", ref)
                    git(folder, "checkout", "--detach", ref)
                return True, {"commit": git(folder, "rev-parse", "HEAD")}
            case "actions/upload-artifact" | "actions/upload-pages-artifact":
                name = given.get("name", "github-pages")
                shutil.copytree(self._checkout.folder / given["path"], self.artifacts / name)
            case "actions/download-artifact":
                assert "name" in given or given["merge-multiple"] == "True"
                for each in self.artifacts.glob(given.get("name") or given["pattern"]):
                    shutil.copytree(each, self._checkout.folder / given["path"], dirs_exist_ok=True)
            case "actions/deploy-pages":
                return (self.artifacts / "github-pages" / "index.html").is_file(), {}
            case action:
                assert action == "./.github/actions/setup"
        return True, {}
