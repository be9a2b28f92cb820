"""Following each student from draft to draft: by name where that is sure, and otherwise by text."""

from collections.abc import Container, Sequence

from redraft_documents.pairing.downloads import Entry
from redraft_documents.pairing.evidence import Evidence
from redraft_documents.pairing.hand_ins import Chain, HandIn
from redraft_documents.pairing.shelf import Shelf
from redraft_documents.pairing.wording import Wording


def link_drafts(
    drafts: Sequence[Sequence[HandIn]],
    settled: Sequence[Chain],
    shared_keys: Container[str],
    shelf: Shelf,
) -> list[Chain]:
    """`settled` students are only rivals here, and `shared_keys` name no one student."""
    chains: list[Chain] = []
    by_key: dict[str, Chain] = {}
    wordings: dict[Entry, Wording] = {}
    for index, hand_ins in enumerate(drafts):
        latest = {chain.before(index): chain for chain in chains}
        old = [each for chain in (*chains, *settled) if (each := chain.before(index))]
        new = [*hand_ins, *(each for chain in settled if (each := chain.hand_ins.get(index)))]
        named = {
            each: earlier
            for each in hand_ins
            if each.key in by_key and (earlier := by_key[each.key].before(index))
        }
        followed = {}
        if old:
            evidence = Evidence(old, new, shelf, wordings)
            followed = _follow(hand_ins, _one_to_one(named), latest, evidence)
        for each in hand_ins:
            if each not in followed:
                chains.append(Chain())
            chain = latest[followed[each]] if each in followed else chains[-1]
            chain.hand_ins[index] = each
            if each.key not in shared_keys:
                by_key[each.key] = chain
    return chains


def _one_to_one(named: dict[HandIn, HandIn]) -> dict[HandIn, HandIn]:
    """A student who has had two names follows the later one."""
    in_order = sorted(named.items(), key=lambda pair: pair[0].key == pair[1].key)
    followers = {earlier: later for later, earlier in in_order}
    return {later: earlier for earlier, later in followers.items()}


def _follow(
    hand_ins: Sequence[HandIn],
    named: dict[HandIn, HandIn],
    free: Container[HandIn | None],
    evidence: Evidence,
) -> dict[HandIn, HandIn]:
    """The earlier hand-in that each follows. Also sets each one's `link`."""
    suspect, weak = _weigh_names(named, evidence)
    followed = {
        later: earlier
        for later, earlier in named.items()
        # An LMS knows who handed a file in, whatever is in it.
        if later not in weak and (later not in suspect or later.owner.is_from_lms)
    }
    taken = set(followed.values())
    overruled = {each for later in suspect for each in (later, named[later])}
    for later in (each for each in hand_ins if each not in followed):
        earlier = evidence.match(later)
        is_free = earlier in free and earlier not in taken
        if earlier and is_free and evidence.match(earlier) is later and _may_be_one(earlier, later):
            later.link = "overruled" if {earlier, later} & overruled else "text"
            followed[later] = earlier
            taken.add(earlier)
    for later in suspect:
        if followed.get(later) is named[later] or not (later in followed or named[later] in taken):
            later.link, followed[later] = "questioned", named[later]
    for later, earlier in followed.items():
        evidence.choose_essays(later, earlier)
    return followed


def _weigh_names(
    named: dict[HandIn, HandIn], evidence: Evidence
) -> tuple[set[HandIn], set[HandIn]]:
    """The later hand-ins whose names the texts contradict, and those whose names prove nothing."""
    unconfirmed = [
        later for later, earlier in named.items() if evidence.match(later) is not earlier
    ]
    judged = {later for later in unconfirmed if evidence.can_judge(later, named[later])}
    weak = {
        later
        for later in judged
        if not (later.owner.is_from_lms or evidence.is_one_student)
        and (later.owner.is_generic or evidence.is_titled(later))
    }
    # For each of the two drafts, whether its text clearly matches another's.
    astray = {
        later: [evidence.match(each) is not None for each in (later, named[later])]
        for later in judged - weak
    }
    # Where as many names are wrong as right, none can vouch for two texts that are unalike.
    if sum(map(any, astray.values())) >= max(1, len(named) - len(unconfirmed)):
        return set(astray), weak
    suspect = {
        later
        for later in astray
        if all(astray[later])
        or evidence.belongs_elsewhere(later, named[later])
        or evidence.belongs_elsewhere(named[later], later)
    }
    return suspect, weak


def _may_be_one(earlier: HandIn, later: HandIn) -> bool:
    """Two user ids are two people, unless they are members of one group, which has one name."""
    one, other = earlier.owner, later.owner
    return (
        not (one.user_id and other.user_id)
        or one.name == other.name
        or one.user_id == other.user_id
    )
