"""The Multi-Relational Multi-Party Chat Corpus to OUT/multiparty_chat.txt, one utterance a line."""

import re

from corpus import folders, utterances, write

corpus, out = folders(__doc__)
write(out / "multiparty_chat.txt", (re.sub(r"@\S+\s*", "", text) for text in utterances(corpus)))  # mentions
