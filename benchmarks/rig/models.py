"""A stand-in for a model service, on loopback. What it says is up to whoever starts it."""

import json
import re
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass
class Seen:
    path: str
    headers: Message
    body: Any
    at: float

    @property
    def text(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def blocks(self) -> dict[str, str]:
        """The material, as a model that heeds the marks would read it."""
        mark = re.search(r"<<<\S+ (\w{16})", self.text)
        found = re.findall(
            rf"(?ms)^<<<(\w+) {mark and mark[1]}\n(.*?)\n\1 {mark and mark[1]}>>>", self.text
        )
        return dict(found)


@dataclass
class Says:
    """A whole response. A plain text or a dict stands for a good one."""

    content: Any = None
    status: int = 200
    finish: str = "stop"
    refusal: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None
    model: str = ""
    wait: float = 0


class ModelServer:
    def __init__(self, answer: Callable[[Seen], Any] = lambda seen: "OK") -> None:
        self.answer, self.seen, self.most_at_once = answer, list[Seen](), 0
        self._at_once, self._lock, outer = 0, threading.Lock(), self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                with suppress(ConnectionError):
                    outer._handle(self)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        ThreadingHTTPServer.request_queue_size = 64
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _handle(self, http: BaseHTTPRequestHandler) -> None:
        data = http.rfile.read(int(http.headers["Content-Length"])).decode()
        seen = Seen(
            http.path, http.headers, json.loads(data) if data[:1] == "{" else data, time.time()
        )
        with self._lock:
            self.seen.append(seen)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        said = _embedded(seen) if http.path.endswith("/embeddings") else self.answer(seen)
        said = said if isinstance(said, Says) else Says(said)
        time.sleep(said.wait)
        with self._lock:
            self._at_once -= 1
        body = _completion(seen, said) if said.body is None else said.body
        http.send_response(said.status)
        for name, value in {"Content-Length": str(len(body)), **said.headers}.items():
            http.send_header(name, value)
        http.end_headers()
        http.wfile.write(body)


def _completion(seen: Seen, said: Says) -> bytes:
    if said.status != 200:
        return json.dumps({"error": {"message": said.content}}).encode()
    content = json.dumps(said.content) if isinstance(said.content, dict) else said.content
    message = {"role": "assistant", "content": content, "refusal": said.refusal}
    reply = {
        "model": said.model or seen.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": said.finish}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }
    return json.dumps(reply).encode()


def _embedded(seen: Seen) -> Says:
    """Each text's words, counted in 64 bins."""
    rows = []
    for index, text in enumerate(seen.body["input"]):
        bins = [zlib.crc32(word.encode()) % 64 for word in re.findall(r"\w+", text.lower())]
        rows.append({"index": index, "embedding": [bins.count(n) for n in range(64)]})
    return Says(body=json.dumps({"data": rows[::-1]}).encode())
