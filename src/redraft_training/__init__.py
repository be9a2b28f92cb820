"""Making bundles, from the corpora or a school's own labels. Nothing that serves imports it."""
