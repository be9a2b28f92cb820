"""Every request to an LMS. This alone holds the token, and gives it to that one site."""

import re
from collections.abc import Callable, Mapping, Sequence
from time import sleep
from typing import Any, Self, TypeVar
from urllib.parse import unquote, urljoin, urlsplit

import msgspec
import requests
import tenacity

from redraft_core.errors import InputError, RedraftError, SetupError
from redraft_documents.limits import MB
from redraft_lms.addresses import Address, is_loopback, origin

Tell = Callable[[str], None]
Fields = Sequence[tuple[str, Any]]
T = TypeVar("T")

MAX_REPLY_BYTES = 100 * MB
# To connect, and for each part of a reply.
TIMEOUT_SECONDS = (10, 120)
THROTTLE_PATIENCE_SECONDS = 900
TRIES = 5
_MOST_REDIRECTS = 10
_FAULTS = {408, 500, 502, 503, 504}
_BACKOFF = tenacity.wait_exponential(max=60)
_WORTH_TELLING_SECONDS = 4


class Throttled(SetupError):
    """The LMS turned the request away unread, so even a write is safe to repeat."""


class Fault(SetupError):
    """There was no usable answer, so nobody knows whether the request took effect."""


class Unreachable(Fault):
    """Not even an error came back."""


class Garbled(Fault):
    """The answer is JSON, but not of the form that the LMS's source gives."""


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Else requests would read a redirect's body, however long."""


class Connection:
    def __init__(self, address: Address, token: str, tell: Tell) -> None:
        self._token = token.strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise SetupError(
                "bad_token", "The token is empty, or has spaces or odd letters. Copy it again."
            )
        self.lms, self.site, self.tell = address.lms, address.site, tell
        self._retry_after = 0
        self._session = _Session()
        self._session.headers["User-Agent"] = "Redraft"
        # Keeps a password in ~/.netrc from taking the token's place.
        self._session.auth = lambda request: request
        # Plain http must not go by way of a proxy.
        self._session.trust_env = not is_loopback(self.site)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def call(
        self, method: str, url: str, fields: Fields, *, writes: bool = False
    ) -> requests.Response:
        """An API's answer. A write is repeated only where it certainly did nothing."""
        for _ in range(_MOST_REDIRECTS):
            if not self._is_on_site(url):
                break
            reply = self._patiently(method, url, fields, "wstoken", MAX_REPLY_BYTES, writes)
            if not reply.is_redirect:
                return reply
            url = _target(reply)
            if method != "GET":
                break
            fields = ()
        raise SetupError(
            "lms_redirect",
            f"{self.site} redirects its API to {origin(url) or 'elsewhere'}, and your token does "
            "not follow. Copy the address that your browser shows once you have signed in.",
        )

    def download(self, url: str, limit: int) -> requests.Response:
        """A file, which an LMS may keep on another host. Off the site the token stays behind."""
        signs = True
        for _ in range(_MOST_REDIRECTS):
            signs = signs and self._is_on_site(url)
            if not signs:
                self._check_elsewhere(url)
            # Moodle takes its token from a form too, which keeps it out of every access log.
            method = "POST" if signs and self.lms == "Moodle" else "GET"
            reply = self._patiently(method, url, (), "token" if signs else None, limit, False)
            if not reply.is_redirect:
                return reply
            url = _target(reply)
        raise InputError("download_failed", "It redirects in a circle.")

    def decoded(self, content: Any, kind: type[T]) -> T:
        try:
            return msgspec.convert(content, kind, strict=False)
        except msgspec.ValidationError as error:
            raise Garbled(
                "lms_reply", f"{self.site} does not answer as {self.lms} does: {error}."
            ) from None

    def quoted(self, said: object) -> str:
        """What the LMS said, fit for an error message."""
        return " ".join(str(said).replace(self._token, "[token]").split())[:300]

    def _is_on_site(self, url: str) -> bool:
        if origin(url) != origin(self.site):
            return False
        path = unquote(urlsplit(url).path)
        folder = unquote(urlsplit(self.site).path)
        return path.startswith(f"{folder}/") and ".." not in path.split("/")

    def _check_elsewhere(self, url: str) -> None:
        host = origin(url)
        is_private = host.startswith("https:") or (is_loopback(host) and is_loopback(self.site))
        if not is_private or self._token in unquote(url):
            raise InputError(
                "download_failed", "It is at an address that is not encrypted, or not safe to ask."
            )

    def _patiently(
        self, method: str, url: str, fields: Fields, sign_as: str | None, limit: int, writes: bool
    ) -> requests.Response:
        headers = {}
        if sign_as and self.lms == "Canvas":
            headers["Authorization"] = f"Bearer {self._token}"
        elif sign_as:
            fields = [*fields, (sign_as, self._token)]
        faults = 0

        def should_stop(state: Any) -> bool:
            nonlocal faults
            faults += isinstance(state.outcome.exception(), Fault)
            waited = state.idle_for + state.upcoming_sleep
            return faults == TRIES or waited > THROTTLE_PATIENCE_SECONDS

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Throttled if writes else (Throttled, Fault)),
            wait=lambda state: max(self._retry_after, _BACKOFF(state)),
            stop=should_stop,
            before_sleep=self._tell_of_wait,
            sleep=sleep,
            reraise=True,
        )
        return retrying(self._once, method, url, fields, headers, limit)

    def _tell_of_wait(self, state: Any) -> None:
        if state.upcoming_sleep >= _WORTH_TELLING_SECONDS:
            self.tell(f"{state.outcome.exception()} Waiting {state.upcoming_sleep:.0f} seconds.")

    def _once(
        self, method: str, url: str, fields: Fields, headers: Mapping[str, str], limit: int
    ) -> requests.Response:
        host, self._retry_after = origin(url), 0
        params, data = (fields, None) if method == "GET" else (None, fields)
        try:
            with self._session.request(
                method, url, params, data, headers, timeout=TIMEOUT_SECONDS, stream=True
            ) as reply:
                _read(reply, limit if reply.status_code == 200 else MB)
        except requests.RequestException as error:
            # Its own words hold the whole address, which may be a signed link.
            raise _unanswered(host, error) from None
        asked = reply.headers.get("Retry-After", "")
        self._retry_after = int(asked) if re.fullmatch(r"[0-9]{1,9}", asked) else 0
        # Canvas throttled with 403 before it took up 429.
        if reply.status_code == 429 or (
            reply.status_code == 403 and b"Rate Limit Exceeded" in reply.content
        ):
            raise Throttled("lms_throttled", f"{host} is limiting how fast it may be asked.")
        if reply.status_code in _FAULTS:
            raise Fault("lms_fault", f"{host} failed with HTTP {reply.status_code}.")
        return reply


def _read(reply: requests.Response, limit: int) -> None:
    """Gives the reply its content, stopping as soon as that is past the limit, unpacked."""
    content = bytearray()
    for piece in reply.iter_content(1 << 16):
        content += piece
        if len(content) > limit:
            break
    reply._content = bytes(content)


def _target(reply: requests.Response) -> str:
    try:
        return urljoin(reply.url, reply.headers["Location"])
    except ValueError:
        return ""


def _unanswered(host: str, error: requests.RequestException) -> RedraftError:
    if isinstance(error, requests.exceptions.SSLError):
        return Unreachable(
            "lms_unreachable",
            f"No secure connection to {host} could be made. If your school has its own "
            "certificate authority, name its file in REQUESTS_CA_BUNDLE.",
        )
    cause = "did not answer in time" if isinstance(error, requests.Timeout) else "cannot be reached"
    return Unreachable("lms_unreachable", f"{host} {cause}.")
