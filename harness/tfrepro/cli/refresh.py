from argparse import Namespace

from tfrepro.envs.refresh import refresh
from tfrepro.envs.store import Store


def main(_: Namespace) -> int:
    changes = refresh(Store.from_environment())
    print("\n".join(changes) or "The release list and the locks are up to date.")
    return 0
