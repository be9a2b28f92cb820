"""Calling Moodle's web service functions over REST."""

from collections.abc import Iterator
from typing import Any, TypeVar

from redraft_core.errors import InputError, RedraftError, SetupError
from redraft_lms.connection import Connection, Fault
from redraft_lms.moodle import replies

T = TypeVar("T")

ADD_COMMENTS = "core_comment_add_comments"
_ASK = "Ask your Moodle's administrator to"
# Moodle raises these before it has looked at what was asked.
_SITE_WIDE = {"accessexception", "sitemaintenance", "sitepolicynotagreed", "servicenotavailable"}
# These may come after a comment was stored.
_FAULTS = ("dml", "invalidresponse", "codingerror", "generalexception")


class Service:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.site = self._call("core_webservice_get_site_info", replies.Site, {})

    def offers(self, function: str) -> bool:
        return any(each.name == function for each in self.site.functions)

    def require(self, function: str) -> None:
        if not self.offers(function):
            raise SetupError(
                "lms_not_enabled",
                f"Your token's service lacks {function}. {_ASK} add that function, or use a token "
                "of the Moodle mobile web service, which has all that Redraft needs.",
            )

    def call(self, function: str, kind: type[T], **arguments: Any) -> T:
        self.require(function)
        return self._call(function, kind, arguments)

    def _call(self, function: str, kind: type[T], arguments: dict[str, Any]) -> T:
        site = self._connection.site
        fields = [("wsfunction", function), ("moodlewsrestformat", "json")]
        fields += [field for name, value in arguments.items() for field in _flat(name, value)]
        url = f"{site}/webservice/rest/server.php"
        reply = self._connection.call("POST", url, fields, writes=function == ADD_COMMENTS)
        if reply.status_code in (200, 403) and not reply.content:
            raise SetupError(
                "lms_not_enabled",
                f"{site} has its web services off. {_ASK} enable them and the REST protocol.",
            )
        try:
            content = reply.json()
        except ValueError:
            raise Fault(
                "lms_reply", f"{site} does not answer as Moodle does (HTTP {reply.status_code})."
            ) from None
        if isinstance(content, dict) and "exception" in content:
            raise self._refusal(function, content)
        return self._connection.decoded(content, kind)

    def _refusal(self, function: str, content: dict[str, Any]) -> RedraftError:
        code = str(content.get("errorcode", "generalexception"))
        if code == "invalidtoken":
            return SetupError(
                "bad_token",
                f"{self._connection.site} does not accept this token. Find yours under "
                "Preferences > Security keys, or ask your Moodle's administrator for one.",
            )
        said = self._connection.quoted(f"{content.get('message', '')} ({code})")
        kind: type[RedraftError] = (
            SetupError if code in _SITE_WIDE else Fault if code.startswith(_FAULTS) else InputError
        )
        return kind("lms_refused", f"Moodle refused {function}: {said}.")


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """As PHP reads a form: `comments[0][itemid]`."""
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flat(f"{name}[{key}]", each)
    else:
        yield name, value
