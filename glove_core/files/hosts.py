"""What the hosts ask of their clients."""

import os
import string
from urllib.parse import quote, urlsplit

from ..errors import GloveError

_WIKIMEDIA, _COMMON_CRAWL = "dumps.wikimedia.org", "data.commoncrawl.org"
_CONNECTIONS = {_WIKIMEDIA: 2, _COMMON_CRAWL: 10}
_USUAL_CONNECTIONS = 4


def user_agent() -> str:
    """Our User-Agent, in the form that Wikimedia requires: name/version (contact)."""
    from importlib.metadata import version

    contact = os.environ.get("GLOVE_CONTACT", "").strip() or "a reproduction of the GloVe paper"
    return f"glove-suite/{version('glove-suite')} ({quote(contact, safe=string.punctuation + ' ')})"


def forbids_when_busy(url: str) -> bool:
    return urlsplit(url).hostname == _COMMON_CRAWL


def explain_refusal(url: str) -> None:
    """Raise an error if the host refuses `url` for want of a contact, which the user can give at once."""
    if urlsplit(url).hostname == _WIKIMEDIA and not os.environ.get("GLOVE_CONTACT"):
        raise GloveError(
            f"{_WIKIMEDIA} refuses {url} (HTTP 403), and asks its clients for a contact",
            "Set GLOVE_CONTACT to your e-mail address or web page.",
        )


def most_connections(host: str) -> int:
    return _CONNECTIONS.get(host, _USUAL_CONNECTIONS)
