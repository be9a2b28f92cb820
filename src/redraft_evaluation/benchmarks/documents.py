"""What reading, pairing and reporting cost, beside the analysis of the same pairs."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from redraft.pipeline import shared_pipeline
from redraft_core.records import Pair
from redraft_documents.files import Upload
from redraft_documents.pairing.downloads import open_download
from redraft_documents.pairing.roster import build_roster
from redraft_documents.readers import read_document
from redraft_documents.reports.class_report import report_files
from redraft_documents.reports.feedback import load_rules
from redraft_documents.reports.folder import write_report
from redraft_evaluation.benchmarks.documents_samples import docx_of, pdf_of, zip_of
from redraft_training.corpora.gold import many_topics

_RUNS = 3


def measure_documents(pairs: Sequence[Pair] | None = None) -> dict[str, float]:
    """Milliseconds of CPU a pair, each the best of three runs. Reading is of both drafts.

    Without `pairs` it uses seventy of the model-written ones.
    """
    pairs = pairs or [Pair(pair.id, pair.old, pair.new) for pair in many_topics()[:70]]
    drafts = [text for pair in pairs for text in (pair.old, pair.new)]
    word_files, pdf_files = list(map(docx_of, drafts)), list(map(pdf_of, drafts))
    zips = [_canvas_zip(word_files[side::2]) for side in (0, 1)]
    nameless = [_nameless_zip(word_files[side::2], side) for side in (0, 1)]
    pipeline = shared_pipeline()
    outcomes = pipeline(pairs)

    def cost(work: Callable[[], object]) -> float:
        return round(1000 * min(_seconds(work) for _ in range(_RUNS)) / len(pairs), 2)

    with TemporaryDirectory() as folder:
        figures = {
            "analysis_ms": cost(lambda: pipeline(pairs)),
            "read_docx_ms": cost(lambda: [read_document("a.docx", file) for file in word_files]),
            "read_pdf_ms": cost(lambda: [read_document("a.pdf", file) for file in pdf_files]),
            "pair_zips_ms": cost(lambda: _pair(zips)),
            "pair_by_text_ms": cost(lambda: _pair(nameless)),
            "write_report_ms": cost(
                lambda: write_report(report_files(outcomes, load_rules()), Path(folder))
            ),
        }
    share = (figures["read_docx_ms"] + figures["write_report_ms"]) / figures["analysis_ms"]
    return {
        "pairs": len(pairs),
        "words_a_draft": round(sum(len(text.split()) for text in drafts) / len(drafts)),
        **figures,
        "docx_and_report_over_analysis": round(share, 2),
    }


def _seconds(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def _canvas_zip(files: Sequence[bytes]) -> Upload:
    named = {f"student_{user}_9_essay.docx": file for user, file in enumerate(files)}
    return Upload("submissions.zip", zip_of(named))


def _nameless_zip(files: Sequence[bytes], side: int) -> Upload:
    names = (f"{sha256(f'{side} {number}'.encode()).hexdigest()[:12]}.docx" for number in count())
    return Upload(f"draft{side + 1}.zip", zip_of(dict(zip(names, files, strict=False))))


def _pair(zips: Sequence[Upload]) -> None:
    with ExitStack() as stack:
        build_roster([open_download(upload, stack) for upload in zips])
