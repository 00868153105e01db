import os

import pytest
from hypothesis import HealthCheck, settings
from support.index import Index
from support.workspace import Workspace

from tfrepro.envs.store import Store
from tfrepro.execute.sandbox import find_sandbox

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def bubblewrap():
    """From the user's own store, so that no test's store has to fetch it."""
    sandbox = find_sandbox(Store.from_environment())
    assert sandbox.program, f"these tests need a sandbox: {sandbox.why_not}"
    return sandbox.program


@pytest.fixture
def index():
    served = Index()
    yield served
    served.close()


@pytest.fixture
def workspace(tmp_path, index, bubblewrap):
    """With an empty store, and only the stand-in index to install from."""
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PIP_", "UV_", "TFREPRO_", "PYTEST_", "GITHUB_", "GH_"))
        and not name.lower().endswith("_proxy")
    }
    env |= {
        "PATH": f"{env['PATH']}{os.pathsep}{bubblewrap.parent}",
        "TFREPRO_HOME": str(tmp_path / "store"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": index.url,
        "PIP_RETRIES": "0",
        "UV_NO_CONFIG": "1",
        "COLUMNS": "80",
    }
    (tmp_path / "project").mkdir()
    return Workspace(tmp_path / "project", env)


@pytest.fixture
def real_workspace(tmp_path):
    """With the user's own store and index. Tests that take it are marked `tensorflow`."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    return Workspace(tmp_path, env | {"COLUMNS": "80"})
