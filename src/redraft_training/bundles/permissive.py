"""A bundle without the files whose sources restrict their use."""

from redraft_core.bundle import Bundle
from redraft_training.bundles.contents import Contents
from redraft_training.corpora import college, persuade

RESTRICTIVE = {college.SOURCE.licence, persuade.SOURCE.licence}


def permissive_contents(bundle: Bundle) -> Contents:
    contents = Contents.of(bundle)
    contents.remove(
        [name for s in contents.sources if s.licence in RESTRICTIVE for name in s.files]
    )
    return contents
