"""Small stand-ins for what training reads: ArgRewrite's layout, WordNet's files and a BERT."""

import pytest
import torch
from openpyxl import Workbook
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from redraft_core.bundle import SHIPPED
from redraft_core.network_input.tagging import TOKENIZER_FILE
from redraft_training.aligner import gold_sentences
from redraft_training.corpora.gold import many_topics
from redraft_training.corpora.role_essays import school_essays

NAMES = {
    "claim": "Claims/Ideas",
    "rebuttal": "Rebuttal/Reservation",
    "reasoning": "Warrant/Reasoning/Backing",
    "evidence": "Evidence",
    "general": "General Content Development",
    "word_usage": "Word-Usage/Clarity",
    "conventions": "Conventions/Grammar/Spelling",
    "organization": "Organization",
    "precision": "Precision",
}
WORDNET = {
    "data.adj": "  1 licence\n01 00 a 02 big(a) 0 large 0 001 ! 02 a 0101 | of size\n"
    "02 00 a 01 small 0 001 ! 01 a 0101 | of size\n03 00 s 02 tiny 0 wee 0 001 & 02 a 0000 | so\n",
    "index.adj": "big a 1 1 ! 1 1 01\nlarge a 1 0 1 0 01\n"
    "small a 1 1 ! 1 1 02\ntiny a 1 1 & 1 0 03\n",
    "adj.exc": "bigger big\n",
    "cntlist.rev": "big%3:00:01:: 1 5\n",
}


@pytest.fixture(scope="session")
def essays():
    return many_topics()[::10]


@pytest.fixture(scope="session")
def argrewrite(tmp_path_factory, essays):
    root = tmp_path_factory.mktemp("argrewrite")
    for writer, pair in enumerate(essays, 1):
        book, sentences = Workbook(), dict(zip(("old", "new"), gold_sentences(pair), strict=True))
        for draft, (side, other) in enumerate([("old", "new"), ("new", "old")], 1):
            essay = root / f"essays/Draft{draft}/draft{draft}_2018argrewrite_{writer}.txt"
            essay.parent.mkdir(parents=True, exist_ok=True)
            essay.write_text(getattr(pair, side), "utf-8")
            sheet = book.create_sheet(f"{side.title()} Draft")
            sheet.append(
                ["Sentence Content", "Aligned Index", "Identical?", "Revision Purpose Level 0"]
            )
            index = {sentence.start: k for k, sentence in enumerate(sentences[other], 1)}
            for revision in pair.revisions:
                partners = ",".join(str(index[span.start]) for span in getattr(revision, other))
                for span in getattr(revision, side):
                    text = getattr(pair, side)[span.start : span.end]
                    purposes = ",".join(map(NAMES.get, revision.purposes))
                    sheet.append([text, partners or "ADD", int(not purposes), purposes])
        (root / "annotations/A/12").mkdir(parents=True, exist_ok=True)
        book.save(root / f"annotations/A/12/Annotation_2018argrewrite_{writer}_NEW.txt.xlsx")
    return root


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnet")
    for kind in ("noun", "verb", "adv"):
        for name in (f"data.{kind}", f"index.{kind}", f"{kind}.exc"):
            (folder / name).touch()
    for name, text in WORDNET.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(num_hidden_layers=1, initializer_range=0.2, **sizes)
    BertModel(config).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_file=str(SHIPPED / TOKENIZER_FILE)).save_pretrained(folder)
    return folder


@pytest.fixture
def few_invented_essays(monkeypatch):
    monkeypatch.setattr("redraft_training.corpora.corpus.many_topics", lambda: many_topics()[1::12])
    monkeypatch.setattr("redraft_training.corpora.corpus.messy_essays", list)
    monkeypatch.setattr(
        "redraft_training.bundles.with_roles.school_essays", lambda: school_essays()[:2]
    )
