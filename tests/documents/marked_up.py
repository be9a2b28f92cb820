"""Files with comments, from text that has each as `[passage|comment]` or `[passage|who: said]`."""

import re
from html import escape

from redraft_documents.readers import read_document
from redraft_evaluation.benchmarks.documents_samples import zip_of

_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:x="urn:extended"'
)
_MARK = re.compile(r"\[([^\[\]|]*)\|([^\[\]]*)\]")


def bare(marked):
    return _MARK.sub(r"\1", marked)


def word_file(marked):
    """Further comments in one pair of brackets are replies. The author is `Bell` by default."""
    comments, threads = [], []

    def run(text):
        lines = (
            f'<w:r><w:t xml:space="preserve">{escape(t)}</w:t></w:r>' for t in text.split("\n\n")
        )
        return "</w:p><w:p>".join(lines)

    def commented(passage, thread):
        first = len(comments) + 1
        for number, said in enumerate(thread.split("|"), first):
            author, _, text = said.rpartition(": ")
            comments.append(
                f'<w:comment w:id="{number}" w:author="{author or "Bell"}">'
                f'<w:p x:paraId="{number}">{run(text)}</w:p></w:comment>'
            )
            if number > first:
                threads.append(f'<x:commentEx x:paraId="{number}" x:paraIdParent="{first}"/>')
        edge = f'<w:commentRange{{}} w:id="{first}"/>'.format
        return edge("Start") + run(passage) + edge("End")

    parts = _MARK.split(marked)
    body = run(parts[0]) + "".join(
        commented(*parts[at : at + 2]) + run(parts[at + 2]) for at in range(1, len(parts), 3)
    )
    return zip_of(
        {
            "word/document.xml": f"<w:d {_NAMESPACES}><w:body><w:p>{body}</w:p></w:body></w:d>",
            "word/comments.xml": f"<w:c {_NAMESPACES}>{''.join(comments)}</w:c>",
            "word/commentsExtended.xml": f"<x:c {_NAMESPACES}>{''.join(threads)}</x:c>",
        }
    )


def word(marked):
    return read_document("essay.docx", word_file(marked))


def shown(item):
    """Each comment of a step, a pair or a result, with its passage."""
    return [
        (None if each.start is None else item.old[each.start : each.end], each.text)
        for each in item.comments
    ]
