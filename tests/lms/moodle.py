"""A stand-in for a Moodle in a sub-folder, after the sources that docs/lms.md lists."""

import re
from html import escape
from urllib.parse import quote

from tests.lms.school import STAFF, TEACHER, Said, Upload, as_html
from tests.lms.stand_in import TOKEN, Lms, Reply, redirect

COURSE, FORUM = 12, 999
# An activity's number is not its assignment's.
CMID = 300
COMMENTS_A_PAGE = 15
_PLACE = {"contextlevel", "instanceid", "component", "itemid"}
# Each function's required parameters, and its optional ones.
PARAMETERS = {
    "core_webservice_get_site_info": (set(), set()),
    "core_course_get_course_module": ({"cmid"}, set()),
    "core_group_get_course_user_groups": (set(), {"courseid", "userid", "groupingid"}),
    "mod_assign_get_assignments": (set(), {"courseids[0]", "includenotenrolledcourses"}),
    "mod_assign_list_participants": (
        {"assignid", "groupid", "filter"},
        {"skip", "limit", "onlyids", "includeenrolments", "tablesort"},
    ),
    "mod_assign_get_submission_status": ({"assignid"}, {"userid", "groupid"}),
    "core_comment_get_comments": (_PLACE, {"area", "page", "sortdirection"}),
    "core_comment_add_comments": (
        {f"comments[0][{name}]" for name in (*_PLACE, "content")},
        {"comments[0][area]"},
    ),
}


def refusal(code, message="Refused"):
    """Moodle answers every error with HTTP 200."""
    return Reply(200, {"exception": "moodle_exception", "errorcode": code, "message": message})


class Moodle(Lms):
    name, variable = "Moodle", "MOODLE_TOKEN"
    # Moodle does not throttle, but the proxy before it may.
    throttled = Reply(429, b"Too Many Requests", {"Retry-After": "30"})
    refused = refusal("nopermissions", "Sorry, but you do not currently have permissions")

    def __init__(self):
        super().__init__()
        self.site = f"{self.url}/learn"
        self.functions = set(PARAMETERS)
        self.has_web_services = self.has_comments = self.allows_downloads = True
        self.keeps_files_elsewhere = False
        # With separate groups, the only one that the teacher may see.
        self.own_group = None

    def address(self, task=1):
        return f"{self.site}/mod/assign/view.php?id={CMID + task}"

    def is_write(self, request):
        return "_get_" not in (name := request.get("wsfunction", "_get_")) and "_list_" not in name

    def is_download(self, request):
        return "pluginfile.php" in request.path

    def answer(self, request):
        if found := re.fullmatch(r"/learn/webservice/pluginfile.php/(\d+)/.+", request.path):
            if request.get("token") != TOKEN or not self.allows_downloads:
                return Reply(200, {"error": "Access control exception", "errorcode": "access"})
            upload = self.uploads[int(found[1])]
            if self.keeps_files_elsewhere:
                return redirect(self.store.link(upload), 307)
            return Reply(200, upload.content)
        if request.path != "/learn/webservice/rest/server.php":
            return Reply(404, b"<html>Not found</html>")
        if not self.has_web_services:
            return Reply(403)
        given = dict(request.fields)
        if given.pop("moodlewsrestformat", "xml") != "json":
            return Reply(200, b"<RESPONSE/>")
        if given.pop("wstoken", None) != TOKEN:
            return refusal("invalidtoken", "Invalid token - token not found")
        if (function := given.pop("wsfunction")) not in self.functions:
            return refusal("accessexception", "Access control exception")
        required, optional = PARAMETERS[function]
        if not required <= set(given) <= required | optional:
            return refusal("invalidparameter", "Invalid parameter value detected")
        found = getattr(self, f"_{function.split('_', 2)[2]}")(given)
        return found if isinstance(found, Reply) else Reply(200, found)

    def _get_site_info(self, _):
        return {
            "userid": TEACHER,
            "functions": [{"name": name, "version": "2025041400"} for name in self.functions],
            "downloadfiles": int(self.allows_downloads),
            "advancedfeatures": [{"name": "usecomments", "value": int(self.has_comments)}],
        }

    def _get_course_module(self, given):
        cmid = int(given["cmid"])
        if cmid != FORUM and cmid - CMID not in self.tasks:
            return refusal("invalidrecord", "Can't find data record in database.")
        kind = "forum" if cmid == FORUM else "assign"
        return {"cm": {"id": cmid, "course": COURSE, "modname": kind, "instance": cmid - CMID}}

    def _get_assignments(self, _):
        usual = {"teamsubmission": 0, "blindmarking": 0, "revealidentities": 0}
        assignments = [
            {"id": task.id, "name": escape(task.name), **usual, **task.settings}
            for task in self.tasks.values()
        ]
        return {"courses": [{"fullname": "English 101", "assignments": assignments}]}

    def _group(self, name):
        names = sorted({each for pupil in self.pupils.values() for each in pupil.sections})
        return {"id": names.index(name) + 1, "name": escape(name), "description": ""}

    def _get_course_user_groups(self, _):
        return {"groups": [self._group(self.own_group)] if self.own_group else [], "warnings": []}

    def _list_participants(self, given):
        group, skip, limit = (int(given.get(name, 0)) for name in ("groupid", "skip", "limit"))
        if self.own_group and group != self._group(self.own_group)["id"]:
            return []
        listed = [
            {
                "id": pupil.id,
                "fullname": pupil.name,
                "firstname": pupil.name.split()[0],
                "lastname": pupil.name.split()[-1],
                "suspended": pupil.state == "dropped",
                **({} if self.own_group else {"groups": [*map(self._group, pupil.sections)]}),
            }
            for pupil in self.pupils.values()
            if pupil.state != "test" and self.own_group in (None, *pupil.sections)
        ]
        return listed[skip : skip + limit if limit else None]

    def _get_submission_status(self, given):
        task, user = self.tasks[int(given["assignid"])], int(given["userid"])
        attempts = [self._attempt(task, user, at) for at in range(len(task.work.get(user, [])))]
        status = {"lastattempt": {"graded": False}, "warnings": []}
        if attempts:
            last = attempts.pop()
            whose = "teamsubmission" if task.settings.get("teamsubmission") else "submission"
            status["lastattempt"][whose] = last["submission"]
            if grade := last.get("grade"):
                shown, plugins = grade.pop("gradefordisplay"), last["feedbackplugins"]
                status["feedback"] = {"grade": grade, "gradefordisplay": shown, "plugins": plugins}
        return status | ({"previousattempts": attempts[::-1]} if attempts else {})

    def _attempt(self, task, user, index):
        attempt = task.work[user][index]
        found = {
            "attemptnumber": index,
            "submission": {
                "id": attempt.id,
                "attemptnumber": index,
                "timemodified": task.handed_in(user, index),
                "status": attempt.kind or "submitted",
                "plugins": [
                    self._plugin("onlinetext", attempt.typed, submissions_onlinetext=[]),
                    self._plugin("file", submission_files=attempt.files),
                    {"type": "comments", "name": "Submission comments"},
                ],
            },
        }
        if attempt.feedback or attempt.feedback_files or attempt.rubric:
            rows = "".join(
                f'<tr class="criterion first"><td class="description">{escape(name)}</td>'
                '<td class="levels"><table><tr><td class="level checked">Fair</td></tr></table>'
                f'</td><td class="remark">{escape(remark)}</td></tr>'
                for name, remark in attempt.rubric.items()
            )
            shown = f'<div class="gradingform_rubric"><table class="criteria">{rows}</table></div>'
            found["grade"] = {"attemptnumber": index, "grader": TEACHER, "gradefordisplay": shown}
            found["feedbackplugins"] = [
                self._plugin("comments", attempt.feedback, feedback=[]),
                self._plugin("file", feedback_files=attempt.feedback_files),
                self._plugin("editpdf", download=[], pages=[Upload("image_page0.png", b"PNG")]),
            ]
        return found

    def _plugin(self, kind, text=None, **areas):
        plugin = {"type": kind, "fileareas": []}
        for area, uploads in areas.items():
            plugin["fileareas"].append({"area": area, "files": [*map(self._file, uploads)]})
        return plugin | ({} if text is None else {"editorfields": [{"text": as_html(text)}]})

    def _file(self, upload):
        self.uploads[upload.id] = upload
        return {
            "filename": upload.name,
            "filesize": upload.size or len(upload.content),
            "timemodified": upload.id,
            "fileurl": f"{self.site}/webservice/pluginfile.php/{upload.id}/{quote(upload.name)}",
        }

    def _commented(self, given):
        """The attempt that holds the comments, if all that names the place agrees."""
        named = (given["contextlevel"], given["component"], given.get("area"))
        task = self.tasks.get(int(given["instanceid"]) - CMID)
        if task and named == ("module", "assignsubmission_comments", "submission_comments"):
            for user, attempts in task.work.items():
                for index, attempt in enumerate(attempts):
                    if attempt.id == int(given["itemid"]):
                        return attempt, task.handed_in(user, index)
        return None, 0

    def _get_comments(self, given):
        attempt, handed_in = self._commented(given)
        if not (attempt and self.has_comments):
            return refusal("invalidcommentitemid")
        start = int(given.get("page", 0)) * COMMENTS_A_PAGE
        page = attempt.comments[::-1][start : start + COMMENTS_A_PAGE]
        comments = [self._comment(said, handed_in) for said in page]
        return {"comments": comments, "count": len(attempt.comments), "canpost": True}

    def _add_comments(self, given):
        given = {name[len("comments[0][") : -1]: value for name, value in given.items()}
        attempt, handed_in = self._commented(given)
        if not (attempt and self.has_comments):
            return refusal("commentsnotenabled")
        attempt.comments.append(Said(given["content"]))
        return [self._comment(attempt.comments[-1], handed_in)]

    def _comment(self, said, handed_in):
        lines = said.text.replace("\n", "<br />\n")
        return {
            "id": said.id,
            "content": f'<div class="no-overflow"><div class="text_to_html">{lines}</div></div>',
            "userid": said.author,
            "fullname": STAFF.get(said.author, "A student"),
            "timecreated": handed_in + said.after,
        }
