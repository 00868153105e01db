import sys
from argparse import Namespace

from tfrepro.judge.messages import plain
from tfrepro.releases import Release, catalogue, one_release
from tfrepro.report.document import as_json
from tfrepro.report.published import chosen_cases, is_published, read_project
from tfrepro.report.sources import find_uses
from tfrepro.report.standing import standings
from tfrepro.report.terminal import terminal_width
from tfrepro.report.upgrade import impacts
from tfrepro.report.upgrade_answer import upgrade_document, upgrade_text


def main(args: Namespace) -> int:
    start, target = one_release(args.start), one_release(args.target)
    uses = find_uses(args.paths, _notice)
    project, table = read_project(chosen_cases(args.cases, args.published), args.results)
    if not (args.cases or is_published(project)):
        _notice("these are your own cases. Add --published for those that ship with tfrepro.")
    project.require_results()
    found = impacts(standings(table), start, target, uses)
    if args.paths and not uses:
        _notice("your code uses no API of TensorFlow or Keras.")
    elif args.paths and not any(impact.uses for impact in found):
        _notice("no case that this upgrade affects uses the same APIs as your code.")
    for release in dict.fromkeys([start, target]):
        if not any(
            _may_stand_for(each.cell.release, release) for each in table.cells if each.record
        ):
            _notice(f"{release.label} has no results, so this says nothing about the upgrade.")
        elif release.label == release.name and not release.moves:
            _notice(f"where {release} has no result, the newest patch of its minor stands for it.")
    if args.json:
        print(as_json(upgrade_document(found)))
    else:
        print(upgrade_text(found, start, target, terminal_width()))
    return 0


def _may_stand_for(recorded: Release, wanted: Release) -> bool:
    return recorded == wanted or (not wanted.moves and recorded == catalogue().newest[wanted.minor])


def _notice(text: str) -> None:
    print(f"tfrepro: {plain(text)}", file=sys.stderr)
