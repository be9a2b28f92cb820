"""One role for each sentence."""

import numpy as np

from redraft_core.net import Floats, Indices
from redraft_core.role_files import Decoding
from redraft_core.roles import OTHER_SIDE, ROLES, SUPPORT

# Kindred roles share their votes, or a sentence that is plainly support could lose to a claim.
_FAMILIES = [("claim",), OTHER_SIDE, ("lead", "conclusion", "other"), SUPPORT]
_MEMBERS = 1.0 * np.array([[role in family for family in _FAMILIES] for role in ROLES])


def decode_roles(decoding: Decoding, probabilities: Floats, thesis: list[int]) -> Indices:
    """Each sentence's place in `ROLES`. Only the sentences in `thesis` get that role."""
    votes = probabilities @ _MEMBERS
    votes[thesis] = 0
    is_two_sided = votes[:, _FAMILIES.index(OTHER_SIDE)].max() >= decoding.least_other_side
    other_side_boost = decoding.other_side_boost if is_two_sided else 0
    families = (votes * [decoding.claim_boost, other_side_boost, decoding.frame_boost, 1]).argmax(1)
    chosen = (probabilities * _MEMBERS.T[families]).argmax(1)
    chosen[thesis] = ROLES.index("thesis")
    return chosen
