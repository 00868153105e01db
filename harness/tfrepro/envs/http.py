"""Reaching the user's index without uv, with the settings that uv gets."""

from collections.abc import Mapping
from urllib.parse import urlsplit

import requests


def session_for(url: str, env: Mapping[str, str]) -> requests.Session:
    """`env` is an `installer_environment()`."""
    parts = urlsplit(url)
    session = requests.Session()
    # It would otherwise let its own variables outrank the settings below.
    session.trust_env = False
    session.auth = requests.utils.get_netrc_auth(url)
    trusted = {parts.hostname, parts.netloc.rpartition("@")[2]}
    is_trusted = trusted & set(env.get("UV_INSECURE_HOST", "").split())
    session.verify = not is_trusted and env.get("SSL_CERT_FILE", True)
    session.cert = env.get("SSL_CLIENT_CERT")
    if not requests.utils.should_bypass_proxies(url, None):
        named = {name.lower(): value for name, value in env.items()}
        proxy = named.get(f"{parts.scheme}_proxy") or named.get("all_proxy")
        session.proxies = {parts.scheme: proxy} if proxy else {}
    return session
