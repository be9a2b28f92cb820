"""The plain way to run the papers' encoder, which every speed is a ratio to."""

from collections.abc import Sequence
from time import process_time

import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from redraft_training.corpora.gold import GoldPair

BERT = "google-bert/bert-base-uncased"
_BATCH = 16
# It takes seconds a pair, so one batch in this many is run.
_SAMPLED = 3


@torch.inference_mode()
def yardstick_ms(pairs: Sequence[GoldPair], encoder: str = BERT) -> float:
    """CPU a pair: fp32 torch on one core, each changed revision's sentences, padded batches."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(1)
    tokenizer, bert = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    revisions = [
        (
            " ".join(pair.old[span.start : span.end] for span in revision.old),
            " ".join(pair.new[span.start : span.end] for span in revision.new),
        )
        for pair in pairs
        for revision in pair.revisions
        if revision.operation != "nochange"
    ]
    batches = [
        tokenizer(revisions[k : k + _BATCH], padding=True, truncation=True, return_tensors="pt")
        for k in range(0, len(revisions), _BATCH)
    ]
    bert(**batches[0])
    began = process_time()
    for batch in batches[::_SAMPLED]:
        bert(**batch)
    spent = process_time() - began
    cells = [batch["input_ids"].numel() for batch in batches]
    return 1000 * spent * sum(cells) / sum(cells[::_SAMPLED]) / len(pairs)
