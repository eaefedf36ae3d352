import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


def test_the_site_is_served_on_loopback(sample, mixbook):
    command = [Path(sys.executable).with_name("mixbook"), "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=sample, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[4])
            assert address.hostname == "127.0.0.1"
            connection = HTTPConnection(address.netloc)
            connection.request("GET", "/ko/chapters/lesson.html")
            assert "7.2 평균" in connection.getresponse().read().decode()
            second = mixbook(sample, "serve", "--port", str(address.port))
            assert f"cannot use port {address.port}" in second.stderr
        finally:
            server.terminate()


def test_serving_needs_a_build(make_course, mixbook):
    result = mixbook(make_course(), "serve")
    assert result.returncode == 1
    assert "mixbook build" in result.stderr
