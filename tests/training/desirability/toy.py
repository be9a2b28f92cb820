"""Invented corpora whose label follows from one word, and a tiny random encoder to read them."""

import random

import openpyxl
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from redraft_core.records import Span
from redraft_training.corpora.college import REVISIONS, SCORES
from redraft_training.corpora.judged import JudgedCorpus, JudgedRevision

FILLERS = ["buses", "trains", "school", "lunch", "town", "parks", "late", "early", "cheap", "slow"]
SYNONYMS = {"buses": ["coaches"], "town": ["city"], "cheap": ["inexpensive"], "slow": ["sluggish"]}


def added(writer, sentence, desirable):
    old = "Our town needs buses."
    new = f"{old} {sentence}"
    return JudgedRevision(old, new, [], [Span(len(old) + 1, len(new))], writer, desirable)


def corpus(name, size, *, yes="because", no="anyway", is_test=True):
    chance = random.Random(name)
    revisions = []
    for place in range(size):
        desirable = place % 2 == 0
        words = [*chance.sample(FILLERS, chance.randint(3, 6)), yes if desirable else no]
        chance.shuffle(words)
        revisions.append(added(f"{name}{place // 4}", " ".join(words) + ".", desirable))
    return JudgedCorpus(name, revisions, is_test)


def save_encoder(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "because", "anyway", "thus", "well"]
    words += FILLERS + [other for others in SYNONYMS.values() for other in others]
    BertTokenizer({word: place for place, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **shape)).save_pretrained(
        folder
    )
    return folder


def save_college(folder, corpus):
    """In the public layout. Every second writer's score rises, and one writer revised nothing."""
    revisions = [["ID", "S1", "S2", "ContextD1", "ContextD2", "Label2"]]
    for r in corpus.revisions:
        label = "Desirable" if r.desirable else "Undesirable"
        revisions.append([r.writer, *r.texts, r.old_draft, r.new_draft, label])
    writers = [*dict.fromkeys(corpus.writers), "silent"]
    scores = [["ID", "Score2", "Score3"], *([w, 20, 20 + n % 2] for n, w in enumerate(writers))]
    for name, rows in ((REVISIONS, revisions), (SCORES, scores)):
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(folder / name)
    return folder
