"""Entry point: `python boot.py server|script ...`, without putting the harness on `sys.path`."""

import importlib
import os
import sys

if __name__ == "__main__":
    # Under a name of its own, no module of the guest can hide one of the script's.
    package = type(sys)("_tfrepro_guest")
    package.__path__ = [os.path.dirname(os.path.abspath(__file__))]
    sys.modules[package.__name__] = package
    del sys.path[0]
    importlib.import_module(f"{package.__name__}.{sys.argv[1]}").main(*sys.argv[2:])
