"""The hooks of a pytest run that has cases."""

from collections.abc import Generator, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from tfrepro.errors import InputError, TfreproError
from tfrepro.host import require_supported_platform
from tfrepro.pytest_cases.remote import CellId, Client, Desk, Reply, serve
from tfrepro.releases import Spec

if TYPE_CHECKING:
    from tfrepro.pytest_cases.controller import Controller


class CasesPlugin:
    def __init__(self, config: pytest.Config, terminal: int) -> None:
        self.config = config
        self._terminal = terminal
        try:
            self.spec = Spec.parse("all" if config.option.tf is None else config.option.tf)
        except InputError as error:
            raise pytest.UsageError(f"--tf: {error}") from None
        self.address = cache(lambda: serve(lambda: self._controller))
        self._started = False

    def collector(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        return CaseCollector.from_parent(parent, path=path, plugin=self)

    @cached_property
    def desk(self) -> Desk:
        worker = getattr(self.config, "workerinput", None)
        return Client(*worker["tfrepro"]) if worker else self._controller

    @cached_property
    def _controller(self) -> "Controller":
        from tfrepro.pytest_cases.controller import Controller

        self._started = True
        return Controller(self.config, self._terminal)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Release by release, as the scheduler works, so that -x stops early."""
        cells = iter(sorted((i for i in items if isinstance(i, CellItem)), key=lambda i: i.order))
        items[:] = [next(cells) if isinstance(item, CellItem) else item for item in items]
        if self.config.option.tf_changed:
            unchanged = [item for item in items if isinstance(item, CellItem) and not item.changed]
            self.config.hook.pytest_deselected(items=unchanged)
            items[:] = [item for item in items if not isinstance(item, CellItem) or item.changed]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CellItem) and item.reply:
            # The time spent waiting is not the cell's.
            report.duration = item.reply.seconds if report.when == "call" else 0
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._started and not self._controller.finish() and exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        # Having nothing to do is what --changed hopes for.
        if self.config.option.tf_changed and exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._started and (text := self._controller.summary(terminalreporter.hasmarkup)):
            terminalreporter.section("compatibility")
            terminalreporter.write_line(text)


class CaseCollector(pytest.File):
    def __init__(self, *, plugin: CasesPlugin, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        from tfrepro.cases.loader import load_case
        from tfrepro.devices import Device
        from tfrepro.matrix.plan import only_changed, plan

        option, folder = self.config.option, self.path.parent
        try:
            require_supported_platform()
            cells = plan(load_case(folder).rows, self.plugin.spec, Device(option.tf_device))
            changed = set(cells)
            if option.tf_changed:
                project = _project(folder.parent, option.tf_results)
                changed = set(only_changed(cells, project.results, project.shelf))
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for cell in cells:
            row = cell.row
            name = f"{row.name}[{'-'.join(filter(None, [row.variant, cell.release.name]))}]"
            yield CellItem.from_parent(
                self,
                name=name,
                # Left to itself, pytest 9.2 reads the brackets one way here and another in --lf.
                nodeid=f"{self.nodeid}::{name}",
                plugin=self.plugin,
                cell_id=CellId(str(folder.parent), row.key, cell.release.name),
                order=cell.release.number,
                changed=cell in changed,
            )


@cache
def _project(cases: Path, results: Path | None) -> Any:
    from tfrepro.matrix.project import Project

    return Project(cases, results)


class CellItem(pytest.Item):
    """Passes when its cell is as expected, even if that is `bug`."""

    def __init__(
        self,
        *,
        plugin: CasesPlugin,
        cell_id: CellId,
        order: tuple[int, ...],
        changed: bool,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.plugin = plugin
        self.cell_id = cell_id
        self.order = order
        self.changed = changed
        self.reply: Reply | None = None

    def setup(self) -> None:
        """Waits here, so that a failure of the harness is an error and not a failed test."""
        desk = self.plugin.desk
        try:
            if not desk.has_started:
                desk.start([i.cell_id for i in self.session.items if isinstance(i, CellItem)])
            self.reply = reply = desk.reply(self.cell_id)
        except TfreproError as error:
            pytest.fail(str(error), pytrace=False)
        self.user_properties += [("verdict", reply.verdict), ("tensorflow", self.cell_id.release)]
        if reply.verdict == "skipped":
            raise pytest.skip.Exception(reply.text, _use_item_location=True)
        if reply.verdict == "error":
            pytest.fail(reply.text, pytrace=False)

    def runtest(self) -> None:
        assert self.reply is not None
        self.add_report_section("call", "stdout", self.reply.stdout)
        self.add_report_section("call", "stderr", self.reply.stderr)
        if self.reply.unexpected:
            pytest.fail(self.reply.text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.cell_id.row} on {self.cell_id.release}"
