"""What a comment is about, by the words that teachers use for each thing."""

import re

from redraft_core.records import Subject

_WORDS: dict[Subject, str] = {
    "thesis": (
        r"thesis|stance|(?:your|a|clear) position|take a side|(?:main|central) (?:argument|claim)"
    ),
    "claim": (
        r"(?<!counter)(?<!counter-)(?<!counter )claims?|topic sentences?|reasons"
        r"|main (?:idea|point)s?"
    ),
    "evidence": (
        r"evidence|examples?|statistics?|data|facts|proof|prove|research|support (?:this|it|your)"
        r"|back (?:this|it) up"
        r"|(?:add|use|include|find|need|needs|more) (?:\w+ ){0,2}(?:quot\w+|sources?)"
    ),
    "reasoning": (
        r"reasoning|explain\w*|explanations?|analy[sz]\w+|commentary|warrants?|unpack|so what|why"
        r"|significan\w+|reflection|reflect (?:on|more)"
        r"|(?:connect|tie|link|relate)\w* (?:\w+ ){0,3}(?:to|back)"
    ),
    "other_side": (
        r"counter[- ]?(?:argu|claim|point)\w*|rebut\w*|refut\w+|objections?|opponents?|naysayers?"
        r"|(?:other|opposing|opposite|both|different) "
        r"(?:sides?|views?|viewpoints?|arguments?|points? of view)"
    ),
    "citation": (
        r"cit(?:e|es|ed|ing|ations?)|mla|apa|page numbers?|bibliography|references|source ?\?"
    ),
    "introduction": r"intro|introduction|introductory|hook|opening|first paragraph",
    "conclusion": r"conclusion|concluding|ending|last paragraph|final paragraph",
    "title": r"(?:a|your|the|no|specific|better) title|^title|heading|header",
    "organization": (
        r"organi[sz]\w+|(?<!sentence )structure|(?:re)?order(?! to)|sequence|transitions?|flow"
        r"|(?:new|own|separate|next|long|two) paragraphs?|paragraph breaks?|move|belongs?|earlier"
        r"|sooner|¶"
    ),
    "detail": (
        r"details?|elaborat\w+|expand\w*|develop\w*|descri\w+|specifics?|dialogue|scene|context"
        r"|background|deeper|flesh|(?:say|tell \w+|hear|know|add|write|see) more|more about|show"
        r"|longer"
    ),
    "wording": (
        r"word(?:s|y|ing)?|phras\w+|rephras\w+|reword\w*|awk(?:ward)?|wc|vague|informal|formal"
        r"|tone|slang|clich[eé]|choppy|sentence structure|contractions?|(?:active|passive) voice"
    ),
    "conventions": (
        r"spell\w*|sp|typos?|gramma\w+|punctuat\w+|commas?|periods?|semi-?colons?|apostrophes?"
        r"|capital\w*|caps|lower ?case|run[- ]ons?|frag(?:ments?)?|tenses?|agreement|plural"
        r"|proofread\w*|italic\w*|mechanics|errors?|quotation marks?|(?:in)?complete sentence"
    ),
    "cutting": (
        r"cut|delete|remove|omit|unnecessary|redundant|repetiti\w+|repeats?|shorten|trim|condense"
        r"|concise|take (?:this|it) out|(?:not|n't|no) need(?:ed)?|off[- ]topic"
    ),
}
_PATTERNS = {
    subject: re.compile(rf"(?<!\w)(?:{words})(?!\w)", re.IGNORECASE)
    for subject, words in _WORDS.items()
}
# "Connect this to your thesis" asks for reasoning, and for nothing in the thesis.
_MERE_REFERENCE = re.compile(
    r"\b(?:to|with|for|from|supports?|proves?) (?:both |either )?(?:the|your|each|this|that|a) "
    r"(?:main |central |overall )?(?:thesis|claims?|position|stance|evidence)\b",
    re.IGNORECASE,
)


def subjects_of(text: str) -> list[Subject]:
    text = text.replace("’", "'")
    return _named(_MERE_REFERENCE.sub("to it", text)) or _named(text)


def _named(text: str) -> list[Subject]:
    return [subject for subject, pattern in _PATTERNS.items() if pattern.search(text)]
