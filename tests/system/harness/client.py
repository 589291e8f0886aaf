"""An HTTP client for loopback that sends paths as they are and never follows a redirect."""

import http.client
import json as json_module
import secrets
from dataclasses import dataclass, field
from email.message import Message
from urllib.parse import urlencode, urlsplit

BROWSER = ("Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
           "Chrome/126.0.0.0 Safari/537.36")

# Functions that are called with every Reply that any Client gets.
REPLY_HOOKS = []


def unique(prefix="t"):
    """A word that no other test has, fit for an alias, a user or a tag."""
    return prefix + secrets.token_hex(6)


def unique_url():
    return f"https://example.com/{unique()}"


@dataclass
class Reply:
    method: str
    path: str
    status: int
    headers: Message = field(repr=False)  # Any letter case; a missing header is None.
    body: bytes
    request_headers: dict = field(default_factory=dict, repr=False)
    request_body: bytes = field(default=None, repr=False)

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json_module.loads(self.body)

    @property
    def location(self):
        return self.headers["Location"]

    def expect(self, status):
        """Checks the status and returns the reply."""
        assert self.status == status, f"expected {status}: {repr(self)[:1000]}"
        return self

    def problem(self, status):
        """Checks that this is an RFC 9457 problem with that status, and returns its members."""
        self.expect(status)
        assert self.headers.get_content_type() == "application/problem+json", self
        members = self.json
        assert members["status"] == status and members["code"] and members["detail"], self
        return members


class Client:
    """One user or visitor. Every request has its own connection, so threads may share a client.

    Each client comes from an address of its own (by X-Forwarded-For, which a stack trusts), so that
    tests do not use up each other's limits. A client from Stack.new_user() has a name and an email.
    """

    def __init__(self, url, key=None, address=None, headers=None, timeout=30):
        self.url = url
        self.key = key
        self.address = address or "10." + ".".join(map(str, secrets.token_bytes(3)))
        self.headers = headers or {}
        self.timeout = timeout
        self.name = self.email = self.password = None

    def request(self, method, path, *, json=None, form=None, body=None, headers=None, query=None):
        """Sends one of json, form or body. A header whose value is None is left out."""
        sent = {"User-Agent": BROWSER, "X-Forwarded-For": self.address}
        if self.key:
            sent["Authorization"] = f"Bearer {self.key}"
        if json is not None:
            body, sent["Content-Type"] = json_module.dumps(json), "application/json"
        elif form is not None:
            body = urlencode(form, doseq=True)
            sent["Content-Type"] = "application/x-www-form-urlencoded"
        if isinstance(body, str):
            body = body.encode()
        if query:
            path += "?" + urlencode(query, doseq=True)
        sent = {**sent, **self.headers, **(headers or {})}
        sent = {name: value for name, value in sent.items() if value is not None}

        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=self.timeout)
        try:
            try:
                connection.request(method, path, body, sent)
            except (BrokenPipeError, ConnectionResetError):
                pass  # A server may answer and close before it has read a body that it refuses.
            response = connection.getresponse()
            reply = Reply(method, path, response.status, response.headers, response.read(),
                          sent, body)
        finally:
            connection.close()
        for hook in REPLY_HOOKS:
            hook(reply)
        return reply

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def head(self, path, **options):
        return self.request("HEAD", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def patch(self, path, **options):
        return self.request("PATCH", path, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def try_shorten(self, long_url=None, headers=None, **members):
        """POST /shorten; returns the reply. Without a URL it makes one up."""
        members["longUrl"] = unique_url() if long_url is None else long_url
        return self.post("/shorten", json=members, headers=headers)

    def shorten(self, long_url=None, headers=None, **members):
        """The same, but it must succeed; returns the link."""
        return self.try_shorten(long_url, headers, **members).expect(201).json

    def visit(self, code, headers=None):
        """GET /CODE as a browser would send it, without the key."""
        return self.get(f"/{code}", headers={"Authorization": None, **(headers or {})})
