"""GitHub's REST API on loopback, as its documentation describes it."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

CONTENT_LIMIT = 1_000_000


class Server:
    """`routes` has, for a path, a body or a list of (status, headers, body) to give in turn."""

    def __init__(self):
        self.routes = {}
        self.requests = []
        """Each one's path and Authorization header."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reply(self, path, query, headers):
        route = self.routes.get(path, [(404, {}, {"message": "Not Found"})])
        if not isinstance(route, list):
            return 200, {}, route
        return route.pop(0) if len(route) > 1 else route[0]

    def _handler(self):
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.requests.append((self.path, self.headers["Authorization"]))
                url = urlsplit(self.path)
                status, headers, body = server.reply(url.path, parse_qs(url.query), self.headers)
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(data)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        return Handler


class GitHubMock(Server):
    """`raw` is another origin, as gist.githubusercontent.com is."""

    def __init__(self):
        super().__init__()
        self.raw = Server()
        self._comments = {}

    def close(self):
        super().close()
        self.raw.close()

    def add_issue(self, repository, number, body, comments=(), title="A title"):
        """Its comments have the ids 1, 2 and so on."""
        url, path = (
            f"https://github.com/{repository}/issues/{number}",
            f"/repos/{repository}/issues",
        )
        self.routes[f"{path}/{number}"] = {"title": title, "body": body, "html_url": url}
        posts = [
            {"id": n, "body": text, "html_url": f"{url}#issuecomment-{n}"}
            for n, text in enumerate(comments, 1)
        ]
        self._comments[f"{path}/{number}/comments"] = posts
        self.routes |= {f"{path}/comments/{post['id']}": post for post in posts}
        return url

    def add_gist(self, id, files):
        self.raw.routes |= {f"/{id}/{name}": text for name, text in files.items()}
        described = {
            name: {
                "size": len(text),
                "truncated": len(text) > CONTENT_LIMIT,
                "content": text[:CONTENT_LIMIT],
                "raw_url": f"{self.raw.url}/{id}/{name}",
            }
            for name, text in files.items()
        }
        self.routes[f"/gists/{id}"] = {"description": None, "files": described, "truncated": False}
        return f"https://gist.github.com/someone/{id}"

    def reply(self, path, query, headers):
        if not headers["User-Agent"]:
            return 403, {}, "Please make sure your request has a User-Agent header"
        if re.search("/contents/", path) and "raw" not in headers["Accept"]:
            return 200, {}, {"encoding": "base64", "content": ""}
        if path not in self._comments:
            return super().reply(path, query, headers)
        size, page = min(100, int(query.get("per_page", [30])[0])), int(query.get("page", [1])[0])
        posts = self._comments[path]
        link = f'<{self.url}{path}?per_page={size}&page={page + 1}>; rel="next"'
        more = {"link": link} if page * size < len(posts) else {}
        return 200, more, posts[(page - 1) * size : page * size]
