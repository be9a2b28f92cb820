"""Opposites that argument leans on and WordNet lacks. Words on one side of a line are alike."""

_LINES = """
increase raise boost grow rise expand extend lengthen climb soar gain add
    decrease reduce lower cut shrink fall drop decline lessen diminish shorten lose limit subtract
help benefit improve strengthen protect boost aid enhance heal fix solve
    hurt harm damage worsen weaken destroy ruin hinder threaten endanger undermine injure
support favor favour back endorse defend accept approve embrace agree praise
    oppose reject resist attack refuse deny dispute criticize condemn disagree
allow permit legalize let require encourage promote enable cause create invite
    ban forbid prohibit outlaw prevent block discourage stop eliminate abolish avoid restrict
keep retain preserve maintain continue start begin build adopt
    remove abolish end drop eliminate scrap cancel quit stop abandon replace demolish
save earn conserve
    waste spend cost lose squander
win succeed pass thrive success victory winner
    lose fail flunk failure defeat loser
love like enjoy adore
    hate dislike dread despise
remember notice
    forget ignore overlook
reward praise
    punish penalize blame punishment
good great excellent wonderful positive beneficial helpful useful better best healthy right
    bad terrible awful horrible negative harmful useless worse worst poor wrong
advantage benefit pro strength solution reward
    disadvantage drawback downside con weakness problem harm risk cost
safe secure harmless
    dangerous risky unsafe harmful deadly
cheap affordable inexpensive free
    expensive costly pricey unaffordable
mandatory required compulsory obligatory
    optional voluntary
all every everyone everybody everything most many majority plenty much
    few none minority little
all every everyone everybody
    some someone somebody
always often usually frequently constantly regularly
    sometimes occasionally rarely seldom
more higher greater most maximum above over
    less fewer lower least fewest minimum below under
for
    against
before earlier early
    after later late
inside indoors indoor
    outside outdoors outdoor
up upward
    down downward
pass enact introduce establish
    repeal overturn revoke veto
hire employ recruit
    fire dismiss
peace harmony unity cooperation unite cooperate together
    war conflict violence division divide compete apart alone
buy purchase borrow
    sell lend
give offer provide grant
    take withhold deny steal
lead
    follow trail
arrive enter join stay come
    leave exit depart quit go
happy glad proud calm relaxed confident excited interesting fun
    sad unhappy ashamed anxious stressed nervous angry upset bored boring dull
easy simple
    hard difficult complicated tough
rich wealthy affluent wealth profit surplus
    poor needy poverty loss debt deficit shortage
common widespread plentiful abundant
    rare scarce unusual
kind polite friendly generous fair honest
    cruel mean rude hostile selfish unfair dishonest
true real fact truth prove confirm
    false fake myth lie disprove refute
friend ally supporter
    enemy opponent critic
modern new young future
    ancient old outdated elderly past
full crowded busy loud noisy
    empty quiet silent
morning day summer
    evening afternoon night winter
"""
_SIDES = [line.split() for line in _LINES.strip().splitlines()]
# Each word's sides, by number. Side `n` faces side `n ^ 1`.
SIDES_OF: dict[str, set[int]] = {}
for number, side in enumerate(_SIDES):
    for word in side:
        SIDES_OF.setdefault(word, set()).add(number)
