"""An assignment's address, from whichever of its pages the teacher has open."""

import re
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, parse_qs, urlsplit

from redraft_core.errors import InputError

Lms = Literal["Canvas", "Moodle"]

# On a sharded Canvas an id may name its shard too, as in `1042~77`.
_ID = r"[0-9]{1,19}(?:~[0-9]{1,19})?"
_CANVAS_ASSIGNMENT = re.compile(rf"(?:/api/v1)?/courses/({_ID})/assignments/({_ID})(?:/.*)?")
_SPEED_GRADER = re.compile(rf"/courses/({_ID})/gradebook/speed_grader/?")
# Each page, and the parameter that holds the activity's number there.
_MOODLE_PAGES = {
    "/mod/assign/view.php": "id",
    "/mod/assign/overrides.php": "cmid",
    "/course/modedit.php": "update",
}
_DEFAULT_PORTS = {"https": 443, "http": 80}
_EXAMPLES = (
    "Open the assignment in your browser and copy its address, such as "
    "https://school.instructure.com/courses/12/assignments/345 or "
    "https://moodle.school.edu/mod/assign/view.php?id=345."
)


class Address(NamedTuple):
    lms: Lms
    # With a Moodle's sub-folder, and no slash at its end.
    site: str
    # Empty for Moodle, whose addresses do not name the course.
    course: str
    assignment: str

    def __str__(self) -> str:
        if self.lms == "Moodle":
            return f"{self.site}/mod/assign/view.php?id={self.assignment}"
        return f"{self.site}/courses/{self.course}/assignments/{self.assignment}"


def read_addresses(given: Sequence[str]) -> list[Address]:
    """No error repeats what was given, which may be a token pasted in the wrong place."""
    names = [f"Address {n}" for n in range(1, len(given) + 1)] if given[1:] else ["The address"]
    addresses = [_address(text, name) for text, name in zip(given, names, strict=True)]
    if len({(each.lms, each.site) for each in addresses}) > 1:
        raise InputError(
            "bad_address", "The addresses are on different sites, and a token is for one alone."
        )
    if len(set(addresses)) < len(addresses):
        raise InputError(
            "bad_address", "One assignment is given twice. Give it once to compare its attempts."
        )
    return addresses


def origin(url: str) -> str:
    """The scheme, host and port, spelt one way. Empty where they are in any doubt."""
    with suppress(ValueError):
        parts = urlsplit(url)
        # Parsers disagree about where the host of `a\@b` begins.
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and not set(parts.netloc) & set("@\\"):
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
            port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{host.encode('idna').decode()}{port}"
    return ""


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _address(text: str, name: str) -> Address:
    text = text.strip().strip("<>\"'")
    # Browsers hide the scheme, and some leave it out of a copy.
    url = text if re.match(r"[A-Za-z]+://", text) else f"https://{text}"
    site = origin(url)
    if not (address := site and _on_site(site, urlsplit(url))):
        raise InputError(
            "bad_address", f"{name} is not that of a Canvas or Moodle assignment. {_EXAMPLES}"
        )
    if site.startswith("http:") and not is_loopback(site):
        raise InputError(
            "bad_address",
            f"{name} starts with http://, over which others could read your token. Use https://.",
        )
    return address


def _on_site(site: str, url: SplitResult) -> Address | None:
    def number(parameter: str) -> str:
        value = parse_qs(url.query).get(parameter, [""])[-1]
        return value if re.fullmatch(_ID, value) else ""

    if found := _CANVAS_ASSIGNMENT.fullmatch(url.path):
        return Address("Canvas", site, found[1], found[2])
    if (found := _SPEED_GRADER.fullmatch(url.path)) and number("assignment_id"):
        return Address("Canvas", site, found[1], number("assignment_id"))
    for page, parameter in _MOODLE_PAGES.items():
        if url.path.endswith(page) and number(parameter).isdecimal():
            folder = url.path.removesuffix(page).rstrip("/")
            return Address("Moodle", site + folder, "", number(parameter))
    return None
