"""Installing a lock's packages with uv."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from packaging.utils import canonicalize_name

from tfrepro.envs.index import is_reached_directly, run_installer, uv
from tfrepro.envs.interpreters import find_python
from tfrepro.envs.lock import Build, Lock, Pin, Request
from tfrepro.envs.resolve import other_sources, wheel_address
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.processes import CommandError

# Started together with the many downloads of the others, TensorFlow's can lose its DNS lookup,
# which costs seconds.
_HEAD_START_SECONDS = 0.2


def site_packages(venv: Path, request: Request) -> Path:
    return venv / "lib" / f"python{request.release.python}" / "site-packages"


def install_base(request: Request, lock: Lock, venv: Path, store: Store) -> None:
    """TensorFlow's wheel is most of the work. The others are installed beside it."""
    interpreter, python = find_python(lock.python, store), venv / "bin" / "python"
    options: list[str | Path] = ["--python", python, *other_sources(request)]
    others = [pin for pin in lock.pins.values() if pin != lock.tensorflow]

    def install_tensorflow(address: Future[str]) -> None:
        if not address.result():
            install_pins(request, [lock.tensorflow], store, *options)
        elif not _unpack(request, lock.tensorflow, address.result(), venv):
            # The unpacking may have left a part.
            install_pins(request, [lock.tensorflow], store, *options, "--reinstall")

    with store.download_cache() as cache, ThreadPoolExecutor(1) as beside:
        address = beside.submit(_own_wheel, request, lock.tensorflow, interpreter, store)
        uv(f"Building {request}", "venv", "--python", interpreter, venv, cache=cache / "uv")
        tensorflow = beside.submit(install_tensorflow, address)
        wait([tensorflow], _HEAD_START_SECONDS)
        with _alias_of(venv) as alias:
            install_pins(request, others, store, *options, "--prefix", alias)
        tensorflow.result()
    found = (
        path.stem.rpartition("-")[0] for path in site_packages(venv, request).glob("*.dist-info")
    )
    if missing := lock.pins.keys() - set(map(canonicalize_name, found)):
        raise HarnessError(f"Building {request} left out {', '.join(sorted(missing))}.")


def _own_wheel(request: Request, pin: Pin, interpreter: Path, store: Store) -> str:
    """The address of a wheel that no other build has. Those that share one do so through uv."""
    if request.build is Build.CPU and is_reached_directly():
        with contextlib.suppress(CommandError):
            return wheel_address(request, pin, interpreter, store)
    return ""


def _unpack(request: Request, pin: Pin, address: str, venv: Path) -> bool:
    """Whether it did. Logins, retries and the wording of errors are left to uv."""
    paths = venv / "bin" / "python", site_packages(venv, request)
    try:
        run_installer("Unpacking", "tfrepro.envs.unpack", *paths, *pin.hashes, stdin=address)
    except CommandError:
        return False
    return True


@contextlib.contextmanager
def _alias_of(venv: Path) -> Iterator[Path]:
    """The same folder under another name, since uv locks the one that it installs into."""
    folders = [path for path in venv.iterdir() if path.is_dir()]
    with tempfile.TemporaryDirectory(dir=venv) as name:
        alias = Path(name)
        for folder in folders:
            (alias / folder.name).symlink_to(folder)
        yield alias
        # A wheel's data, such as share/.
        for path in alias.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.copytree(path, venv / path.name, dirs_exist_ok=True)


def install_pins(request: Request, pins: Iterable[Pin], store: Store, *options: str | Path) -> None:
    with store.download_cache() as cache:
        uv(
            f"Building {request}",
            *("pip", "install", "--no-deps", "--require-hashes", "-r", "-", *options),
            cache=cache / "uv",
            stdin="\n".join(map(str, pins)),
        )
