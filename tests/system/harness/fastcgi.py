"""A FastCGI client, for talking to brevisd without a web server between."""

import contextlib
import email.parser
import socket
import struct

from .client import Reply
from .waiting import wait_until

BEGIN_REQUEST, END_REQUEST, PARAMS, STDIN, STDOUT = 1, 3, 4, 5, 6
RESPONDER = 1
HEADER = struct.Struct("!BBHHBx")
MAX_RECORD = 0xFFFF


def record(kind, content=b""):
    return HEADER.pack(1, kind, 1, len(content), 0) + content


def stream(kind, content):
    pieces = [content[at:at + MAX_RECORD] for at in range(0, len(content), MAX_RECORD)]
    return b"".join(record(kind, piece) for piece in pieces + [b""])


def pair(name, value):
    texts = [text if isinstance(text, bytes) else str(text).encode() for text in (name, value)]
    lengths = [bytes([len(text)]) if len(text) < 128 else struct.pack("!I", len(text) | 1 << 31)
               for text in texts]
    return b"".join(lengths + texts)


class FastCGI:
    """One connection to a socket's path or a (host, port). Use it in a `with` block."""

    def __init__(self, address, timeout=30):
        is_tcp = isinstance(address, tuple)
        self.socket = socket.socket(socket.AF_INET if is_tcp else socket.AF_UNIX)
        self.socket.settimeout(timeout)
        try:
            self.socket.connect(address if is_tcp else str(address))
        except OSError:
            self.socket.close()
            raise
        self.reader = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self.reader.close()
        self.socket.close()

    @staticmethod
    def encode(method, path, body=b"", keep=True, **parameters):
        """The bytes of a whole request. A parameter whose value is None is left out."""
        parameters = {"REQUEST_METHOD": method, "REQUEST_URI": path, "REMOTE_ADDR": "127.0.0.1",
                      "CONTENT_LENGTH": len(body) or None, **parameters}
        pairs = b"".join(pair(*item) for item in parameters.items() if item[1] is not None)
        begin = record(BEGIN_REQUEST, struct.pack("!HB5x", RESPONDER, keep))
        return begin + stream(PARAMS, pairs) + stream(STDIN, body)

    def send(self, data):
        self.socket.sendall(data)

    def receive(self, method="", path=""):
        """The next Reply, or None if the connection closes first."""
        output = b""
        while True:
            try:
                header = self.reader.read(HEADER.size)
            except ConnectionResetError:
                return None
            if len(header) < HEADER.size:
                return None
            _, kind, _, length, padding = HEADER.unpack(header)
            content = self.reader.read(length + padding)[:length]
            if kind == STDOUT:
                output += content
            elif kind == END_REQUEST:
                break
        head, _, body = output.partition(b"\r\n\r\n")
        headers = email.parser.BytesHeaderParser().parsebytes(head)
        return Reply(method, path, int(headers.get("Status", "200").split()[0]), headers, body)

    def request(self, method, path, body=b"", keep=True, **parameters):
        self.send(self.encode(method, path, body, keep, **parameters))
        return self.receive(method, path)


def ask(address, path):
    """A GET over FastCGI, once something listens at the address."""
    def attempt():
        with contextlib.suppress(ConnectionRefusedError, FileNotFoundError), \
                FastCGI(address) as connection:
            return connection.request("GET", path)
    return wait_until(attempt, f"an answer at {address}")
