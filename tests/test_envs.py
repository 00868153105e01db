"""Locks and environments, against an index on loopback."""

import hashlib
import io
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
from dataclasses import replace
from textwrap import dedent

import pytest
from support.index import wheel

from tfrepro import releases
from tfrepro.envs import refresh, shelf, tpu
from tfrepro.envs.bytecode import core_modules
from tfrepro.envs.conda import conda_tool
from tfrepro.envs.cuda import toolkit
from tfrepro.envs.environments import Environments
from tfrepro.envs.index import installer_environment
from tfrepro.envs.listing import project_files
from tfrepro.envs.lock import Archive, Build, Package, Pin, Request, read_lock
from tfrepro.envs.resolve import resolve_extras
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError, InputError, UnavailableError
from tfrepro.files import write_text
from tfrepro.guest import precompile
from tfrepro.releases import catalogue

LINUX = "cp311-cp311-manylinux2014_x86_64"


@pytest.fixture
def environments(workspace, monkeypatch):
    monkeypatch.setattr(os, "environ", workspace.env)
    return Environments(Store.from_environment())


def request_for(*packages, release="2.15.0", build=Build.CPU):
    packages = tuple(Package(each) if isinstance(each, str) else each for each in packages)
    return Request(catalogue().by_name[release], build, packages)


def installed(entry):
    return {path.name.partition("-")[0] for path in entry.path.rglob("*.dist-info")}


def tar(files, mode):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def committed(release, build):
    return read_lock(shelf.COMMITTED_LOCKS / Request(release, build).lock_path)


def test_the_digest_of_a_cpu_lock_never_changes():
    """Results and the names of built environments rest on it."""
    assert committed(catalogue().by_name["2.15.1"], Build.CPU).digest.startswith("6843fb98")


@pytest.mark.parametrize("release", catalogue().default, ids=str)
def test_every_default_release_has_a_gpu_lock_with_its_cuda(release):
    lock = committed(release, Build.GPU)
    assert lock.tensorflow.version == release.name
    assert lock.archives == toolkit(release).archives
    names = " ".join([*lock.pins, *(archive.name for archive in lock.archives)])
    assert "cudnn" in names and "nvcc" in names and "tensorrt" not in names
    assert "cudatoolkit" in names or "nvidia-cuda-runtime" in names


def test_conda_packages_are_a_part_of_the_lock(tmp_path):
    lock = committed(catalogue().by_name["2.4.4"], Build.GPU)
    other = (lock.archives[0], replace(lock.archives[1], sha256="0" * 64))
    assert replace(lock, archives=other).digest != lock.digest
    (tmp_path / "lock").write_text(str(lock).replace(f"{lock.archives[1]}\n", ""))
    with pytest.raises(InputError, match="the lock is incomplete"):
        read_lock(tmp_path / "lock")


def test_pips_settings_reach_the_installer(environments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wheels").mkdir()
    text = """\
        \ufeff[global]
        index-url = https://overruled.invalid/simple
        proxy = http://proxy.invalid:3128
        cert = company.pem
        timeout = 7.5
        [install]
        find-links = wheels
            missing
        """
    (tmp_path / "pip.conf").write_text(dedent(text), newline="\r\n")
    os.environ.pop("SSL_CERT_FILE", None)
    os.environ["PIP_CONFIG_FILE"] = str(tmp_path / "pip.conf")
    assert installer_environment().items() >= {
        ("UV_INDEX_URL", os.environ["PIP_INDEX_URL"]),
        ("HTTPS_PROXY", "http://proxy.invalid:3128"),
        ("SSL_CERT_FILE", f"{tmp_path}/company.pem"),
        ("UV_HTTP_TIMEOUT", "7"),
        ("UV_FIND_LINKS", f"{tmp_path}/wheels"),
    }


def test_installers_get_no_token_and_nothing_that_changes_a_lock(environments):
    kept_out = ["GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "UV_CONSTRAINT", "PYTHONPATH"]
    os.environ.update(dict.fromkeys([*kept_out, "no_proxy", "UV_INDEX_OWN_PASSWORD"], "set"))
    given = installer_environment()
    assert not given.keys() & kept_out
    assert given["no_proxy"] == given["UV_INDEX_OWN_PASSWORD"] == "set"


def test_pips_proxy_is_used_unless_the_host_is_exempt(environments, index):
    os.environ["PIP_PROXY"] = index.url.removesuffix("/simple/")
    # A proxy is asked for the whole address, which this one does not know.
    for ask in (lambda: project_files("tensorflow"), lambda: environments.lock(request_for())):
        index.requests.clear()
        with pytest.raises(HarnessError):
            ask()
        assert index.requests[0].startswith(index.url)
    os.environ["no_proxy"] = "127.0.0.1"
    assert project_files("tensorflow")


def test_the_first_calls_of_uv_can_come_at_once():
    program = """
        from concurrent.futures import ThreadPoolExecutor
        from tfrepro.envs.index import find_uv_bin
        print(len(set(ThreadPoolExecutor(8).map(lambda _: find_uv_bin(), range(8)))))
    """
    start = "import sys; sys.setswitchinterval(1e-6)"
    assert subprocess.check_output([sys.executable, "-c", start + dedent(program)]) == b"1\n"


def test_an_index_password_is_not_shown(environments, index):
    os.environ["PIP_INDEX_URL"] = index.url.replace("//", "//user:secret@")
    index.before_reply = lambda _: 500
    with pytest.raises(HarnessError, match="500") as raised:
        project_files("tensorflow")
    assert "secret" not in str(raised.value)


def test_packages_installed_beside_tensorflow_are_whole(environments, index):
    files = {
        "keras/__init__.py": "def main(): print('hello')",
        "keras-1.0.data/data/share/notes.txt": "",
        # Where the interpreter's platlibdir is lib64, compiled packages go this way.
        "keras-1.0.data/data/lib64/native.so": "",
        "keras-1.0.dist-info/entry_points.txt": "[console_scripts]\ngreet = keras:main",
    }
    index.add("keras", "1.0", files)
    index.add("tensorflow-cpu", "2.15.0", {"tensorflow/__init__.py": ""}, requires=["keras"])
    with environments.use(request_for()) as environment:
        venv = environment.base.path
        assert installed(environment.base) == {"tensorflow_cpu", "keras"}
        assert subprocess.check_output([venv / "bin" / "greet"], text=True) == "hello\n"
        assert {p.name for p in venv.iterdir() if p.is_dir()} == {"bin", "lib", "lib64", "share"}
        assert (venv / "share" / "notes.txt").exists() and (venv / "lib" / "native.so").exists()


def test_an_environment_that_lacks_a_package_is_not_complete(environments, monkeypatch):
    monkeypatch.setattr("tfrepro.envs.install.install_pins", lambda *_: None)
    monkeypatch.setattr("tfrepro.envs.install._unpack", lambda *_: True)
    with pytest.raises(HarnessError, match="left out tensorflow"), environments.use(request_for()):
        pass


def test_core_modules_come_in_the_order_of_an_import_without_tests(tmp_path):
    ops = "tensorflow/python/ops"
    wanted = ["absl/app.py", f"{ops}/math_ops.py", "keras/src/layer.py", f"{ops}/gen_math_ops.py"]
    unwanted = ["keras/layer_test.py", "numpy/lib/tests/test_io.py", "scipy/a.py", "absl/a.so"]
    for name in sorted([*wanted, *unwanted]):
        write_text(tmp_path / name, "")
    assert core_modules(tmp_path) == [str(tmp_path / name) for name in wanted]


def test_bytecode_that_does_not_fit_the_disk_is_not_left(tmp_path):
    (tmp_path / "small.py").write_text("")
    (tmp_path / "large.py").write_text(f"text = {'x' * 10_000!r}")
    subprocess.run(
        [sys.executable, "-I", "-S", precompile.__file__],
        input=f"{tmp_path}/large.py\n{tmp_path}/missing.py\n{tmp_path}/small.py".encode(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        check=True,
    )
    assert [path.name.partition(".")[0] for path in tmp_path.glob("__pycache__/*")] == ["small"]


@pytest.mark.parametrize("missing", ["tensorflow_cpu", "helper"])
def test_an_environment_is_not_built_unless_both_its_halves_are(environments, index, missing):
    index.add("helper", "1.0")
    index.add("tensorflow-cpu", "2.15.0", {"tensorflow/__init__.py": ""}, requires=["helper"])
    environments.lock(request_for())
    shutil.rmtree(environments.store.root / "cache")
    index.before_reply = lambda path: 404 if path.startswith(f"/files/{missing}") else None
    with pytest.raises(HarnessError, match=missing), environments.use(request_for()):
        pass
    assert environments.store.entries() == []


def test_extras_bring_no_second_tensorflow(environments, index):
    index.add("addon", "1.0", requires=["tensorflow<2.16", "helper"])
    index.add("addon", "1.5", requires=["tensorflow>=2.16"])
    index.add("addon", "2.0", uploaded="2026-01-01T00:00:00Z")
    index.add("helper", "1.0")
    with environments.use(request_for("addon")) as environment:
        assert installed(environment.base) == {"tensorflow_cpu"}
        assert installed(*environment.layers) == {"addon", "helper"}
    assert environments.lock(request_for("addon")).versions["addon"] == "1.0"


def test_a_package_with_no_version_for_the_release_is_unavailable(environments, index):
    index.add("addon", "1.0", requires=["tensorflow>=2.16"])
    with (
        pytest.raises(UnavailableError, match="no version of addon fits"),
        environments.use(request_for("addon")),
    ):
        pass


@pytest.mark.parametrize("trouble", [401, 403, 404, 500, "dead", "wrong hash"])
def test_trouble_with_the_index_is_an_error_and_is_not_remembered(environments, index, trouble):
    index.add("addon", "1.0")
    environments.lock(request_for("addon") if trouble == "wrong hash" else request_for())
    if trouble == "dead":
        index.close()
    elif trouble == "wrong hash":
        shutil.rmtree(environments.store.root / "cache")
        forged = wheel("addon", "1.0", {"addon.py": "forged = True"})
        index.before_reply = lambda path: forged if "/files/addon" in path else None
    else:
        index.before_reply = lambda path: trouble if "addon" in path else None
    with pytest.raises(HarnessError) as raised, environments.use(request_for("addon")):
        pass
    assert not isinstance(raised.value, UnavailableError)
    assert not [entry for entry in environments.store.entries() if entry.kind == "extras"]
    if trouble != "dead":
        index.before_reply = lambda _: None
        with Environments(environments.store).use(request_for("addon")) as environment:
            assert installed(*environment.layers) == {"addon"}


def test_another_version_of_a_source_only_package_must_be_a_wheel(environments, index):
    base = environments.lock(request_for())
    base = replace(base, pins={**base.pins, "old": Pin("old", "1.0", ("0" * 64,), True)})
    index.add_file("old", "old-0.9.tar.gz", tar({"old-0.9/setup.py": b""}, "w:gz"))
    lock = resolve_extras(request_for("old==0.9"), base, environments.store)
    assert "no version of old==0.9" in lock.unavailable
    assert "/files/old-0.9.tar.gz" not in index.requests


def add_source_package(index, backend):
    system = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    source = {
        "native-1.0/PKG-INFO": b"Metadata-Version: 2.2\nName: native\nVersion: 1.0\n",
        "native-1.0/pyproject.toml": system.encode(),
        "native-1.0/backend.py": dedent(backend).encode(),
    }
    index.add_file("native", "native-1.0.tar.gz", tar(source, "w:gz"))


def test_a_source_build_is_made_once_for_each_release(environments, index, tmp_path):
    log = tmp_path / "builds"
    built = wheel("native", "1.0", {"native.py": ""})
    backend = f"""
        import os
        def build_wheel(folder, *_, **__):
            import tensorflow
            print(tensorflow.__version__, os.getenv("GH_TOKEN"), file=open({str(log)!r}, "a"))
            open(folder + "/native-1.0-py3-none-any.whl", "wb").write({built!r})
            return "native-1.0-py3-none-any.whl"
        """
    add_source_package(index, backend)
    os.environ["GH_TOKEN"] = "secret"
    for release in ("2.15.0", "2.14.0", "2.15.0"):
        request = request_for(Package("native", from_source=True), release=release)
        with Environments(environments.store).use(request) as environment:
            assert installed(*environment.layers) == {"native"}
    assert log.read_text() == "2.15.0 None\n2.14.0 None\n"


@pytest.mark.parametrize(
    ("said", "is_skip"),
    [
        ("ops.cc:3:10: fatal error: gone.h: No such file", True),
        ("c++: error: unrecognized command-line option '-stdlib=libc++'", True),
        ("c++: error: unrecognized command-line option '-std=c++17'", False),
        ("c++: fatal error: Killed signal terminated program cc1plus", False),
    ],
)
def test_a_failed_compile_names_its_cause_and_runs_once(
    environments, index, tmp_path, said, is_skip
):
    log = tmp_path / "builds"
    backend = f"""
        def build_wheel(*_, **__):
            print("built", file=open({str(log)!r}, "a"))
            print({said!r}, *["noise"] * 50, sep="\\n")
            raise SystemExit(1)
        """
    add_source_package(index, backend)
    request = request_for(Package("native", from_source=True))
    for _ in range(2):
        with pytest.raises((HarnessError, UnavailableError)) as raised, environments.use(request):
            pass
        assert isinstance(raised.value, UnavailableError) == is_skip
        assert said.partition("error: ")[2] in str(raised.value)
    assert log.read_text() == "built\n"


def test_a_gpu_environment_has_the_extra_without_tensorrt(environments, index):
    wanted = ["nvidia-cudnn-cu12; extra == 'and-cuda'", "tensorrt-libs; extra == 'and-cuda'"]
    index.add("tensorflow", "2.15.0", requires=wanted)
    index.add("nvidia-cudnn-cu12", "8.9")
    with environments.use(request_for(build=Build.GPU)) as environment:
        assert installed(environment.base) == {"tensorflow", "nvidia_cudnn_cu12"}


def test_a_conda_package_is_unpacked_only_with_its_hash(environments, index):
    data = tar({"lib/libcudnn.so.8": b"code"}, "w:bz2")
    archive = Archive("cudnn-8.1-0.tar.bz2", hashlib.sha256(data).hexdigest())
    os.environ["TFREPRO_CONDA_CHANNEL"] = index.url.replace("simple/", "channel")
    request = request_for(build=Build.GPU)
    environments.shelf.put(request, replace(environments.lock(request), archives=(archive,)))
    served = {f"/channel/linux-64/{archive.filename}": tar({"lib/other": b""}, "w:bz2")}
    index.before_reply = served.get
    with pytest.raises(HarnessError, match="does not have the hash"), environments.use(request):
        pass
    assert environments.store.entries() == []
    served.update(dict.fromkeys(served, data))
    with environments.use(request) as environment:
        assert (environment.libraries[0].path / "lib/libcudnn.so.8").read_bytes() == b"code"


def test_a_tool_is_put_together_from_its_archives_without_the_channels_index(environments, index):
    parts = {"tool-1-0.tar.bz2": "bin/tool", "libtool-1-0.tar.bz2": "lib/libtool.so"}
    data = {
        name: tar({path: b"", "info/index.json": b"{}"}, "w:bz2") for name, path in parts.items()
    }
    archives = [Archive(name, hashlib.sha256(each).hexdigest()) for name, each in data.items()]
    os.environ["TFREPRO_CONDA_CHANNEL"] = index.url.replace("simple/", "channel")
    index.before_reply = lambda path: data[path.removeprefix("/channel/linux-64/")]
    program = conda_tool("tool", "tool", environments.store, archives)
    assert all((program.parents[1] / path).exists() for path in parts.values())
    assert len(index.requests) == 2


def test_libtpu_comes_from_a_page_with_no_dates_or_hashes(environments, index, tmp_path):
    index.add("tensorflow-tpu", "2.16.1", requires=["libtpu==2.16.0rc0"])
    name, data = "libtpu-2.16.0rc0-py3-none-any.whl", wheel("libtpu", "2.16.0rc0", {"l.py": ""})
    (tmp_path / name).write_bytes(data)
    links = (f'<a href="{each}">{each}</a>' for each in (name, "libtpu-2.18.0-py3-none-any.whl"))
    (tmp_path / "index.html").write_text("".join(links))
    os.environ["TFREPRO_LIBTPU_PAGE"] = (tmp_path / "index.html").as_uri()
    request = request_for(release="2.16.1", build=Build.TPU)
    with environments.use(request) as environment:
        assert installed(environment.base) == {"tensorflow_tpu", "libtpu"}
    assert environments.lock(request).pins["libtpu"].hashes == (hashlib.sha256(data).hexdigest(),)
    with pytest.raises(UnavailableError, match="has no TPU build"):
        environments.lock(request_for(build=Build.TPU))


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A copy of the committed data, in which the newest listed release is 2.15.1."""
    copy = shutil.copytree(releases.DATA, tmp_path / "data")
    listed = json.loads(releases.RELEASE_LIST.read_bytes())["releases"]
    older = [entry for entry in listed if releases.number_of(entry["version"]) < (2, 16)]
    write_text(copy / "releases.json", json.dumps({"releases": older}))
    for module, name, path in [
        *((module, "RELEASE_LIST", "releases.json") for module in (releases, refresh)),
        *((module, "TPU_BUILDS", "tpu_builds.json") for module in (tpu, refresh)),
        (refresh, "COMMITTED_LOCKS", "locks"),
    ]:
        monkeypatch.setattr(module, name, copy / path)
    yield copy
    monkeypatch.undo()
    catalogue.cache_clear()
    tpu.tpu_builds.cache_clear()


def test_refresh_gives_a_new_release_its_entry_and_locks(environments, index, data):
    extra = ["nvidia-cudnn-cu12>=9; extra == 'and-cuda'"]
    for name in ("tensorflow", "tensorflow-cpu", "tensorflow-tpu"):
        index.add(name, "2.30.0", requires=extra, tag=LINUX)
        index.add(name, "2.31.0rc0", tag=LINUX)
    index.add("nvidia-cudnn-cu12", "8.9")
    assert refresh.refresh(environments.store) == [
        "added 2.30.0",
        "locked TensorFlow 2.30.0",
        "could not lock TensorFlow 2.30.0 (gpu): its CUDA packages do not resolve",
        "added 2.30.0 (tpu)",
    ]
    index.add("nvidia-cudnn-cu12", "9.1")
    shutil.rmtree(environments.store.root / "cache")
    assert refresh.refresh(environments.store) == ["locked TensorFlow 2.30.0 (gpu)"]
    assert read_lock(data / "locks/gpu/2.30.0.txt").versions["nvidia-cudnn-cu12"] == "9.1"
    assert (catalogue().latest.name, refresh.refresh(environments.store)) == ("2.30.0", [])


def test_refresh_changes_nothing_when_the_index_is_dead(environments, index, data):
    before = (data / "releases.json").read_bytes()
    index.close()
    with pytest.raises(HarnessError, match="did not list tensorflow"):
        refresh.refresh(environments.store)
    assert (data / "releases.json").read_bytes() == before


def test_the_command_builds_lists_and_prunes(workspace):
    (built,) = workspace.json("envs", "--tf", "2.15.0", "--device", "gpu")["envs"]
    subprocess.run([built["python"], "-c", "import tensorflow"], check=True)
    assert workspace.json("envs")["envs"] == [built]
    assert built["build"] == "gpu"
    assert workspace.json("envs", "--prune")["envs"] == []
