"""Asking the user's index which files a project has."""

import re

import requests
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, NoSuchProjectError, PyPISimple

from tfrepro.envs.http import session_for
from tfrepro.envs.index import installer_environment
from tfrepro.errors import HarnessError


class NotListedError(HarnessError):
    """The index answered, and has no such project."""


def project_files(project: str) -> list[DistributionPackage]:
    """Raises HarnessError if the index does not answer, or does not have the project."""
    env = installer_environment()
    url = env.get("UV_INDEX_URL", PYPI_SIMPLE_ENDPOINT)
    with session_for(url, env) as session:
        try:
            return PyPISimple(url, session=session).get_project_page(project, timeout=60).packages
        except NoSuchProjectError:
            raise NotListedError(f"The index does not list {project}.") from None
        except (requests.RequestException, ValueError) as error:
            why = re.sub(r"//[^/\s]*@", "//", str(error))
            raise HarnessError(f"The index did not list {project}: {why}") from None
