import json
from argparse import Namespace
from typing import Any

from tfrepro.devices import ACCELERATORS, Hardware, detect


def main(args: Namespace) -> int:
    found = {device: detect(device) for device in ACCELERATORS}
    if args.json:
        print(json.dumps({device: _described(hardware) for device, hardware in found.items()}))
        return 0
    for device, hardware in found.items():
        present = f"{len(hardware.chips)} × {hardware.model}, driver {hardware.driver or 'unknown'}"
        print(f"{device}: {hardware.reason or present}")
    return 0


def _described(hardware: Hardware) -> dict[str, Any]:
    return {
        "present": not hardware.reason,
        "reason": hardware.reason,
        "count": len(hardware.chips),
        "model": hardware.model,
        "driver": hardware.driver,
    }
