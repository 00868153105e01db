"""The part of GitHub's issues API that the tracking issue uses, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

_ISSUES = "/repos/owner/project/issues"
_TOKEN = "stand-in-token"


class IssueTracker:
    """`refuse` maps a method to the status that answers it."""

    def __init__(self):
        self.issues, self.methods, self.refuse = [], [], {}
        self._server = HTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "GITHUB_API_URL": self.url,
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": "owner/project",
            "GITHUB_RUN_ID": "7",
            "GITHUB_TOKEN": _TOKEN,
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add(self, **fields):
        number = len(self.issues) + 1
        issue = {"number": number, "html_url": f"{self.url}/{number}", "state": "open"}
        self.issues.append(issue | {"labels": [], "comments": []} | fields)
        return self.issues[-1]

    def _reply(self, method, target, token, sent):
        self.methods.append(method)
        url = urlsplit(target)
        if token != f"Bearer {_TOKEN}" or not url.path.startswith(_ISSUES):
            return 404, {}
        if method in self.refuse or len(sent.get("body", "")) > 65_536:
            return self.refuse.get(method, 422), {}
        match method, url.path.removeprefix(_ISSUES).split("/")[1:]:
            case "GET", []:
                query = {"state": ["open"]} | parse_qs(url.query)
                found = [each for each in self.issues if query["labels"][0] in each["labels"]]
                return 200, [each for each in found if query["state"][0] in ("all", each["state"])]
            case "POST", []:
                return 201, self.add(**sent)
            case "POST", [number, "comments"]:
                self.issues[int(number) - 1]["comments"].append(sent["body"])
                return 201, sent
            case "PATCH", [number]:
                self.issues[int(number) - 1].update(sent)
                return 200, self.issues[int(number) - 1]
        return 404, {}

    def _handler(self):
        tracker = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
                token = self.headers["Authorization"]
                status, document = tracker._reply(self.command, self.path, token, sent)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(document).encode())

            do_POST = do_PATCH = do_GET

            def log_message(self, *_):
                pass

        return Handler
