import sys
from argparse import Namespace

from tfrepro.judge.messages import plain
from tfrepro.results.folder import Results
from tfrepro.results.merge import merge


def main(args: Namespace) -> int:
    sources = [Results(source) for source in args.sources]
    merge(sources, Results(args.results))
    for empty in (source for source in sources if not source.columns()):
        print(plain(f"tfrepro: {empty.folder}: holds no results."), file=sys.stderr)
    print(plain(f"Merged into {args.results}. `tfrepro report` brings its table up to date."))
    return 0
