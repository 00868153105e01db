"""A package index on loopback with a stand-in for TensorFlow, so that tests need no download."""

import base64
import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# These have no committed lock, so they resolve on request, and all take Python 3.11.
STAND_IN_RELEASES = ("2.12.0", "2.13.0", "2.14.0", "2.15.0", "2.16.1", "2.17.0")
LONG_AGO = "2020-01-01T00:00:00Z"

_TENSORFLOW = """
import os, types
__version__ = {version!r}
IMPORTED_IN = os.getpid(), os.readlink("/proc/self/ns/pid")
compat = types.SimpleNamespace(v1=types.SimpleNamespace(ConfigProto=types.SimpleNamespace))

def is_forked():
    return IMPORTED_IN != (os.getpid(), os.readlink("/proc/self/ns/pid"))
"""
_CONTEXT = """
import types
_context = types.SimpleNamespace(_config=None, _context_handle=None)
def context(): return _context
context_safe = context
"""


def wheel(name, version, files, requires=()):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"]
    files = {
        **files,
        f"{info}/METADATA": "\n".join([*metadata, *(f"Requires-Dist: {r}" for r in requires), ""]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = []
    for path, text in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=")
        record.append(f"{path},sha256={digest.decode()},{len(text.encode())}")
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,"])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return buffer.getvalue()


class Index:
    """`before_reply(path)` may sleep, or return a status or the bytes to send instead."""

    def __init__(self):
        self.requests = []
        self.before_reply = lambda path: None
        self._projects = {}
        self._files = {}
        for version in STAND_IN_RELEASES:
            files = {
                "tensorflow/__init__.py": _TENSORFLOW.format(version=version),
                "tensorflow/python/eager/context.py": _CONTEXT,
            }
            for name in ("tensorflow", "tensorflow-cpu"):
                self.add(name, version, files)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        # A client that was killed is no news.
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/simple/"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def add(self, name, version, files=None, requires=(), uploaded=LONG_AGO, tag="py3-none-any"):
        """By default, one module that knows its `__version__`."""
        module = name.replace("-", "_")
        files = files or {f"{module}.py": f"__version__ = {version!r}\n"}
        data = wheel(name, version, files, requires)
        self.add_file(name, f"{module}-{version}-{tag}.whl", data, uploaded)

    def add_file(self, name, filename, data, uploaded=LONG_AGO):
        self._files[f"/files/{filename}"] = data
        self._projects.setdefault(name, {})[filename] = {
            "filename": filename,
            "url": f"/files/{filename}",
            "hashes": {"sha256": hashlib.sha256(data).hexdigest()},
            "size": len(data),
            "upload-time": uploaded,
        }

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _reply(self, path):
        self.requests.append(path)
        instead = self.before_reply(path)
        if isinstance(instead, int):
            return instead, "text/plain", b""
        if instead or path in self._files:
            return 200, "application/octet-stream", instead or self._files[path]
        name = path.removeprefix("/simple/").strip("/")
        if name not in self._projects:
            return 404, "text/plain", b""
        files = list(self._projects[name].values())
        page = {"meta": {"api-version": "1.1"}, "name": name, "files": files, "versions": []}
        return 200, "application/vnd.pypi.simple.v1+json", json.dumps(page).encode()

    def _handler(self):
        index = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, content_type, body = index._reply(self.path)
                self.send_response(status)
                self.send_header("Content-Type", content_type)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(body)

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        return Handler
