import gzip
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from urllib3.util import retry

from benchbench.catalogues import http
from benchbench.catalogues.conversion import Conversion
from benchbench.catalogues.download import RemoteFile, compute_file_checksum, download
from benchbench.catalogues.public_files import PublicFiles
from benchbench.model.errors import AbsentFileError, BusyServerError, InputError, UnavailableError
from tests.catalogues.support import list_files

CONTENT = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
COMPRESSED = gzip.compress(CONTENT)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.request_paths.append(self.path)
        if self.server.error_responses:
            status, retry_after = self.server.error_responses.pop(0)
            self.send_response(status)
            if retry_after:
                self.send_header("Retry-After", retry_after)
            self.end_headers()
            return
        if self.path.endswith("absent"):
            self.send_error(404)
            return
        self.send_response(200)
        if "encoded" in self.path:
            body = gzip.compress(COMPRESSED) if "twice" in self.path else COMPRESSED
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body[:100] if "corrupt" in self.path else body)
            return
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:100_000] if self.path.endswith("cut") else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(cache, monkeypatch):
    monkeypatch.delenv("BENCHBENCH_MIRROR")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http_server:
        http_server.request_paths, http_server.error_responses, http_server.sleep_seconds = (
            [],
            [],
            [],
        )
        monkeypatch.setattr(retry, "time", SimpleNamespace(sleep=http_server.sleep_seconds.append))
        monkeypatch.setattr(http, "_host_cooldowns", {})
        http_server.url = f"http://127.0.0.1:{http_server.server_port}"
        threading.Thread(target=http_server.serve_forever, args=[0.01], daemon=True).start()
        yield http_server
        http_server.shutdown()


def make_remote_file(server, name="file", checksum=SHA256, algorithm="sha256"):
    return RemoteFile(f"{server.url}/owner/repo/commit/{name}", checksum, algorithm)


def test_file_is_downloaded_once_with_progress_bar(server, capsys):
    assert download(make_remote_file(server)).read_bytes() == CONTENT
    assert "256.0/256.0 kB" in capsys.readouterr().err
    download(make_remote_file(server))
    assert len(server.request_paths) == 1


def test_git_blob_checksum_matches_git(server, tmp_path):
    (tmp_path / "hello").write_bytes(b"hello\n")
    assert (
        compute_file_checksum(tmp_path / "hello", "git_blob")
        == "ce013625030ba8dba906f756967f9e9ca394464a"
    )
    blob = hashlib.sha1(b"blob 256000\0" + CONTENT).hexdigest()
    assert download(make_remote_file(server, "file", blob, "git_blob")).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [
        (("file", "0" * 64), f"sha256.*{SHA256}.*0{{64}}"),
        (("file", "0" * 40, "git_blob"), "git_blob.*0{40}"),
        (("encoded-corrupt",), SHA256),
        (("cut",), r"/cut .*\b3\b"),
        (("absent",), r"/absent .*\b404\b"),
    ],
)
def test_failed_download_leaves_cache_empty(server, cache, arguments, pattern):
    with pytest.raises(InputError, match=pattern):
        download(make_remote_file(server, *arguments))
    assert list_files(cache) == []


def test_retries_follow_backoff_and_retry_after(server):
    server.error_responses += [(503, None), (500, None), (502, None), (429, "7")]
    assert download(make_remote_file(server)).read_bytes() == CONTENT
    assert server.sleep_seconds == [2, 4, 7]


@pytest.mark.parametrize(("retry_after", "request_count"), [(None, 6), ("3600", 1)])
def test_host_gets_cooldown_after_retries_are_exhausted(server, retry_after, request_count):
    server.error_responses += [(429, retry_after)] * 100
    for name in "abcde":
        with pytest.raises(BusyServerError, match=f"commit/{name} .*BENCHBENCH_MIRROR"):
            download(make_remote_file(server, name))
    assert len(server.request_paths) == request_count


def test_interrupted_transfer_is_retried(server):
    with pytest.raises(BusyServerError):
        download(make_remote_file(server, "cut"))
    assert len(server.request_paths) == 3


def make_study_with_fallback(server, first):
    converter = make_counting_converter()
    conversions = [
        Conversion("first_bytes", converter, {"file": first}),
        Conversion("first_bytes", converter, {"file": make_remote_file(server)}, {"count": 2}),
    ]
    return PublicFiles("study", conversions), *conversions


def test_only_missing_file_triggers_fallback(server):
    study, preferred, _ = make_study_with_fallback(server, make_remote_file(server, "best"))
    server.error_responses += [(429, None)] * 6
    with pytest.raises(BusyServerError) as exc_info:
        study.fetch()
    assert not isinstance(exc_info.value, UnavailableError)  # --allow-missing would skip that
    http._host_cooldowns.clear()
    assert study.fetch() == preferred.key

    study, _, fallback = make_study_with_fallback(
        server, make_remote_file(server, "damaged", "1" * 64)
    )
    with pytest.raises(UnavailableError, match=SHA256):
        study.fetch()
    study, _, fallback = make_study_with_fallback(
        server, make_remote_file(server, "absent", "1" * 64)
    )
    assert study.fetch() == fallback.key


def test_mirror_url_replaces_host(server, monkeypatch):
    monkeypatch.setenv("BENCHBENCH_MIRROR", f"{server.url}/copy/")
    download(make_remote_file(server))
    assert server.request_paths == ["/copy/owner/repo/commit/file"]


def test_mirror_directory_is_verified_and_host_is_never_contacted(
    server, cache, tmp_path, monkeypatch
):
    monkeypatch.setenv("BENCHBENCH_MIRROR", str(tmp_path / "mirror"))
    with pytest.raises(AbsentFileError, match="BENCHBENCH_MIRROR"):
        download(make_remote_file(server))
    copy = tmp_path / "mirror/owner/repo/commit/file"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(CONTENT[:-1])
    with pytest.raises(UnavailableError, match=SHA256):
        download(make_remote_file(server))
    assert list_files(cache) == []
    copy.write_bytes(CONTENT)
    assert download(make_remote_file(server)).read_bytes() == CONTENT
    assert server.request_paths == []


def test_corrupt_download_is_fetched_again(server):
    download(make_remote_file(server)).write_bytes(b"damaged")
    assert download(make_remote_file(server)).read_bytes() == CONTENT


def test_unwritable_cache_error_names_environment_variable(server, cache):
    cache.write_text("a file, not a directory")
    with pytest.raises(InputError, match="BENCHBENCH_CACHE"):
        download(make_remote_file(server))


def make_counting_converter():
    def read_first_bytes(file, count=4):
        read_first_bytes.call_count += 1
        return {"a": np.frombuffer(file.read_bytes()[:count], np.uint8), "b": np.zeros(1000)}

    read_first_bytes.call_count = 0
    return read_first_bytes


def test_conversion_is_cached_by_files_and_options(server):
    converter = make_counting_converter()
    for count in (4, 4, 2):
        arrays = Conversion(
            "first_bytes", converter, {"file": make_remote_file(server)}, {"count": count}
        ).load()
        assert arrays["a"].tolist() == list(range(count))
    assert converter.call_count == 2
    keys = {
        Conversion(
            "first_bytes", converter, {"file": make_remote_file(server, "file", checksum)}
        ).key
        for checksum in "12"
    }
    assert len(keys) == 2


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda content: b"",
        lambda content: content[:-40],
        lambda content: content[:4000] + b"\1" + content[4001:],
    ],
)
def test_corrupt_conversion_is_rebuilt_without_download(server, corrupt):
    conversion = Conversion(
        "first_bytes", make_counting_converter(), {"file": make_remote_file(server)}
    )
    conversion.fetch()
    conversion.cache_path.write_bytes(corrupt(conversion.cache_path.read_bytes()))
    assert not conversion.is_intact()
    assert not conversion.load()["b"].any()
    assert conversion.is_intact()
    assert len(server.request_paths) == 1


def test_concurrent_workers_share_one_cache(server, cache):
    conversion = Conversion(
        "first_bytes", make_counting_converter(), {"file": make_remote_file(server)}
    )
    with ThreadPoolExecutor(6) as pool:
        arrays = list(pool.map(lambda _: conversion.load()["a"].tolist(), range(12)))
    assert arrays == [[0, 1, 2, 3]] * 12
    assert sorted(list_files(cache)) == [conversion.cache_path, make_remote_file(server).cache_path]


@pytest.mark.parametrize("name", ["encoded.tsv", "encoded.tsv.gz", "encoded-twice.tsv.gz"])
def test_content_encoding_yields_the_pinned_bytes(server, name):
    expected = COMPRESSED if name.endswith(".gz") else CONTENT
    remote = make_remote_file(server, name, hashlib.sha256(expected).hexdigest())
    assert download(remote).read_bytes() == expected


@pytest.mark.parametrize("prefix", ["file://", "file://localhost", "file:"])
def test_file_url_of_mirror_is_percent_decoded(cache, tmp_path, monkeypatch, prefix):
    (mirror := tmp_path / "my mirror é%").mkdir()
    (mirror / "my sets.gmt").write_bytes(CONTENT)
    remote = RemoteFile("http://127.0.0.1/my%20sets.gmt", SHA256)
    monkeypatch.setenv("BENCHBENCH_MIRROR", "file:relative")
    with pytest.raises(InputError, match=r"BENCHBENCH_MIRROR.*file:relative"):
        download(remote)
    monkeypatch.setenv("BENCHBENCH_MIRROR", mirror.as_uri().replace("file://", prefix))
    assert download(remote).read_bytes() == CONTENT
