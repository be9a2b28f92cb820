"""An assignment from its address, on whichever LMS that is."""

from redraft_core.errors import InputError
from redraft_lms.addresses import Address
from redraft_lms.canvas.assignment import CanvasAssignment
from redraft_lms.connection import Connection
from redraft_lms.moodle.assignment import MoodleAssignment
from redraft_lms.work import Assignment


def open_assignment(address: Address, connection: Connection) -> Assignment:
    kind = CanvasAssignment if address.lms == "Canvas" else MoodleAssignment
    assignment: Assignment = kind(address, connection)
    if not assignment.students:
        raise InputError(
            "no_students", f"{address.lms} shows you no current student in {assignment.course}."
        )
    return assignment
