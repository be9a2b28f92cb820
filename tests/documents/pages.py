"""Rendering a report, and reading its pages."""

import lxml.html

from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import load_rules


def texts(page, path):
    return [
        " ".join(node.text_content().split()) for node in lxml.html.fromstring(page).xpath(path)
    ]


def report(*outcomes):
    return {name: "".join(pieces) for name, pieces in report_files(outcomes, load_rules())}
