import io
import json
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from PIL import Image

from textdet2.cli.main import main
from textdet2.serve.schema import Record


def spot(client, data, name="sign.png", **options):
    return client.post("/spot", files={"file": (name, data)}, data=options)


def texts(answer):
    pages = map(json.loads, answer.raise_for_status().text.splitlines())
    return [" ".join(word["text"] for word in page["words"]) for page in pages]


def begin_upload(client, header):
    """A connection that has sent a request's head, and none of its body."""
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    kind = "Content-Type: multipart/form-data; boundary=x"
    connection.sendall(f"POST /spot HTTP/1.1\r\nHost: x\r\n{kind}\r\n{header}\r\n\r\n".encode())
    return connection


def wait_for_status(client, status):
    deadline = time.monotonic() + 60
    while (answer := client.post("/spot")).status_code != status:
        assert time.monotonic() < deadline
    return answer


def test_the_answer_is_the_record_that_openapi_describes(serve, reader, demo_photo):
    client = serve()
    record = spot(client, demo_photo.read_bytes(), "../é.jpg").json()
    assert record == {**reader(demo_photo).to_dict(), "image": "../é.jpg"}
    assert Record(**record).model_dump(mode="json", exclude_none=True) == record
    answers = client.get("/openapi.json").json()["paths"]["/spot"]["post"]["responses"]
    assert {"200", "413", "422", "503"} <= answers.keys()
    assert [client.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


@pytest.mark.parametrize("format", ["PDF", "TIFF"])
def test_each_page_is_a_line(serve, printed, format):
    answer = spot(serve(), printed("First", "Second", format=format))
    assert texts(answer) == ["First", "Second"]
    assert answer.headers["content-type"] == "application/x-ndjson"


def test_concurrent_requests_each_get_their_own_words_and_options(serve, printed):
    client, numbers = serve(), [str(number) for number in range(4071, 4083)]

    def ask(number):
        options = {"allow": "0123456789"} if int(number) % 2 else {}
        return texts(spot(client, printed(f"Gate {number}"), **options))[0]

    with ThreadPoolExecutor(len(numbers)) as pool:
        answers = list(pool.map(ask, numbers))
    assert answers == [number if int(number) % 2 else f"Gate {number}" for number in numbers]


def test_a_lexicon_is_its_words_and_never_a_path(serve, printed, tmp_path):
    client = serve()
    assert texts(spot(client, printed("Harbour"), lexicon="Quay\r\nHARBOUR")) == ["HARBOUR"]
    (path := tmp_path / "words.txt").write_text("HARBOUR")
    assert texts(spot(client, printed("Harbour"), lexicon=str(path))) == ["Harbour"]


def test_a_path_is_not_a_file(serve, demo_photo):
    client = serve()
    assert client.post("/spot", data={"file": str(demo_photo)}).status_code == 422
    assert spot(client, b"", str(demo_photo)).status_code == 422


def test_a_refusal_names_its_cause(serve, printed, write_video, print_text):
    client, sign = serve(megapixels=1, pages=2), printed("Harbour")
    Image.new("1", (2000, 2000)).save(large := io.BytesIO(), "PNG")
    Image.new("1", (20_000, 20_000)).save(bomb := io.BytesIO(), "PNG")
    for data, options, status, cause in [
        (b"notes", {}, 422, "sign.png: empty, damaged, or not an image"),
        (sign[: len(sign) // 2], {}, 422, "sign.png: image file is truncated"),
        (sign, {"size": "large"}, 422, "size: Input should be a valid integer"),
        (sign, {"size": 1}, 422, "size must be from 32"),
        (sign, {"allow": "☃"}, 422, "lacks the allowed characters"),
        (sign, {"size": 2000}, 413, "limit of 1 megapixels"),
        (large.getvalue(), {}, 413, "limit of 1 megapixels"),
        (bomb.getvalue(), {}, 413, "limit of 1 megapixels"),
        (printed(*"ABC", format="PDF"), {}, 413, "3 pages, over the limit of 2"),
        (write_video([print_text()]).read_bytes(), {}, 415, "no videos"),
    ]:
        answer = spot(client, data, **options)
        assert answer.status_code == status and cause in answer.json()["detail"]
    assert texts(spot(client, sign)) == ["Harbour"]


def test_too_many_bytes_are_refused_without_waiting_for_the_rest(serve):
    client = serve(megabytes=0.01)
    with begin_upload(client, "Content-Length: 10001") as connection:
        assert b" 413 " in connection.recv(100)
    with begin_upload(client, "Transfer-Encoding: chunked") as connection:
        connection.sendall(b"2711\r\n" + bytes(10_001) + b"\r\n")
        assert b" 413 " in connection.recv(100)
    assert "limit of 0.01 MB" in spot(client, bytes(5_000_000)).json()["detail"]


def test_a_full_queue_refuses_until_a_client_leaves(serve):
    client = serve(queue=1)
    with begin_upload(client, "Content-Length: 1000\r\nExpect: 100-continue") as connection:
        assert b" 100 " in connection.recv(100)
        answer = client.post("/spot")
        assert (answer.status_code, answer.headers["retry-after"]) == (503, "1")
        assert client.get("/health").json()["status"] == "ok"
    assert "file: Field required" in wait_for_status(client, 422).text


def test_a_stalled_upload_loses_its_place(serve):
    with begin_upload(serve(stall_seconds=0.05), "Content-Length: 1000") as connection:
        assert b" 408 " in connection.recv(100)


def test_no_upload_is_kept(serve, printed, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    client, padding = serve(queue=1), bytes(2_000_000)  # enough to be spooled to disk
    for data, status in [(printed("Harbour") + padding, 200), (padding, 422)]:
        assert spot(client, data).status_code == status
        wait_for_status(client, 422)  # The queue is free once the request is over.
    assert not list(tmp_path.iterdir())
    assert not [file for file in psutil.Process().open_files() if str(tmp_path) in file.path]


def test_the_command_serves_on_loopback_with_its_options(reader, printed, capsys):
    command = [sys.executable, "-m", "textdet2", "serve", "--port", "0", "--allow", "0123456789"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url, port = re.search(r"(http://127.0.0.1:(\d+))", process.stderr.readline()).groups()
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                assert texts(spot(client, printed("Gate 4071"))) == ["4071"]
            assert main(["serve", "--port", port]) == 1
            assert f"cannot listen on 127.0.0.1:{port}" in capsys.readouterr().err
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.stderr.read() == ""


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve"]) == 1
    assert "textdet2[serve]" in capsys.readouterr().err
