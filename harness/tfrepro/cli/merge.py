from argparse import Namespace

from tfrepro.results.folder import Results
from tfrepro.results.merge import merge


def main(args: Namespace) -> int:
    merge([Results(source) for source in args.sources], Results(args.results))
    print(f"Merged into {args.results}. `tfrepro report` brings its table up to date.")
    return 0
