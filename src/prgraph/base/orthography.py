"""What the writing systems have that reading, cutting and lemmatising all need to know."""

import regex

Extent = tuple[int, int]

# The insides of character classes: the marks that end sentences, and the scripts that have no spaces.
STOPS = r"\p{Sentence_Terminal}…\u037e\u0f0d\u0f0e\u17d4\u17d5"
UNSPACED = r"\p{Line_Break=ID}\p{Line_Break=CJ}\p{Line_Break=SA}\u3000-\u303f\u30fb\u30fc\uff00-\uffef"
_LETTER = rf"[\w--[{UNSPACED}]]"
_IN_PATH = rf"(?:[\S--[\u200b()<>\"«»“”\[\]{UNSPACED}]]|\({_LETTER}++\))"
_HOST = rf"[{_LETTER}\-]++(?:\.[{_LETTER}\-]++){{1,20}}"
_PATH = rf"{_IN_PATH}{{1,2000}}(?<=[{_LETTER}/)=])"
# Of the web, with or without its scheme, and of mail or an account.
ADDRESS = regex.compile(
    rf"(?i:[a-z]{{2,10}}://|www\.){_PATH}"
    rf"|(?<![{_LETTER}.+\-])(?:{_LETTER}[{_LETTER}.+\-]*+@{_HOST}|@{_LETTER}++"
    rf"|(?:[A-Za-z\d\-]++\.){{1,9}}(?:[a-z]{{2,}}(?=/){_PATH}|(?:com|org|net|edu|gov)(?![\w\-]|\.\w)))",
    regex.V1,
)
