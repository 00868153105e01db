"""Sizes as people write them."""

import re

from tfrepro.errors import InputError

MB = 10**6
GB = 10**9


def parse_size(text: str) -> int:
    """
    >>> parse_size("1.5 GB"), parse_size("2MiB")
    (1500000000, 2097152)
    """
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([mgt])(i?)b?", text.strip().lower())
    if not match:
        raise InputError(f"{text!r} is not a size. Write one such as 500MB or 6GB.")
    return int(float(match[1]) * (1024 if match[3] else 1000) ** ("mgt".index(match[2]) + 2))


def format_size(size: int) -> str:
    return f"{size / GB:.1f} GB" if size >= GB else f"{size / MB:.0f} MB"
