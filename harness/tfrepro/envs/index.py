"""Calling uv with the user's own index, proxy and certificate settings, which are often pip's."""

import configparser
import os
import re
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from uv import find_uv_bin

from tfrepro.errors import InputError
from tfrepro.processes import run_command

# find_uv_bin() reads these. In Python 3.11, a thread sees them empty while another loads them.
sysconfig.get_config_vars()

_FROM_PIP = {
    "index-url": ["UV_INDEX_URL"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "find-links": ["UV_FIND_LINKS"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "timeout": ["UV_HTTP_TIMEOUT"],
    "default-timeout": ["UV_HTTP_TIMEOUT"],
    "retries": ["UV_HTTP_RETRIES"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "proxy": ["HTTPS_PROXY", "HTTP_PROXY"],
}
# A package's setup.py must not see the user's tokens, and any other UV_ variable (a constraint,
# a link mode, a Python) would change what gets installed.
_SYSTEM_VARIABLES = re.compile(
    r"PATH|HOME|USER|LOGNAME|LANG|TMPDIR|NETRC|LD_LIBRARY_PATH|DBUS_SESSION_BUS_ADDRESS"
    r"|(?:LC|XDG|SSL|RATTLER|CONDA_OVERRIDE|CCACHE|CMAKE)_\w+|\w+_CA_BUNDLE"
    r"|(?i:(?:https?|all|no)_proxy)|CC|CXX|(?:C|CXX|CPP|LD)FLAGS|CPATH|LIBRARY_PATH"
)
_NETWORK_VARIABLES = (
    "UV_CONCURRENT_",
    "UV_CONFIG_FILE",
    "UV_DEFAULT_INDEX",
    "UV_EXTRA_INDEX_URL",
    "UV_FIND_LINKS",
    "UV_HTTP_",
    "UV_INDEX",
    "UV_INSECURE_HOST",
    "UV_KEYRING_PROVIDER",
    "UV_NATIVE_TLS",
    "UV_NO_CONFIG",
    "UV_OFFLINE",
    "UV_SYSTEM_CERTS",
    "UV_TLS_",
)


def pip_settings() -> dict[str, str]:
    """pip's settings, with pip's precedence: system, user, environment's own file, variables."""
    named = os.environ.get("PIP_CONFIG_FILE", "")
    folders: list[str | Path] = [
        *platformdirs.site_config_dir("pip", multipath=True).split(os.pathsep),
        "/etc",
        Path.home() / ".pip",
        platformdirs.user_config_dir("pip"),
        sys.prefix,
    ]
    paths = [*(str(Path(folder, "pip.conf")) for folder in folders), named]
    parser = configparser.RawConfigParser()
    try:
        parser.read([] if named == os.devnull else paths, encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError) as error:
        raise InputError(f"pip's configuration cannot be read: {error}") from error
    sections = [name for name in ("global", "install") if parser.has_section(name)]
    pairs = [pair for name in sections for pair in parser.items(name)]
    pairs += [(name[4:], value) for name, value in os.environ.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value for name, value in pairs if value}


def installer_environment() -> dict[str, str]:
    """What installers need of our environment, plus pip's settings where uv's say nothing."""
    env = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_NETWORK_VARIABLES) or _SYSTEM_VARIABLES.fullmatch(name)
    }
    if "UV_DEFAULT_INDEX" in env:
        env["UV_INDEX_URL"] = env.pop("UV_DEFAULT_INDEX")
    for name, value in pip_settings().items():
        if name == "find-links":
            # pip passes over a folder that does not exist; uv would fail.
            links = map(_located, value.split())
            value = ",".join(link for link in links if "://" in link or Path(link).exists())
        elif name.endswith("cert"):
            value = _located(value)
        elif name.endswith("timeout"):
            value = value.partition(".")[0]
        for variable in _FROM_PIP.get(name, []):
            if value and variable.lower() not in env:
                env.setdefault(variable, " ".join(value.split()))
        if name == "extra-index-url":
            # pip looks at all its indexes, where uv would stop at the first that has the name.
            env.setdefault("UV_INDEX_STRATEGY", "unsafe-best-match")
    # A download that fills the link makes DNS lose packets. glibc would wait 2 x 5 seconds.
    env["RES_OPTIONS"] = os.environ.get("RES_OPTIONS", "timeout:2 attempts:5")
    if bundle := env.get("REQUESTS_CA_BUNDLE"):
        env.setdefault("SSL_CERT_FILE", bundle)
    return env


def is_reached_directly() -> bool:
    """Whether nothing can have told uv to use a proxy or to stay offline."""
    env = {name.upper() for name, value in installer_environment().items() if value}
    folders = [
        *platformdirs.site_config_dir("uv", multipath=True).split(os.pathsep),
        *("/etc/uv", "/", platformdirs.user_config_dir("uv")),
    ]
    has_file = any(os.path.exists(f"{folder}/uv.toml") for folder in folders)
    roundabout = {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "UV_OFFLINE", "UV_CONFIG_FILE"}
    return not (env & roundabout or (has_file and "UV_NO_CONFIG" not in env))


def _located(link: str) -> str:
    """uv runs in another folder, and does not expand a tilde."""
    return link if "://" in link else os.path.abspath(os.path.expanduser(link))


def run_installer(doing: str, module: str, *arguments: str | Path, stdin: str = "") -> str:
    """A module of ours in a process of its own, with the user's settings. It can be interrupted."""
    # The user's own folders come last, so that no file in them hides a module.
    ours = [str(Path(__file__).parents[2]), *map(sysconfig.get_path, ("stdlib", "purelib"))]
    env = installer_environment() | {"PYTHONPATH": os.pathsep.join([*ours, *sys.path[1:]])}
    python = [sys.executable, "-BP" if sys.dont_write_bytecode else "-P"]
    return run_command(doing, [*python, "-m", module, *arguments], env=env, stdin=stdin)


def uv(
    doing: str,
    *arguments: str | Path,
    cache: Path,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
) -> str:
    variables = installer_environment() | {"UV_LINK_MODE": "hardlink"} | dict(env or {})
    command: list[str | Path] = [find_uv_bin(), *arguments, "--cache-dir", cache]
    command += ["--no-python-downloads", "--no-progress", "--color=never"]
    no_index = pip_settings().get("no-index", "").lower() in ("1", "true", "yes", "on")
    if no_index and arguments[0] == "pip":
        command.append("--no-index")
    # From the root folder uv finds no project, whose settings would apply to TensorFlow's install.
    return run_command(doing, command, env=variables, cwd=Path("/"), stdin=stdin)
