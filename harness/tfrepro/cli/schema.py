import json
from argparse import Namespace

from tfrepro.cases.schema import json_schema


def main(_: Namespace) -> int:
    print(json.dumps(json_schema(), indent=1))
    return 0
