"""A class's files as each LMS names them in "download all submissions"."""

from redraft_evaluation.benchmarks.documents_samples import docx_of, zip_of


def canvas(number, name, draft, essay):
    late = "_LATE" if (number + draft) % 5 == 0 else ""
    start = f"{''.join(reversed(name.lower().split()))}{late}_{4100 + number}"
    if (number + draft) % 7 == 0:
        body = "".join(f"<p>{line}</p>" for line in essay.replace("<", "&lt;").split("\n"))
        return {f"{start}_text.html": f"<h1>Draft {draft}: {name}</h1><div>{body}</div>"}
    return {f"{start}_{9000 * draft + number}_my_essay_2-1.docx": docx_of(essay)}


def moodle(number, name, draft, essay):
    # The numbers overlap between assignments, for different students.
    folder = f"{name}_{500 + number * (-1) ** draft + 30 * draft}_assignsubmission_file"
    return {f"{folder}{'/' if draft == 1 else '_'}essay.docx": docx_of(essay)}


def blackboard(number, name, draft, essay):
    files = {}
    attempts = [("09-30", "An earlier attempt.")] * (number % 3 == 0) + [("10-02", essay)]
    for day, text in attempts:
        start = f"Essay_draft {draft}_s_{number}_attempt_2025-{day}-08-00-00"
        files[f"{start}.txt"] = (
            f"Name: {name} (s_{number})\r\nAssignment: Essay\r\n\r\nSubmission Field:\r\n"
            "There is no student submission text data for this assignment.\r\n\r\nComments:\r\n"
        )
        files[f"{start}_essay_final.docx"] = docx_of(text)
    return files


def brightspace(number, name, draft, essay):
    earlier = ["Sep 30, 2025 900 PM", "Oct 11, 2025 1205 AM", "Oct 11, 2025 930 AM"][: number % 4]
    attempts = [(when, "An earlier attempt.") for when in earlier] + [
        ("Oct 11, 2025 1130 AM", essay)
    ]
    return {"index.html": "<p>Submissions</p>"} | {
        f"{7000 + number}-{88 + draft} - {name} - {when}/essay.docx": docx_of(text)
        for when, text in attempts
    }


def plain(number, name, draft, essay):
    return (
        {f"round {draft}/{name.upper()}.txt": essay}
        if draft % 2
        else {f"{name}.docx": docx_of(essay)}
    )


def schoology(number, name, draft, essay):
    folder = f"{', '.join(name.split(maxsplit=1)[::-1])} - s{900 + number}"
    texts = ["An earlier attempt."] * (number % 4 * 3) + [essay]
    return {
        f"{folder}/Revision {count} - {'Late' if count % 2 else 'On time'}/{draft}.txt": text
        for count, text in enumerate(texts, 1)
    }


def teams(number, name, draft, essay):
    texts = ["An earlier attempt."] * (number % 2) + [essay]
    return {f"Working files/{name}/Essay {draft}/notes.txt": "Notes."} | {
        f"Submitted files/{name}/Essay {draft}/Version {count}/Document.txt": text
        for count, text in enumerate(texts, 1)
    }


def turnitin(number, name, draft, essay):
    paper = 20_000_000 * draft + number
    return {"manifest.txt": "Files: 70", f"{paper} - {name} - my essay {draft}.txt": essay}


def classroom(number, name, draft, essay):
    title = ("Buses - first try", "Argument for grading", "Portfolio")[draft - 1]
    return {f"{title}/{name} - {title if number % 5 else 'My own title'}.txt": essay}


def folders(number, name, draft, essay):
    file = ("Untitled document", "buses", f"mine {number}")[(number + draft) % 3]
    return {f"round {draft}/{name}/{file}.txt": essay}


def stamped(number, name, draft, essay):
    return {f"{name}_2025-10-0{draft}_{10 + number % 9}.30.15.txt": essay}


LAYOUTS = [
    *(canvas, moodle, blackboard, brightspace, schoology, teams, turnitin),
    *(classroom, folders, stamped, plain),
]


def class_zip(layout, draft, essays):
    """`essays` maps each student's name to their text."""
    files = {
        "__MACOSX/._essay.docx": "x",
        ".DS_Store": "x",
        "~$essay.docx": "x",
        ".~lock.a.odt#": "x",
    }
    for number, (name, essay) in enumerate(essays.items()):
        files |= layout(number, name, draft, essay)
    return zip_of(files)
