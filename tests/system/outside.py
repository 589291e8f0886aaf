"""Loopback stand-ins for what brevis-scan talks to: targets' sites, and Google's two services."""

import base64
import hashlib
import json
import re
import threading
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

MALWARE, SOCIAL_ENGINEERING = 1, 2
CANARY, FRAME_ONLY = 1, 2


class Site(ThreadingHTTPServer):
    """Answers from `pages`: by path, (status, headers[, body]) or a function of the handler."""

    request_queue_size = 64

    def __init__(self, address="127.0.0.1"):
        super().__init__((address, 0), Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.pages = {}
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """brevis-scan hangs up once it has the headers."""

    def answer(self, handler):
        page = self.pages.get(handler.path, (200, {"Content-Type": "text/html"}))
        return page(handler) if callable(page) else page

    def hang(self, handler):
        self.closing.wait()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        answer = self.server.answer(self)
        if answer:
            status, headers, body = (*answer, b"")[:3]
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def json_answer(status, members):
    return status, {"Content-Type": "application/json"}, json.dumps(members).encode()


def google_error(message):
    return json_answer(400, {"error": {"code": 400, "message": message,
                                       "status": "INVALID_ARGUMENT"}})


class Google(Site):
    """`fault`, a page, replaces every answer. Verdicts may be kept for `seconds`."""

    key = "key-for-tests"

    def __init__(self):
        super().__init__()
        self.threats = {}
        self.fault = None
        self.seconds = 0

    def answer(self, handler):
        if self.fault:
            return self.fault(handler) if callable(self.fault) else self.fault
        if handler.headers["X-Goog-Api-Key"] != self.key:
            return google_error("API key not valid. Please pass a valid API key.")
        url = urlsplit(handler.path)
        return self.search(parse_qs(url.query)) if url.path == self.path else (404, {})

    @property
    def settings(self):
        return {f"safety.{self.name}_url": self.url, f"safety.{self.name}_key": self.key}


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    """A protobuf field: a whole number, or bytes that may hold a message."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


class SafeBrowsing(Google):
    """SearchHashes, as google/security/safebrowsing/v5/safebrowsing.proto defines it."""

    name, path = "safe_browsing", "/v5/hashes:search"

    def flag(self, url, threat_type=SOCIAL_ENGINEERING, attributes=(), spoil=False):
        """The URL must be canonical. With spoil, only the prefix of the hash is the URL's."""
        digest = hashlib.sha256(re.sub(r"^\w+://|:\d+", "", url).encode()).digest()
        detail = field(1, threat_type) + (field(2, bytes(attributes)) if attributes else b"")
        self.threats[digest[:4] + bytes(28) if spoil else digest] = detail

    def search(self, query):
        prefixes = [base64.b64decode(text, validate=True) for text in query["hashPrefixes"]]
        if len(prefixes) > 1000 or {len(prefix) for prefix in prefixes} != {4}:
            return google_error("Invalid hash prefixes.")
        body = b"".join(field(1, field(1, digest) + field(2, detail))
                        for digest, detail in self.threats.items() if digest[:4] in prefixes)
        duration = field(1, self.seconds) + field(2, 1000)
        return 200, {"Content-Type": "application/x-protobuf"}, body + field(2, duration)


class WebRisk(Google):
    """SearchUris, as google/cloud/webrisk/v1/webrisk.proto defines it, in JSON."""

    name, path = "web_risk", "/v1/uris:search"

    def flag(self, url):
        self.threats[url] = "SOCIAL_ENGINEERING"

    def search(self, query):
        uri, = query["uri"]
        if uri.endswith("/refused"):
            return google_error("Invalid URI.")
        types = [name for url, name in self.threats.items()
                 if uri.startswith(url) and name in query["threatTypes"]]
        expiry = datetime.now(timezone.utc) + timedelta(seconds=self.seconds)
        threat = {"threatTypes": types, "expireTime": f"{expiry:%Y-%m-%dT%H:%M:%S.%f}123Z"}
        return json_answer(200, {"threat": threat} if types else {})
