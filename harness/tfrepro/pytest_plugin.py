"""The pytest entry point. It is loaded by every pytest, so it imports the rest only for a case."""

import argparse
import contextlib
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tfrepro.devices import DEVICE_NAMES

_CASE_FILE = "case.yaml"
_OPTIONS: dict[str, dict[str, Any]] = {
    "device": {"choices": DEVICE_NAMES, "default": "cpu", "help": "default: cpu"},
    "results": {"type": Path, "metavar": "DIR", "help": "default: beside the cases"},
    "changed": {"action": "store_true", "help": "only cells with no current result"},
    "fresh": {"action": "store_true", "help": "a new process for every cell"},
}
_TERMINAL = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tfrepro", "TensorFlow cases")
    group.addoption("--tf", metavar="SPEC", help="TensorFlow releases (default: all)")
    for name, settings in _OPTIONS.items():
        group.addoption(f"--tf-{name}", **settings)
    group.addoption("--tf-json", type=Path, metavar="FILE", help="write the cells as JSON")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser) -> Generator[None, object, object]:
    """The options get their names from `tfrepro run` too, unless the project has taken those."""
    result = yield
    for name, settings in _OPTIONS.items():
        with contextlib.suppress(ValueError, argparse.ArgumentError):
            alias = settings | {"dest": f"tf_{name}", "help": f"the same as --tf-{name}"}
            parser.getgroup("tfrepro").addoption(f"--{name}", **alias)
    return result


def pytest_configure(config: pytest.Config) -> None:
    # Taken while nothing is captured, so that progress shows while an item waits.
    config.stash[_TERMINAL] = terminal = os.dup(2)
    config.add_cleanup(lambda: os.close(terminal))
    if config.getoption("tf") is not None:
        _plugin(config)


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """A case's scripts are not tests, whatever their names: importing one would run it here."""
    inside_case = _is_case(collection_path.parent, config)
    return True if inside_case and collection_path.name != _CASE_FILE else None


@pytest.hookimpl(tryfirst=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not _is_case(file_path.parent, parent.config):
        return None
    if file_path.name != _CASE_FILE:
        # A file that is named on the command line is collected in spite of the hook above.
        pytest.exit(f"{file_path} belongs to a case: name its folder.", pytest.ExitCode.USAGE_ERROR)
    return _plugin(parent.config).collector(file_path, parent)  # type: ignore[no-any-return]


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """xdist's controller collects nothing, so it offers its scheduler to each worker in advance."""
    node.workerinput["tfrepro"] = _plugin(node.config).address()


def _is_case(folder: Path, config: pytest.Config) -> bool:
    """Another tool's case.yaml is left alone, unless --tf says that cases are meant."""
    meant = config.getoption("tf") is not None or folder.parent.name == "cases"
    return meant and (folder / _CASE_FILE).is_file()


def _plugin(config: pytest.Config) -> Any:
    name = "tfrepro-cases"
    if not config.pluginmanager.has_plugin(name):
        from tfrepro.pytest_cases.plugin import CasesPlugin

        config.pluginmanager.register(CasesPlugin(config, config.stash[_TERMINAL]), name)
    return config.pluginmanager.get_plugin(name)
