"""RealPersonaChat to OUT/persona_chat.txt, one utterance a line."""

import re

from corpus import folders, utterances, write

corpus, out = folders(__doc__)
write(out / "persona_chat.txt", (re.sub("<[A-Z]{2}>", "＊＊", text) for text in utterances(corpus)))  # speaker codes
