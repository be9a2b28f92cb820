"""Slips of spelling: one word for another that the writer did not mean."""

from rapidfuzz.distance import OSA

from redraft_labeler.lexicon import Lexicon

_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "mis", "anti")
# Real words that writers mix up, which no dictionary shows to be misspelt.
_SOUND_ALIKES = """
accept/except access/excess advice/advise affect/effect affected/effected affecting/effecting
affects/effects air/heir aisle/isle allowed/aloud allot/alot allusion/illusion altar/alter
angel/angle ant/aunt ate/eight bald/bawled ball/bawl banned/band bare/bear base/bass be/bee
beach/beech beat/beet been/bean/bin belief/believe berry/bury billed/build blew/blue board/bored
boarder/border bold/bowled born/borne bought/brought brake/break brakes/breaks bread/bred
breath/breathe buy/by/bye capital/capitol ceiling/sealing cell/sell cellar/seller cent/scent/sent
cents/sense/since cereal/serial cheap/cheep chews/choose/chose chord/cord cite/sight/site
cited/sighted/sited cites/sights/sites close/clothes/cloths coarse/course collage/college
complement/compliment conscience/conscious costumer/customer costumers/customers council/counsel
councilor/counselor currant/current dairy/diary days/daze dear/deer decent/descent/dissent
defiantly/definitely desert/dessert device/devise dew/do/due die/dye discreet/discrete dose/does
dual/duel elicit/illicit emigrate/immigrate eminent/imminent ensure/insure fair/fare faze/phase
feat/feet find/fined fir/fur flea/flee flew/flu flour/flower for/fore/four form/from forth/fourth
foul/fowl gait/gate grate/great groan/grown guessed/guest hair/hare hall/haul heal/heel hear/here
heard/herd hi/high higher/hire hoarse/horse hole/whole holy/wholly hour/our/are idle/idol
its/it's knead/need knew/new knight/night knot/not not/note know/no know/now knows/nose no/now no/on
later/latter lead/led leased/least lessen/lesson loan/lone loose/lose loosing/losing made/maid
mail/male main/mane manner/manor meat/meet medal/metal mind/mined miner/minor missed/mist
moral/morale morning/mourning muscle/mussel naval/navel none/nun oar/or/ore of/off on/one one/won
paced/paste packed/pact pail/pale pain/pane pair/pear passed/past patience/patients pause/paws
peace/piece peak/peek/pique pedal/peddle peer/pier personal/personnel plain/plane pole/poll
poor/pore/pour pray/prey precede/proceed presence/presents principal/principle profit/prophet
quiet/quite rain/reign/rein raise/rays rap/wrap read/red read/reed real/reel right/rite/write
ring/wring road/rode/rowed role/roll root/route rose/rows rote/wrote sail/sale scene/seen sea/see
seam/seem seams/seems seas/sees/seize sew/so/sow side/sighed soar/sore sole/soul some/sum son/sun
stair/stare stake/steak stationary/stationery steal/steel straight/strait suite/sweet tail/tale
taught/taut team/teem than/then their/there/they're theirs/there's though/thought
thorough/through/threw throne/thrown tide/tied to/too/two toe/tow trail/trial vain/vein vary/very
wail/whale waist/waste wait/weight waive/wave want/wont ware/wear/where/were/we're
way/weigh weak/week weather/whether which/witch whine/wine who's/whose wood/would worn/warn
wonder/wander your/you're
"""
_SOUND_ALIKE = {
    (a, b)
    for group in _SOUND_ALIKES.split()
    for a in group.split("/")
    for b in group.split("/")
    if a != b
}


def is_slip(lexicon: Lexicon, gone: list[str], come: list[str]) -> bool:
    """One spelling for another, in the same place."""
    if not gone or not come or len(gone) + len(come) > 3:
        return False
    a, b = "".join(gone), "".join(come)
    if not (a + b).replace("'", "").isalpha():
        return False
    if a.replace("'", "") == b.replace("'", "") or (a, b) in _SOUND_ALIKE:
        return True
    if len(gone) != len(come) or differ_by_prefix(a, b):
        return False
    return misspells(a, b, lexicon.look_up(a).known and lexicon.look_up(b).known)


def misspells(a: str, b: str, are_both_words: bool) -> bool:
    if are_both_words:
        # Two letters typed in the wrong order may make another word.
        return len(a) == len(b) > 3 and OSA.distance(a, b) == 1 and sorted(a) == sorted(b)
    return OSA.distance(a, b, score_cutoff=3) <= min(1 + max(len(a), len(b)) // 4, 3)


def differ_by_prefix(a: str, b: str) -> bool:
    """As `fair` and `unfair` do, or `harmful` and `harmless`."""
    short, long = (a, b) if len(a) < len(b) else (b, a)
    if len(short) > 3 and long.endswith(short) and long.removesuffix(short) in _PREFIXES:
        return True
    return long.endswith("less") and short.removesuffix("ful") == long.removesuffix("less")
