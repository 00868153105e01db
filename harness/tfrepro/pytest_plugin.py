"""The pytest entry point. It is loaded by every pytest, so it imports the rest only for a case."""

import os
from pathlib import Path
from typing import Any

import pytest

_CASE_FILE = "case.yaml"
_TERMINAL = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tfrepro", "TensorFlow cases")
    group.addoption("--tf", metavar="SPEC", help="TensorFlow releases (default: all)")
    # Many projects define a --device of their own.
    group.addoption("--tf-device", choices=("cpu", "gpu", "tpu"), default="cpu", help="device kind")
    group.addoption("--tf-json", type=Path, metavar="FILE", help="write the cells as JSON")
    group.addoption("--results", type=Path, metavar="DIR", help="default: beside the cases")
    group.addoption("--changed", action="store_true", help="only cells with no current result")
    group.addoption("--fresh", action="store_true", help="a new process for every cell")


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


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name == _CASE_FILE and _is_case(file_path.parent, parent.config):
        return _plugin(parent.config).collector(file_path, parent)  # type: ignore[no-any-return]
    return None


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
