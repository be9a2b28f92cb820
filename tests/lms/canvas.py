"""A stand-in for Canvas, after the sources that docs/lms.md lists.

It knows only the calls that Redraft should make, and is stricter than Canvas about parameters:
Canvas ignores one that is misspelt.
"""

import re
from datetime import UTC, datetime
from urllib.parse import urlencode

from tests.lms.school import ASSISTANT, STAFF, TEACHER, Said, as_html
from tests.lms.stand_in import TOKEN, Lms, Reply, redirect

COURSE = 12
MOST_A_PAGE = 40
INCLUDES = {"submission_history", "submission_comments", "full_rubric_assessment"}
CRITERIA = {"Thesis": "_101", "Evidence": "_102"}
_ASSIGNMENT = rf"courses/{COURSE}/assignments/(\d+)"


def _error(status, message, **headers):
    return Reply(status, {"errors": [{"message": message}]}, headers)


def _time(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Canvas(Lms):
    name, variable = "Canvas", "CANVAS_TOKEN"
    throttled = Reply(
        403, b"403 Forbidden (Rate Limit Exceeded)\n", {"X-Rate-Limit-Remaining": "0"}
    )
    refused = Reply(401, {"status": "unauthorized", "errors": [{"message": "user not authorized"}]})

    def __init__(self):
        super().__init__()
        self.link_host = self.url
        self.has_comment_attempts = True

    def address(self, task=1):
        return f"{self.url}/courses/{COURSE}/assignments/{task}"

    def is_write(self, request):
        return request.method != "GET"

    def is_download(self, request):
        return request.path.startswith("/files/")

    def answer(self, request):
        is_signed = request.headers.get("Authorization") == f"Bearer {TOKEN}"
        if found := re.fullmatch(r"/files/(\d+)/download", request.path):
            # Newer releases put no verifier in a file's address.
            upload = self.uploads[int(found[1])]
            return redirect(self.store.link(upload) if is_signed else f"{self.url}/login")
        if request.path == "/login":
            return Reply(200, b"<html><p>Log in to Canvas</p></html>")
        if not is_signed:
            return _error(401, "Invalid access token.", **{"WWW-Authenticate": "Bearer"})
        routes = [
            ("GET users/self", self._self, ()),
            (f"GET courses/{COURSE}", self._course, ()),
            (f"GET courses/{COURSE}/sections", self._sections, ()),
            (f"GET courses/{COURSE}/enrollments", self._enrollments, ("type[]", "state[]")),
            (f"GET {_ASSIGNMENT}", self._assignment, ()),
            (f"GET {_ASSIGNMENT}/submissions", self._submissions, ("include[]",)),
            (rf"GET {_ASSIGNMENT}/submissions/(\d+)", self._submission, ("include[]",)),
            (
                rf"PUT {_ASSIGNMENT}/submissions/(\d+)",
                self._comment,
                ("comment[text_comment]", "comment[attempt]", "comment[group_comment]"),
            ),
        ]
        for pattern, route, allowed in routes:
            called = f"{request.method} {request.path.removeprefix('/api/v1/')}"
            if found := re.fullmatch(pattern, called):
                assert set(dict(request.fields)) <= {*allowed, "page", "per_page"}, request
                assert set(request.all("include[]")) <= INCLUDES, request
                task, *user = [*map(int, found.groups())] or [1]
                if task in self.tasks:
                    return route(request, self.tasks[task], *user)
        return _error(404, "The specified resource does not exist.")

    def _paged(self, request, items, render=lambda item: item):
        size = min(int(request.get("per_page", 10)), MOST_A_PAGE)
        start = int(request.get("page", "bookmark:0").removeprefix("bookmark:"))

        def link(relation, at):
            fields = [each for each in request.fields if each[0] != "page"]
            query = urlencode([*fields, ("page", f"bookmark:{at}")])
            return f'<{self.link_host}{request.path}?{query}>; rel="{relation}"'

        links = [link("current", start), link("first", 0)]
        links += [link("next", start + size)] if start + size < len(items) else []
        return Reply(200, [*map(render, items[start : start + size])], {"link": ",".join(links)})

    def _self(self, *_):
        return Reply(200, {"id": TEACHER, "name": STAFF[TEACHER]})

    def _course(self, *_):
        return Reply(200, {"id": COURSE, "name": "English 101"})

    def _section_names(self):
        return sorted({name for pupil in self.pupils.values() for name in pupil.sections})

    def _sections(self, request, _):
        names = self._section_names()
        return self._paged(request, [{"id": n, "name": name} for n, name in enumerate(names)])

    def _enrollments(self, request, _):
        rows = [(TEACHER, STAFF[TEACHER], "TeacherEnrollment", "active", 0)]
        rows += [(ASSISTANT, STAFF[ASSISTANT], "TaEnrollment", "active", 0)]
        names = self._section_names()
        for pupil in self.pupils.values():
            kind = "StudentViewEnrollment" if pupil.state == "test" else "StudentEnrollment"
            state = "inactive" if pupil.state == "dropped" else "active"
            rows += [(pupil.id, pupil.name, kind, state, names.index(s)) for s in pupil.sections]
        # Unless a state is asked for, a teacher is shown the inactive too.
        kinds, states = request.all("type[]"), request.all("state[]")
        items = [
            {
                "type": kind,
                "enrollment_state": state,
                "course_section_id": section,
                "user": {"id": user, "name": name, "sortable_name": ", ".join(name.split()[::-1])},
            }
            for user, name, kind, state, section in rows
            if kind in (kinds or [kind]) and state in (states or [state])
        ]
        return self._paged(request, items)

    def _assignment(self, _, task):
        rubric = [{"id": key, "description": name} for name, key in CRITERIA.items()]
        fields = {"id": task.id, "course_id": COURSE, "name": task.name, "rubric": rubric}
        return Reply(200, {**fields, "group_category_id": None, **task.settings})

    def _submissions(self, request, task):
        includes = request.all("include[]")
        return self._paged(request, sorted(self.pupils), lambda u: self._json(task, u, includes))

    def _submission(self, request, task, user):
        return Reply(200, self._json(task, user, request.all("include[]")))

    def _comment(self, request, task, user):
        if user not in self.pupils:
            return self.refused
        assert request.get("comment[group_comment]", "false") == "false"
        text, attempt = request.get("comment[text_comment]"), int(request.get("comment[attempt]"))
        if attempt > len(task.work[user]) or len(text) > 65_535:
            return _error(400, "is too long, or is on an attempt that does not exist")
        task.work[user][attempt - 1].comments.append(Said(text.strip()))
        if not task.settings.get("post_manually"):
            task.hidden_grades.discard(user)
        return Reply(200, self._json(task, user, ["submission_comments"]))

    def _json(self, task, user, includes):
        attempts = task.work.get(user, [])
        history = [self._version(task, user, index) for index in range(len(attempts))]
        history = history or [{"attempt": None, "submitted_at": None, "submission_type": None}]
        is_hidden = user in task.hidden_grades
        found = {**history[-1], "user_id": user, "assignment_id": task.id, "posted_at": None}
        found |= {"grade": "B" if is_hidden else None, "score": 85.0 if is_hidden else None}
        if "submission_history" in includes:
            found["submission_history"] = history
        if "submission_comments" in includes:
            found["submission_comments"] = list(self._comments(task, user))
        # There is one assessment, which each grading overwrites.
        assessed = [(n, each) for n, each in enumerate(attempts, 1) if each.rubric]
        if "full_rubric_assessment" in includes and assessed:
            number, attempt = assessed[-1]
            found["full_rubric_assessment"] = {
                "artifact_attempt": number,
                "assessment_type": "grading",
                "assessor_name": STAFF[TEACHER],
                "data": [
                    {"criterion_id": key, "points": 3.0, "comments": attempt.rubric.get(name)}
                    for name, key in CRITERIA.items()
                ],
            }
        return found

    def _version(self, task, user, index):
        attempt = task.work[user][index]
        kind = attempt.kind or ("online_upload" if attempt.files else "online_text_entry")
        version = {
            "attempt": index + 1,
            "submitted_at": _time(task.handed_in(user, index)),
            "submission_type": kind,
            "body": as_html(attempt.typed) or None,
        }
        return version | ({"attachments": self._files(attempt.files)} if attempt.files else {})

    def _comments(self, task, user):
        for index, attempt in enumerate(task.work.get(user, [])):
            listed = [(said, []) for said in attempt.comments]
            if attempt.feedback or attempt.feedback_files:
                said = Said(attempt.feedback or "Please see attached files.", after=60)
                listed.insert(0, (said, attempt.feedback_files))
            for said, files in listed:
                yield {
                    "id": said.id,
                    "author_id": said.author,
                    "author_name": STAFF.get(said.author, "A student"),
                    "comment": said.text,
                    "created_at": _time(task.handed_in(user, index) + said.after),
                    "attempt": index + 1 if self.has_comment_attempts else None,
                    **({"attachments": self._files(files)} if files else {}),
                }

    def _files(self, uploads):
        self.uploads |= {upload.id: upload for upload in uploads}
        return [
            {
                "id": upload.id,
                "display_name": upload.name,
                "size": upload.size or len(upload.content),
                "url": f"{self.url}/files/{upload.id}/download?download_frd=1",
            }
            for upload in uploads
        ]
