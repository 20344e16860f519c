"""Starts `warploom serve` on a free port of this computer, and talks to it as the page does."""

import http.client
import os
import struct
import subprocess
from urllib.parse import urlsplit

ORDER_TYPE = "application/x-warploom"


def pack(items):
    """A Parcel, as in sim/os/parcel.h. A list becomes NAME.0, NAME.1 and so on."""
    flat = {}
    for name, item in items.items():
        flat |= {f"{name}.{i}": part for i, part in enumerate(item)} if isinstance(item, list) else {name: item}
    parts = [part.encode() if isinstance(part, str) else part for pair in flat.items() for part in pair]
    return b"WLP1" + struct.pack("<Q", len(flat)) + b"".join(struct.pack("<Q", len(part)) + part for part in parts)


def unpack(body):
    assert body.startswith(b"WLP1"), body[:200]
    parts, at = [], 12
    while at < len(body):
        (size,) = struct.unpack_from("<Q", body, at)
        parts.append(body[at + 8 : at + 8 + size])
        at += 8 + size
    return {name.decode(): item for name, item in zip(parts[::2], parts[1::2], strict=True)}


def order_for(source, headers=None, defines=(), instance="", as_written=False):
    files = {"kernel.cu": source, **(headers or {})}
    return pack(
        {
            "name": list(files),
            "text": list(files.values()),
            "define": list(defines),
            "instance": instance,
            "architecture": struct.pack("<i", 90),
            "max_registers": struct.pack("<i", 0),
            "as_written": bytes([as_written]),
        }
    )


def failure_in(answer):
    """The id of the message, or None if it compiled."""
    return unpack(answer["failure"])["id"].decode() if "failure" in answer else None


class Server:
    def __init__(self, programs, site, *options, environment=None):
        command = [programs / "warploom", "serve", site, "--port", "0", *options]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env={**os.environ, **(environment or {})}
        )
        self.link = urlsplit(self.process.stdout.readline().strip())
        assert self.link.port, "the server did not start"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def send(self, method, path, body=None, headers=None, source="127.0.0.1"):
        connection = http.client.HTTPConnection("127.0.0.1", self.link.port, source_address=(source, 0))
        connection.request(method, path, body, headers or {})
        return connection

    def get(self, path, headers=None):
        return self.send("GET", path, headers=headers).getresponse()

    def begin(self, order, headers=None, source="127.0.0.1"):
        return self.send("POST", "/compile", order, {"Content-Type": ORDER_TYPE, **(headers or {})}, source)

    def ask(self, order, headers=None, source="127.0.0.1"):
        """The status, and the answer's items."""
        response = self.begin(order, headers, source).getresponse()
        return response.status, unpack(response.read())
