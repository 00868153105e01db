import compileall
import importlib
import pkgutil
import platform
import sys
from pathlib import Path

from tfrepro.host import core_count

HERE = Path(__file__).parent


def main() -> None:
    modules = {
        module.name: importlib.import_module(f"benchmarks.{module.name}")
        for module in pkgutil.iter_modules([str(HERE)])
        if not module.name.startswith("_")
    }
    available = {name: module for name, module in modules.items() if hasattr(module, "main")}
    if unknown := set(sys.argv[1:]) - set(available):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(available)}.")
    # An installed package has bytecode; a checkout may not.
    compileall.compile_dir(HERE.parent / "harness", quiet=2)
    print(f"{platform.system()} {platform.machine()}, {core_count()} cores")
    for name in sys.argv[1:] or available:
        print(f"\n{name}: {(available[name].__doc__ or '').splitlines()[0]}", flush=True)
        available[name].main()


main()
