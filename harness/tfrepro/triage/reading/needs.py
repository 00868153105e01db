"""What a script asks of the machine, told before it runs."""

import ast
import re
from dataclasses import dataclass

from tfrepro.triage.syntax import imports

_DOWNLOAD = re.compile(
    r"\bdatasets\.\w+\.load_data|\b(?:mnist|cifar100?|imdb)\.load_data|\btfds\.load|\bget_file\("
    r"|weights ?= ?[\"']imagenet|\bfrom_(?:pretrained|preset)\(|\bhub\.(?:load|KerasLayer)"
    r"|[\"'](?:https?|gs|s3)://"
)
_OWN_PATH = re.compile(r"[\"']((?:/(?:content|home|Users|kaggle|mnt|data)|~|[A-Z]:)[/\\][^\"'\n]*)")
_ADDRESS = re.compile(r"[\"'](?:grpc://)?([A-Za-z0-9][\w.-]*+):\d{2,5}[\"']")
_REPLICATES = re.compile(r"\b(?:MirroredStrategy|CentralStorageStrategy|Replicator)\(")
_PRIVATE = ("tensorflow.python.", "keras.src.", "keras.engine.", "tensorflow_core.")
_LOOPBACK = ("localhost", "127.0.0.1")


@dataclass(frozen=True)
class Needs:
    devices: int
    hosts: tuple[str, ...]
    """Other machines that it would connect to."""
    notes: tuple[str, ...]


def needs_of(code: str, tree: ast.Module) -> Needs:
    live = "\n".join(line for line in code.split("\n") if not line.lstrip().startswith("#"))
    notes = [
        f"`{found}` needs a download, and a cell has no network. Use random arrays or weights=None."
        for found in _distinct(_DOWNLOAD, live)
    ]
    notes += [
        f"{path} is on the reporter's machine. Use random arrays in its place."
        for path in _distinct(_OWN_PATH, live)
    ]
    private = sorted({path for path, _ in imports(tree) if path.startswith(_PRIVATE)})
    if private:
        notes.append(f"Private imports break between releases anyway: {', '.join(private[:5])}.")
    if re.search(r"[\"'/:]GPU:|CUDA_VISIBLE_DEVICES", live, re.I):
        notes.append("It names GPUs. Logical CPUs stand in, which are no evidence about a GPU.")
    if "TPUClusterResolver" in live:
        notes.append("It needs a TPU. In a case, say `requires: {device: tpu}`.")
    is_cluster = re.search(r"TF_CONFIG|ClusterSpec|grpc://", live)
    addresses = _ADDRESS.findall(live) if is_cluster else []
    if "TF_CONFIG" in live:
        notes.append(
            "It uses TF_CONFIG, and no other machine can be reached. In a case, leave TF_CONFIG"
            f" unset and say `workers: {max(2, len(addresses))}`."
        )
    hosts = tuple(dict.fromkeys(host for host in addresses if host not in _LOOPBACK))
    return Needs(2 if _REPLICATES.search(live) else 1, hosts, tuple(notes))


def _distinct(pattern: re.Pattern[str], code: str) -> list[str]:
    return [found[:80].strip("\"'(") for found in dict.fromkeys(pattern.findall(code))][:5]
