import sys
from argparse import Namespace
from dataclasses import asdict

from tfrepro.cases.loader import find_cases
from tfrepro.devices import Device
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.host import missing_device
from tfrepro.judge.messages import plain
from tfrepro.matrix.project import Project
from tfrepro.schedule import actions, bulletin, shards
from tfrepro.schedule.adoption import adopt
from tfrepro.schedule.disk import fitting_cap
from tfrepro.schedule.jobs import jobs_from, with_work_to_do
from tfrepro.schedule.news import news_between, tables_around
from tfrepro.schedule.publish import publish_results
from tfrepro.schedule.repository import files_changed_since
from tfrepro.sizes import MB


def main(args: Namespace) -> int:
    steps = {
        "adopt": _adopt,
        "plan": _plan,
        "prepare": _prepare,
        "pack": _pack,
        "announce": _announce,
        "publish": _publish,
        "touched": _touched,
    }
    steps[args.step](args)
    return 0


def _adopt(args: Namespace) -> None:
    actions.set_output("new", adopt(args.found))


def _plan(args: Namespace) -> None:
    labels = {Device.GPU: args.gpu_runner, Device.TPU: args.tpu_runner}
    jobs = jobs_from(sys.stdin.buffer.read(), labels)
    if args.changed:
        jobs = with_work_to_do(jobs, Project(args.cases, args.results), args.new)
    actions.set_output("jobs", [asdict(job) for job in jobs])


def _prepare(args: Namespace) -> None:
    # nox would skip the session, and the job would look like a success.
    if reason := missing_device(args.device):
        raise HarnessError(f"This runner cannot run {args.device.upper()} jobs: {reason}.")
    actions.set_variable("TFREPRO_STORE_CAP", f"{fitting_cap(Store.from_environment()) // MB}MB")


def _pack(args: Namespace) -> None:
    results = Project(args.cases, args.results).results
    packed = shards.pack(results, args.shard, args.outcome == "success")
    print(plain("\n".join(map(str, packed))) or "This job changed no result.")


def _announce(args: Namespace) -> None:
    delivery = shards.collect(args.shards, args.planned)
    before, after = tables_around(Project(args.cases, args.results), delivery.usable)
    news = news_between(before, after)
    actions.add_summary(bulletin.summary_text(news, after, delivery.troubles))
    if news:
        # Imported here: no other step needs an HTTP client.
        from tfrepro.schedule.tracking import tell

        print(plain(tell(bulletin.issue_text(news), actions.run_url())))


def _publish(args: Namespace) -> None:
    pushed = publish_results(shards.collect(args.shards).usable, Project(args.cases, args.results))
    print("Pushed the results." if pushed else "No result has changed.")


def _touched(args: Namespace) -> None:
    cases = Project(args.cases, args.results).folder
    changed = files_changed_since(args.base, cases)
    folders = {folder for path in changed for folder in path.resolve().parents}
    for case in find_cases(cases):
        if case.resolve() in folders:
            print(plain(str(case)))
