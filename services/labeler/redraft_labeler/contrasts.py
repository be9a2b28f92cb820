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
"""
_SIDES = [frozenset(line.split()) for line in _LINES.strip().splitlines()]
CONTRASTS = list(zip(_SIDES[::2], _SIDES[1::2], strict=True))
