"""bubblewrap: what a guest can see, and whether this system allows a sandbox at all."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tfrepro.envs.environments import Environment
from tfrepro.envs.lock import Archive
from tfrepro.envs.store import Store
from tfrepro.processes import CommandError, run_command

GUEST = Path(__file__).resolve().parent.parent / "guest"

_BUBBLEWRAP = (
    Archive(
        "bubblewrap-0.11.1-h008f793_0.conda",
        "63cba44b69dc6c5685d393b9a9354c775519f9dc5cbf3429e1c5a31350479133",
    ),
    Archive(
        "libcap-2.77-hd0affe5_1.conda",
        "37c41b1024d0c75da76822e3c079aabaf121618a32fe05e53a897b35a88008fc",
    ),
)
_OWN_ETC = Path(__file__).parent / "etc"
# Not all of /usr: container images keep their projects in /usr/src.
_SYSTEM = (
    *(f"{top}/{name}" for top in ("", "/usr") for name in ("bin", "sbin", "lib", "lib64")),
    *("/usr/libexec", "/usr/share", "/usr/local/lib", "/etc/alternatives", "/etc/ld.so.cache"),
    "/sys/devices/system",
)
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--as-pid-1"),
    # The guest needs these to give each cell namespaces of its own. Scripts run without them.
    *("--uid", "0", "--gid", "0", "--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN"),
    *("--cap-add", "CAP_NET_ADMIN", "--cap-add", "CAP_SETPCAP"),
    *("--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
)
_REMEDY = (
    "On Ubuntu 24.04, allow it with"
    " `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`;"
    " in Docker, with `--security-opt seccomp=unconfined --security-opt systempaths=unconfined`."
)


@dataclass(frozen=True)
class Access:
    """What a guest on an accelerator gets beyond its environment."""

    devices: tuple[Path, ...] = ()
    visible: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    programs: tuple[Path, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    names_threads: bool = False
    """CUDA does not start unless it can write to its threads' folders in /proc."""


NO_ACCESS = Access()


@dataclass(frozen=True)
class Sandbox:
    program: Path | None
    """bubblewrap, or None where there is no sandbox."""
    why_not: str = ""

    def wrap(
        self,
        command: Sequence[str | Path],
        visible: Sequence[Path] = (),
        access: Access = NO_ACCESS,
    ) -> list[str]:
        """`command`, seeing only the system's programs and libraries, and `visible`."""
        if self.program is None:
            return list(map(str, command))
        arguments: list[str | Path] = [self.program, *_ISOLATION]
        for path in _SYSTEM:
            if os.path.islink(path):
                arguments += ["--symlink", os.readlink(path), path]
            else:
                arguments += ["--ro-bind-try", path, path]
        for file in _OWN_ETC.iterdir():
            arguments += ["--ro-bind", file, f"/etc/{file.name}"]
        # bubblewrap cannot mount over a link, and the system's folders are there already.
        system = tuple(f"{path}/" for path in _SYSTEM)
        for each in [*visible, *(p for p in access.visible if not str(p).startswith(system))]:
            arguments += ["--ro-bind", each, each]
        for option, paths in (("--bind", access.writable), ("--dev-bind", access.devices)):
            for each in paths:
                arguments += [option, each, each]
        arguments += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--", *command]
        return list(map(str, arguments))


def find_sandbox(store: Store) -> Sandbox:
    """The system's bubblewrap, else conda-forge's. Raises HarnessError if neither can be had."""
    if os.environ.get("TFREPRO_SANDBOX") == "off":
        return Sandbox(None, "TFREPRO_SANDBOX is off.")
    if not (program := shutil.which("bwrap")):
        from tfrepro.envs.conda import conda_tool

        program = str(conda_tool("bubblewrap", "bwrap", store, _BUBBLEWRAP))
    sandbox = Sandbox(Path(program))
    try:
        run_command("bubblewrap", sandbox.wrap(["true"]), env={"PATH": os.defpath})
    except CommandError as error:
        return Sandbox(None, f"{error}. {_REMEDY}")
    return sandbox


def visible_paths(environment: Environment) -> list[Path]:
    interpreter = environment.python.resolve()
    prefix = interpreter.parent.parent
    own = [] if prefix == Path("/usr") else [interpreter, prefix / "lib", prefix / "lib64"]
    paths = [GUEST, *own, *(entry.path for entry in environment.entries)]
    return [path for path in paths if path.exists()]
