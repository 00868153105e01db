"""TensorFlow's wheel, which tfrepro unpacks itself wherever that gives what uv would."""

import io
import os
import subprocess
import sys
import zipfile

import pytest
from support.index import wheel

from tfrepro.envs.environments import Environments
from tfrepro.envs.index import is_reached_directly
from tfrepro.envs.lock import Build, Request
from tfrepro.envs.store import Store
from tfrepro.envs.unpack import unpack
from tfrepro.errors import HarnessError
from tfrepro.files import write_text
from tfrepro.processes import CommandError
from tfrepro.releases import one_release

WHEEL = "tensorflow_cpu-2.15.0-py3-none-any.whl"
FILES = {
    "tensorflow/__init__.py": "def main(): print('hello')",
    "tensorflow/library.so": "0123456789" * 300_000,
    "tensorflow/include/a b/é.h": "",
    "tensorflow/tool": "#!/bin/sh",
    "tensorflow_cpu-2.15.0.dist-info/entry_points.txt": "[console_scripts]\nhi = tensorflow:main",
}


@pytest.fixture
def build(workspace, index, monkeypatch):
    """Lock a wheel with these files, then build it in a store of its own."""
    monkeypatch.setattr(os, "environ", workspace.env)

    def build(files=FILES, store="own", reply=lambda path: None, kind=Build.CPU):
        index.before_reply = lambda path: None
        index.add_file("tensorflow-cpu", WHEEL, deflated(wheel("tensorflow-cpu", "2.15.0", files)))
        environments = Environments(Store(workspace.folder / store))
        request = Request(one_release("2.15.0"), kind)
        environments.lock(request)
        index.before_reply = reply
        with environments.use(request) as environment:
            return environment

    return build


def deflated(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as plain, zipfile.ZipFile(buffer, "w") as archive:
        for member in plain.infolist():
            content = plain.read(member)
            member.external_attr = (0o755 if content.startswith(b"#!") else 0o644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_from_uv(environment):
    return (environment.site_packages / "tensorflow" / "__init__.py").stat().st_nlink > 1


def content(environment):
    top = environment.site_packages / "tensorflow"
    files = (path for path in top.rglob("*") if path.is_file())
    return {
        **{path.relative_to(top): (path.read_bytes(), path.stat().st_mode) for path in files},
        "commands": sorted(os.listdir(environment.python.parent)),
        "says": subprocess.check_output([environment.python.with_name("hi")], env={}),
    }


def once(answer):
    answers = [answer]
    return lambda path: answers.pop() if answers and path.endswith(WHEEL) else None


@pytest.mark.parametrize("trouble", [401, 503, b"no wheel"])
def test_it_installs_what_uv_does_and_uv_takes_over_a_failed_download(build, trouble):
    own, other = build(store="with space"), build(store="other", reply=once(trouble))
    assert (is_from_uv(own), is_from_uv(other)) == (False, True)
    assert content(own) == content(other)
    assert content(own)["says"] == b"hello\n"


def test_a_wheel_with_another_hash_is_not_installed(build):
    forged = wheel("tensorflow-cpu", "2.15.0", {"tensorflow/__init__.py": "forged"})
    with pytest.raises(HarnessError, match="mismatch"):
        build(reply=lambda path: forged if path.endswith(WHEEL) else None)


def test_a_wheel_with_files_for_other_folders_is_left_to_uv(build):
    environment = build(FILES | {"tensorflow_cpu-2.15.0.data/purelib/tensorflow/more.py": ""})
    assert (environment.site_packages / "tensorflow" / "more.py").exists()


def test_a_wheel_in_a_local_folder_is_left_to_uv(build, tmp_path):
    build()
    (tmp_path / WHEEL).write_bytes(deflated(wheel("tensorflow-cpu", "2.15.0", FILES)))
    lock = Environments(Store(tmp_path / "project" / "own")).lock(Request(one_release("2.15.0")))
    os.environ.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(tmp_path))
    offline = Environments(Store(tmp_path / "offline"), [tmp_path / "project" / "own" / "locks"])
    with offline.use(Request(one_release("2.15.0"))) as environment:
        assert (environment.tensorflow, is_from_uv(environment)) == (lock.tensorflow.version, True)


def test_builds_that_can_share_a_wheel_get_it_through_the_cache(build):
    assert is_from_uv(build(kind=Build.CUDA))


@pytest.mark.parametrize("setting", ["UV_OFFLINE", "https_proxy", "PIP_PROXY", "uv.toml"])
def test_the_wheel_is_left_to_uv_where_it_may_not_go_direct(build, tmp_path, setting):
    assert is_reached_directly()
    if setting == "uv.toml":
        write_text(tmp_path / "uv" / setting, "offline = true")
        del os.environ["UV_NO_CONFIG"]
        os.environ["XDG_CONFIG_HOME"] = str(tmp_path)
    else:
        os.environ[setting] = "1"
    assert not is_reached_directly()


def test_uv_does_all_of_a_download_that_a_proxy_could_concern(build, index):
    os.environ.update(HTTPS_PROXY=index.url, NO_PROXY="127.0.0.1")
    assert is_from_uv(build())


def test_no_file_of_the_users_hides_a_module(build, tmp_path, monkeypatch):
    write_text(tmp_path / "theirs" / "installer.py", "raise SystemExit(1)")
    monkeypatch.setattr(sys, "path", ["", str(tmp_path / "theirs"), *sys.path])
    assert not is_from_uv(build())


def test_uv_completes_what_a_failed_unpacking_left(build, monkeypatch):
    def fail_late(doing, module, python, site_packages, *_, stdin):
        unpack(io.BytesIO(wheel("tensorflow-cpu", "2.15.0", FILES)), python, str(site_packages))
        (site_packages / "tensorflow" / "library.so").write_text("a part")
        raise CommandError(doing, -9, "")

    whole = build()
    monkeypatch.setattr("tfrepro.envs.install.run_installer", fail_late)
    assert content(build(store="mended")) == content(whole)


@pytest.mark.parametrize("name", ["../outside", "a/../../outside", "/outside"])
def test_nothing_is_written_from_a_wheel_that_points_outside(tmp_path, name):
    data = wheel("tensorflow-cpu", "2.15.0", {"a.py": "", name: ""})
    with pytest.raises(ValueError, match="other folders"):
        unpack(io.BytesIO(data), tmp_path / "python", str(tmp_path / "site"))
    assert os.listdir(tmp_path) == []


def test_a_file_that_environments_share_is_replaced_and_not_changed(tmp_path):
    (tmp_path / "shared").write_text("theirs")
    (tmp_path / "a.py").hardlink_to(tmp_path / "shared")
    data = wheel("tensorflow-cpu", "2.15.0", {"a.py": "ours"})
    unpack(io.BytesIO(data), tmp_path / "python", str(tmp_path))
    assert [(tmp_path / name).read_text() for name in ("shared", "a.py")] == ["theirs", "ours"]


def test_a_library_that_cannot_be_written_fails_the_unpacking(tmp_path):
    (tmp_path / "tensorflow" / "library.so").mkdir(parents=True)
    data = wheel("tensorflow-cpu", "2.15.0", FILES)
    with pytest.raises(OSError, match=r"library\.so"):
        unpack(io.BytesIO(data), tmp_path / "python", str(tmp_path))
