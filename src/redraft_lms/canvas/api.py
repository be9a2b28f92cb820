"""Calling Canvas with canvasapi, over our own connection. The library never sees the token."""

import logging
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import requests
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs

from redraft_core.errors import InputError, RedraftError, SetupError
from redraft_lms.connection import Connection, Fault, Fields

_API = "/api/v1/"
_NEW_TOKEN = "Make one in Canvas under Account > Settings > New Access Token."


class Api:
    """Gives plain JSON. canvasapi's own objects try every field, essays too, as a date."""

    def __init__(self, connection: Connection) -> None:
        # It logs each reply whole.
        logging.getLogger("canvasapi.requester").disabled = True
        self._requester = Requester(connection.site, "")
        self._requester._session = _Session(connection)

    def call(self, method: str, path: str, **parameters: Any) -> Any:
        return self._requester.request(method, path, _kwargs=combine_kwargs(**parameters)).json()

    def listed(self, path: str, per_page: int = 100, **parameters: Any) -> Iterable[Any]:
        return PaginatedList(
            lambda _, fields: fields,
            self._requester,
            "GET",
            path,
            per_page=per_page,
            _kwargs=combine_kwargs(**parameters),
        )


class _Session:
    """The two methods of a `requests.Session` that our calls make canvasapi use."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._pages: set[str] = set()

    def get(self, url: str, headers: object, params: Fields) -> requests.Response:
        if params:
            # A list's later pages have their parameters in the address.
            self._pages.clear()
        reply = self._checked(self._connection.call("GET", url, params))
        if link := reply.links.get("next"):
            reply.headers["Link"] = f'<{self._next_page(link["url"])}>; rel="next"'
        return reply

    def put(self, url: str, headers: object, data: Fields) -> requests.Response:
        return self._checked(self._connection.call("PUT", url, data, writes=True))

    def _next_page(self, url: str) -> str:
        """On the teacher's site, whichever host or scheme a proxy made the link name."""
        site, parts = self._connection.site, urlsplit(url)
        page = f"{site}{parts.path}?{parts.query}"
        if not parts.path.startswith(_API) or page in self._pages:
            raise SetupError("lms_reply", f"{site} does not page its lists as Canvas does.")
        self._pages.add(page)
        return page

    def _checked(self, reply: requests.Response) -> requests.Response:
        try:
            content = reply.json()
        except ValueError:
            content = None
        if not reply.ok:
            raise self._refusal(reply, content)
        if not isinstance(content, dict | list):
            raise Fault("lms_reply", f"{self._connection.site} does not answer as Canvas does.")
        return reply

    def _refusal(self, reply: requests.Response, content: Any) -> RedraftError:
        site, status = self._connection.site, reply.status_code
        if status == 401 and "WWW-Authenticate" in reply.headers:
            return SetupError("bad_token", f"{site} does not accept this token. {_NEW_TOKEN}")
        path = urlsplit(reply.url).path.removeprefix(_API)
        if status in (401, 403):
            return InputError(
                "lms_refused",
                f"Canvas does not allow you {path}. The token must be that of a teacher of this "
                "course, and the course must be open.",
            )
        if status == 404:
            return InputError("lms_refused", f"{site} has no {path}. Check the address.")
        said = self._connection.quoted(content.get("errors", "")) if type(content) is dict else ""
        return InputError("lms_refused", f"Canvas refused {path} (HTTP {status}). {said}".strip())
