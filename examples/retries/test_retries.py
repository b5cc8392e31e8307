"""Tests your own retry logic against injected faults.

pip install pytest hdfs
npx minidoop run -- pytest examples/retries
"""

import getpass
import os
import time

import pytest
import requests
from hdfs import HdfsError, InsecureClient

PASSING = {"RetriableException", "SafeModeException"}


def upload(client, path, data, pause=lambda: time.sleep(0.01)):
    """The code under test. It returns the number of attempts that it took."""
    for attempt in range(1, 5):
        try:
            client.write(path, data, overwrite=True)
            return attempt
        except HdfsError as error:
            if attempt == 4 or error.exception not in PASSING:
                raise
            pause()


def admin(method, path, /, **body):
    url = f"{os.environ['MINIDOOP_ADMIN']}/api/v1{path}"
    response = requests.request(method, url, json=body or None)
    assert response.ok, response.text


@pytest.fixture
def client():
    admin("POST", "/reset")
    return InsecureClient(os.environ["MINIDOOP_WEBHDFS"], user=getpass.getuser())


def test_rides_out_two_failures(client):
    admin("POST", "/faults", kind="rpc", method="create", throw="RetriableException", times=2)
    assert upload(client, "/report", b"hello") == 3
    with client.read("/report") as reader:
        assert reader.read() == b"hello"


def test_waits_for_safe_mode_to_end(client):
    admin("POST", "/faults", kind="safe-mode")
    assert upload(client, "/report", b"hello", pause=lambda: admin("DELETE", "/faults")) == 2


def test_gives_up_in_the_end(client):
    admin("POST", "/faults", kind="starting")
    with pytest.raises(HdfsError, match="NameNode still not started"):
        upload(client, "/report", b"hello")


def test_does_not_repeat_what_was_forbidden(client):
    admin("POST", "/faults", kind="rpc", method="create", throw="AccessControlException", times=1)
    with pytest.raises(HdfsError) as raised:
        upload(client, "/report", b"hello")
    assert raised.value.exception == "AccessControlException"
