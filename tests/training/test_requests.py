import numpy as np

from redraft_classifier.comments.requests import requests_in
from redraft_training.requests import LabelledComment, fit_requests

VECTORS = {
    **dict.fromkeys(["explain", "clarify"], np.array([1.0, 0.0])),
    **dict.fromkeys(["lovely", "superb"], np.array([0.0, 1.0])),
}


def test_a_word_that_no_example_has_is_known_by_its_vector():
    comments = [
        LabelledComment("Explain this.", True),
        LabelledComment("Lovely. Explain that.", True),
        LabelledComment("Lovely, this.", False),
        LabelledComment("Lovely.", False),
    ]
    weights = fit_requests(comments * 5, VECTORS)
    assert requests_in("Superb. Clarify that.", weights) == ["Clarify that."]
