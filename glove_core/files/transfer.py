"""One try at one file over HTTP, and what kind of fault ended it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from ..progress import progress
from . import hosts

if TYPE_CHECKING:
    from requests import Response

STALL_SECONDS = 60.0

_CONNECT_SECONDS = _PROBE_SECONDS = 10.0
_CHUNK_BYTES = 1 << 14


class Unavailable(Exception):
    """Why one place did not give the file."""


class Interrupted(Unavailable):
    """A fault that may pass."""

    retry_after = 0.0  # the seconds that the host asked for


class Busy(Interrupted):
    """A passing fault of a host that is there."""


def check_address(url: str, address: str, size: int | None) -> None:
    """Raise unless the file seems to be at `address`, which is its own `url` or its place in a mirror."""
    with _get(url, address, {}, _PROBE_SECONDS) as response:
        _check(url, response, size)
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if is_page and size is None and not address.endswith((".html", ".htm")):
            raise Unavailable("it is an HTML page, not the file")


def transfer(url: str, address: str, partial: Path, size: int | None) -> None:
    """Complete `partial`, which may hold bytes from an earlier call."""
    # Names the version of the file that the bytes so far belong to.
    version, have = partial.with_name(partial.name + "-version"), length(partial)
    headers = {"Range": f"bytes={have}-"} if have else {}
    if have and length(version):
        headers["If-Range"] = version.read_text("latin-1")
    with _get(url, address, headers, STALL_SECONDS) as response:
        content_range = response.headers.get("Content-Range", "")
        if response.status_code == 416 and content_range == f"bytes */{have}":
            version.unlink(missing_ok=True)
            return
        misplaced = response.status_code == 206 and not content_range.startswith(f"bytes {have}-")
        if misplaced or response.status_code == 416:
            partial.unlink(missing_ok=True)
            raise Busy("the server cannot resume")
        total = _check(url, response, size)
        if response.status_code != 206:
            have = 0
        with (
            partial.open("ab" if have else "wb") as file,
            progress(f"downloading {address.rpartition('/')[2]}", total) as advance,
        ):
            tag = response.headers.get("ETag", "W/")
            label = response.headers.get("Last-Modified", "") if tag.startswith("W/") else tag
            version.write_text(label, "latin-1")
            advance(have)
            # Some servers label a .gz file as gzip-encoded. Its bytes are wanted as they are.
            for chunk in response.raw.stream(_CHUNK_BYTES, decode_content=False):
                have += file.write(chunk)
                advance(len(chunk))
                if total is not None and have > total:
                    partial.unlink()
                    raise Unavailable(f"it has more than the expected {total:,} bytes")
    if total is not None and have < total:
        raise Busy(f"the transfer ended after {have:,} of {total:,} bytes")
    version.unlink(missing_ok=True)


def _check(url: str, response: "Response", size: int | None) -> int | None:
    """Refuse a response that is not the file. Returns the length of the whole file, if it is known."""
    if response.status_code not in (200, 206):
        raise _refusal(url, response)
    header = "Content-Range" if response.status_code == 206 else "Content-Length"
    stated = re.search(r"[0-9]{1,18}$", response.headers.get(header, ""))
    total = int(stated[0]) if stated else size
    if size is not None and total != size:
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise Unavailable("it is an HTML page, not the file")
        raise Unavailable(f"it has {total:,} bytes, not {size:,}")
    return total


def _refusal(url: str, response: "Response") -> Unavailable:
    import urllib3

    status, cause = response.status_code, f"HTTP {response.status_code} {response.reason}"
    limited = status == 403 and ("Retry-After" in response.headers or hosts.forbids_when_busy(url))
    if not (limited or status in (408, 429) or status >= 500):
        if status == 403:
            hosts.explain_refusal(url)
        return Unavailable(cause)
    fault = Busy(cause)
    with suppress(urllib3.exceptions.InvalidHeader):
        fault.retry_after = urllib3.Retry().get_retry_after(response.raw) or 0
    return fault


@contextmanager
def _get(url: str, address: str, headers: dict[str, str], timeout: float) -> Iterator["Response"]:
    import requests
    import urllib3

    def check_redirect(response: "Response", **_: object) -> None:
        if response.is_redirect and address != url:
            target = urljoin(response.url, response.headers["Location"])
            if urlsplit(target).hostname != urlsplit(address).hostname:
                raise Unavailable(f"the mirror redirects to another host, {target}")

    headers = {"Accept-Encoding": "identity", "User-Agent": hosts.user_agent(), **headers}
    try:
        with requests.get(
            address,
            headers=headers,
            stream=True,
            timeout=(_CONNECT_SECONDS, timeout),
            hooks={"response": check_redirect},
        ) as response:
            yield response
    except requests.exceptions.SSLError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Unavailable("the secure connection failed; check the certificates") from error
        raise Busy("the secure connection broke") from error
    except requests.ConnectionError as error:
        if isinstance(error.args[0], urllib3.exceptions.ProtocolError):
            raise Busy("the connection broke") from error
        raise Interrupted("cannot connect") from error
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise Busy(f"stalled, with no data for {timeout:g} seconds") from error
    except urllib3.exceptions.HTTPError as error:
        raise Busy("the connection broke") from error
    except requests.RequestException as error:
        raise Unavailable(str(error)) from error


def length(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
