"""What the two stand-ins share: a loopback server that records requests and fails on demand."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.lms.school import FIRST, SECOND, Attempt, Pupil, Task

TOKEN = "5f3c9d1e8a7b46c2b0e4d6f8a1c3e5b7"
# As a reply: the connection is closed without a word.
HANG_UP = object()


@dataclass
class Request:
    method: str
    url: str
    headers: dict
    body: str

    def __post_init__(self):
        self.path, query = urlsplit(self.url)[2:4]
        self.fields = parse_qsl(query, True) + parse_qsl(self.body, True)

    def get(self, name, default=None):
        return dict(self.fields).get(name, default)

    def all(self, name):
        return [value for key, value in self.fields if key == name]


@dataclass
class Reply:
    status: int = 200
    # Bytes, pieces of bytes without a length, or what to send as JSON.
    body: object = b""
    headers: dict = field(default_factory=dict)


def redirect(url, status=302):
    return Reply(status, headers={"Location": url})


@dataclass
class _Upset:
    matches: object
    reply: object
    times: int
    skip: int
    takes_effect: bool


class Server:
    def __init__(self):
        self.requests, self._upsets = [], []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.serve = self._serve
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.crashes = []
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()
        assert not self.crashes

    def upset(self, matches, reply, times=1, skip=0, takes_effect=False):
        """Gives `reply` to requests that hold the text `matches`, or for which it is true.

        A function as the reply is called first, and may return None for the usual answer.
        """
        if isinstance(matches, str):
            text, matches = matches, lambda request: text in f"{request.url} {request.body}"
        self._upsets.append(_Upset(matches, reply, times, skip, takes_effect))

    def recover(self):
        self._upsets.clear()

    def answer(self, request):
        return Reply(404)

    def _serve(self, request):
        self.requests.append(request)
        try:
            for upset in self._upsets:
                if not (upset.times and upset.matches(request)):
                    continue
                upset.skip -= 1
                if upset.skip < 0:
                    upset.times -= 1
                    usual = self.answer(request) if upset.takes_effect else None
                    reply = upset.reply(request) if callable(upset.reply) else upset.reply
                    return reply or usual or self.answer(request)
            return self.answer(request)
        except Exception as error:
            self.crashes.append(error)
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        reply = self.server.serve(Request(self.command, self.path, dict(self.headers), body))
        if reply is HANG_UP:
            self.close_connection = True
            return
        content = reply.body
        content = json.dumps(content).encode() if isinstance(content, dict | list) else content
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if isinstance(content, bytes):
            self.send_header("Content-Length", str(len(content)))
        else:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.writelines([content] if isinstance(content, bytes) else content)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass


class FileStore(Server):
    """Another host, such as a cloud's storage, to which an LMS redirects downloads."""

    def __init__(self):
        super().__init__()
        self.files = {}

    def link(self, upload):
        self.files[f"/{upload.id}"] = upload.content
        return f"{self.url}/{upload.id}?signature=abc"

    def answer(self, request):
        if request.method != "GET" or "Authorization" in request.headers:
            return Reply(400, b"Only one auth mechanism allowed")
        return Reply(200, self.files[request.path])


class Lms(Server):
    def __init__(self):
        super().__init__()
        self.store = FileStore()
        self.pupils = {}
        self.tasks = {1: Task(1, "Essay & argument")}
        self.uploads = {}

    def close(self):
        self.store.close()
        super().close()

    def enrol(self, name, *attempts, **details):
        """A student and her attempts at the first assignment; a text stands for typed text."""
        pupil = Pupil(100 + len(self.pupils), name, **details)
        self.pupils[pupil.id] = pupil
        self.hand_in(1, pupil.id, *attempts)
        return pupil.id

    def enrol_revisers(self, count):
        return [self.enrol(f"Student {n:03}", FIRST, SECOND) for n in range(count)]

    def hand_in(self, task, user, *attempts):
        work = self.tasks.setdefault(task, Task(task, f"Essay {task}")).work.setdefault(user, [])
        work += [Attempt(each) if isinstance(each, str) else each for each in attempts]

    def slips(self, task=1):
        """By student: each slip, with the number of the attempt that it is on."""
        found = {
            user: [
                (number, said.text)
                for number, attempt in enumerate(attempts, 1)
                for said in attempt.comments
                if "Redraft slip" in said.text
            ]
            for user, attempts in self.tasks[task].work.items()
        }
        return {user: slips for user, slips in found.items() if slips}

    @property
    def writes(self):
        return [request for request in self.requests if self.is_write(request)]

    @property
    def downloads(self):
        return [request for request in self.requests if self.is_download(request)]
