"""Keeps the tests, the doctests and the commands that they start off the network."""

import os
import socket

import pytest

# With this variable set, Glottolog is never downloaded unasked.
os.environ["SYNHEAT_DATA"] = os.environ.get("SYNHEAT_DATA") or os.devnull


@pytest.fixture(autouse=True, scope="session")
def loopback_only():
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in ("127.0.0.1", "::1", "localhost"):
            pytest.fail(f"A test asked for the host {host}")
        return resolve(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded)
        yield
