"""Asking the user's index which files a project has."""

import re
from urllib.parse import urlsplit

import requests
from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, NoSuchProjectError, PyPISimple

from tfrepro.envs.index import installer_environment
from tfrepro.errors import HarnessError


class NotListedError(HarnessError):
    """The index answered, and has no such project."""


def project_files(project: str) -> list[DistributionPackage]:
    """Raises HarnessError if the index does not answer, or does not have the project."""
    env = installer_environment()
    url = env.get("UV_INDEX_URL", PYPI_SIMPLE_ENDPOINT)
    parts = urlsplit(url)
    trusted = {parts.hostname, parts.netloc.rpartition("@")[2]}
    with requests.Session() as session:
        # It would otherwise let its own variables outrank the settings below.
        session.trust_env = False
        session.auth = requests.utils.get_netrc_auth(url)
        is_trusted = trusted & set(env.get("UV_INSECURE_HOST", "").split())
        session.verify = not is_trusted and env.get("SSL_CERT_FILE", True)
        session.cert = env.get("SSL_CLIENT_CERT")
        if not requests.utils.should_bypass_proxies(url, None):
            named = {name.lower(): value for name, value in env.items()}
            proxy = named.get(f"{parts.scheme}_proxy") or named.get("all_proxy")
            session.proxies = {parts.scheme: proxy} if proxy else {}
        try:
            return PyPISimple(url, session=session).get_project_page(project, timeout=60).packages
        except NoSuchProjectError:
            raise NotListedError(f"The index does not list {project}.") from None
        except (requests.RequestException, ValueError) as error:
            why = re.sub(r"//[^/\s]*@", "//", str(error))
            raise HarnessError(f"The index did not list {project}: {why}") from None
