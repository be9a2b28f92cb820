"""The columns of the labeler's table of cues.

A bundle names those that it was trained on, so a cue may be appended, but never redefined.
"""

EDIT_CUES = (
    *("hunks", "words_removed", "words_inserted", "words_lost", "words_gained"),
    *("net_words_gained", "net_words_lost", "largest_insertion", "largest_removal"),
    *("respelled", "inflected", "synonyms", "opposites", "negations"),
    *("marks_touched", "edit_distance", "renumbered", "turns_meaning", "keeps_meaning"),
    *("removes_no_word", "inserts_no_word", "no_word_lost_or_gained", "share_touched"),
    *("split_or_merge", "touches_start", "touches_end", "new_length"),
)
# Of an added or deleted sentence's words, or of those that an edit touches.
TEXT_CUES = (
    *("length", "quantities", "names", "has_digit", "has_quotation", "has_bracket", "has_question"),
    *("signals_cause", "signals_possibility", "signals_opinion", "signals_source"),
    *("signals_example", "signals_contrast", "signals_sequence", "first_person"),
    *("addresses_reader", "points_back", "past_tense"),
    *("nouns", "verbs", "adjectives", "adverbs", "conjunctions"),
)
PLACE_CUES = (
    *("opens_paragraph", "second_in_paragraph", "closes_paragraph"),
    *("in_introduction", "in_conclusion", "closes_introduction", "opens_introduction"),
    *("opens_body_paragraph", "closes_conclusion", "place_in_paragraph", "paragraph_length"),
    *("previous_unmatched", "next_unmatched", "share_unmatched_nearby"),
    *("overlap_before", "overlap_after", "overlap_introduction", "overlap_conclusion"),
    *("words_used_once", "topic_words"),
)
CUE_NAMES = ("is_edit", "is_deletion", *EDIT_CUES, *TEXT_CUES, *PLACE_CUES)
