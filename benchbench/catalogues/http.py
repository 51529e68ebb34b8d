"""Download one file over HTTP, with retries and backoff."""

import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn
from urllib3.exceptions import HTTPError, ProtocolError, ReadTimeoutError
from urllib3.util import Retry

from benchbench.model.errors import AbsentFileError, BusyServerError, InputError, UnavailableError

_TIMEOUT_SECONDS = 30
_MAX_RETRY_AFTER_SECONDS = 300
_COOLDOWN_SECONDS = 60
_MAX_TRANSFER_ATTEMPTS = 3
_RETRYABLE_STATUSES = (408, 429, 500, 502, 503, 504)
_NOT_FOUND_STATUSES = (404, 410)

# A host that has exhausted all retries is not contacted again until its cooldown ends. Values are
# (end of cooldown, exception type, reason).
_host_cooldowns: dict[str, tuple[float, type[InputError], str]] = {}


class _LoggingRetry(Retry):
    def sleep(self, response: Any = None) -> None:
        if response is not None:
            if (retry_after := self.get_retry_after(response) or 0) > _MAX_RETRY_AFTER_SECONDS:
                raise BusyServerError(f"the server's Retry-After is {retry_after / 60:.0f} minutes")
            logging.getLogger("benchbench").warning(
                "The server returned HTTP %d; retrying in %.0f s.",
                response.status,
                retry_after or self.get_backoff_time(),
            )
        super().sleep(response)


# The backoff is 0, 2, 4, 8 and 16 s, unless the server sends Retry-After.
RETRY = _LoggingRetry(
    total=5,
    connect=2,
    backoff_factor=1,
    status_forcelist=_RETRYABLE_STATUSES,
    raise_on_status=False,
)


def save_url(url: str, target: Path, label: str) -> bool:
    """Write the undecoded body of `url` to `target`, with a progress bar titled `label`.

    Return whether its Content-Encoding is gzip.
    """
    host = urlsplit(url).netloc
    cooldown_end, error_type, reason = _host_cooldowns.get(host, (0, UnavailableError, ""))
    if time.monotonic() >= cooldown_end:
        try:
            return _download_with_retries(url, target, label)
        except BusyServerError as error:
            error_type = BusyServerError
            reason = str(error)
        except requests.HTTPError as error:
            assert error.response is not None
            status = error.response.status_code
            error_type = AbsentFileError if status in _NOT_FOUND_STATUSES else UnavailableError
            reason = f"the server returned HTTP {status} {error.response.reason}"
            if status not in _RETRYABLE_STATUSES:
                raise error_type(_format_download_error(url, reason)) from None
            error_type = BusyServerError
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", error) if error.args else error
            was_connected = isinstance(cause, ProtocolError | ReadTimeoutError)
            error_type = BusyServerError if was_connected else UnavailableError
            reason = f"the connection failed ({type(cause).__name__})"
        _host_cooldowns[host] = time.monotonic() + _COOLDOWN_SECONDS, error_type, reason
    raise error_type(_format_download_error(url, reason))


def _format_download_error(url: str, reason: str) -> str:
    return (
        f"{url} could not be downloaded: {reason}. Try again later, or set BENCHBENCH_MIRROR to a "
        "copy of the files."
    )


def _download_with_retries(url: str, target: Path, label: str) -> bool:
    """Download `url`, restarting an interrupted transfer, which urllib3 does not retry."""
    with requests.Session() as session:
        session.headers["Accept-Encoding"] = "gzip"
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        for _ in range(_MAX_TRANSFER_ATTEMPTS):
            with session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                with suppress(HTTPError):
                    _write_response(response, target, label)
                    return "gzip" in response.headers.get("Content-Encoding", "").lower()
    raise BusyServerError(f"the transfer was interrupted {_MAX_TRANSFER_ATTEMPTS} times")


def _write_response(response: requests.Response, target: Path, label: str) -> None:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    length = response.headers.get("Content-Length", "")
    with Progress(*columns, console=Console(stderr=True)) as progress, target.open("wb") as file:
        task = progress.add_task(label, total=int(length) if length.isdecimal() else None)
        for chunk in response.raw.stream(1 << 16, decode_content=False):
            file.write(chunk)
            progress.update(task, completed=file.tell())
