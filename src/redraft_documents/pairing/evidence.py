"""What the texts of two drafts say about whose they are."""

import re

from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.hand_ins import HandIn
from redraft_documents.pairing.plain_names import telling_words
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.wording import Likeness, Wording, wording_of

# To outweigh a name, a text must be this like another's, and so many times less like its own.
_STRONG, _ODDS = 0.3, 3
# Above this a file is the earlier draft handed in again.
_SAME = 0.99


class Evidence:
    def __init__(
        self, old: list[HandIn], new: list[HandIn], shelf: Shelf, wordings: dict[Entry, Wording]
    ) -> None:
        self.shelf = shelf
        self.is_one_student = len(old) == len(new) == 1
        self.essays = [(each, entry) for each in old + new for entry in each.choice.candidates]
        self.places: dict[HandIn, list[int]] = {each: [] for each in old + new}
        for place, (hand_in, entry) in enumerate(self.essays):
            self.places[hand_in].append(place)
            if entry not in wordings:
                wordings[entry] = wording_of(shelf.text(entry))
        self.wordings = [wordings[entry] for _, entry in self.essays]
        count = sum(len(each.choice.candidates) for each in old)
        self.likeness = Likeness(self.wordings[:count], self.wordings[count:])

    def match(self, hand_in: HandIn) -> HandIn | None:
        """The one hand-in of the other draft that clearly holds the same essay."""
        partners = {self.essays[other][0] for _, other in self._clear_matches(hand_in)}
        return partners.pop() if len(partners) == 1 else None

    def can_judge(self, *hand_ins: HandIn) -> bool:
        return all(any(len(self.wordings[at]) for at in self.places[each]) for each in hand_ins)

    def belongs_elsewhere(self, hand_in: HandIn, partner: HandIn) -> bool:
        places = self.places[hand_in]
        scores = (self.likeness.score(a, b) for a in places for b in self.places[partner])
        least = max(_STRONG, _ODDS * max(scores, default=0))
        return any((found := self.likeness.nearest[at]) and found.score > least for at in places)

    def is_titled(self, hand_in: HandIn) -> bool:
        """Whether it is named for its topic, which the essay would spell in lower case."""
        words = telling_words(hand_in.owner.name)
        text = " ".join(map(self.shelf.text, hand_in.choice.candidates))
        return bool(words) and words <= set(re.findall(r"[^\W\d_]+", text))

    def choose_essays(self, later: HandIn, earlier: HandIn) -> None:
        """Of a student's several files, the essay is the one that the other draft also has."""
        matches = self._clear_matches(later)
        if len(matches) != 1 or self.likeness.score(*matches[0]) > _SAME:
            return
        for hand_in, place in zip((later, earlier), matches[0], strict=True):
            others = [at for at in self.places[hand_in] if at != place]
            # A longer file may be the essay rewritten, and one that cannot be read may be anything.
            is_clear = all(
                0 < len(self.wordings[at]) < 2 * len(self.wordings[place]) for at in others
            )
            if others and is_clear and self.essays[place][0] is hand_in:
                hand_in.choice.drop([self.essays[at][1] for at in others], "unlike the other draft")

    def _clear_matches(self, hand_in: HandIn) -> list[tuple[int, int]]:
        found = ((at, self.likeness.clear_match(at)) for at in self.places[hand_in])
        return [(at, other) for at, other in found if other is not None]
