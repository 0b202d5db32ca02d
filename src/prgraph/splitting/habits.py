"""What raw text shows about its own cuts. The test for abbreviations is after Kiss and Strunk (2006)."""

import math
from collections import Counter, defaultdict

import regex

from prgraph.features.privacy import FEWEST_USES
from prgraph.splitting import cues
from prgraph.splitting.atoms import key
from prgraph.splitting.cues import CAPITAL, CASELESS, END, LOWER, NUMBER, OPENER, Habits
from prgraph.splitting.variants import alike

_WORD = regex.compile(r"[\p{L}\p{M}]++")
_AFTER_A_WORD = regex.compile(r"(?<=[\p{Ll}\p{M}],? )\p{Lu}[\p{L}\p{M}]*+")
_FIRST_WORD = regex.compile(r"(?m)(?:^|[.?!](?<=\w{6}.)\W{1,3})(\p{Lu}[\p{L}\p{M}]*+)")
_BEFORE_A_STOP = regex.compile(r"(?<![\w.'’])([\p{L}\p{M}]++)\.(?=[\s,]|$)")
# The marks that alphabets borrow.
_BORROWED = "':!?@^~=+*&$%#|"
_WITH_A_MARK = regex.compile(
    rf"(?<![^\s(\"«“])[\p{{L}}\p{{M}}]*+(?:[{_BORROWED}][\p{{L}}\p{{M}}]*+)++(?![^\s.,;)\"»”])"
)
_CLOSING_QUOTE = regex.compile(r"[.,?!]'")
_LONGEST_ABBREVIATION = 5
_AFTER_AN_ABBREVIATION = {LOWER: 0.3, NUMBER: 0.2, CAPITAL: 0.4, OPENER: 0.07, END: 0.03}
_FOR_EACH_STOP = 0.25
_MOST_OPENERS = 2000
_FEWEST_WORDS = 5


def habits_of(text: str) -> Habits:
    """Each passage is a line of the text."""
    spelt = Counter(_WORD.findall(text))
    uses, lower = Counter[str](), Counter[str]()
    for word, count in spelt.items():
        uses[key(word)] += count
        lower[key(word)] += count * (cues.case_of(word) == LOWER)
    names = Counter(map(key, _AFTER_A_WORD.findall(text)))
    ordinary = [word for word, count in lower.most_common() if count > 10 * names[word]]
    first = set(map(key, _FIRST_WORD.findall(text)))
    openers = [word for word in ordinary if word in first and uses[word] >= FEWEST_USES][:_MOST_OPENERS]
    abbreviations = _abbreviations(text, uses, Habits(openers=frozenset(ordinary)))
    return Habits(abbreviations, frozenset(openers), _letters(alike(text), len(uses)))


def _abbreviations(text: str, uses: Counter[str], known: Habits) -> frozenset[str]:
    """Short words that seldom lack a stop, and are not followed by what follows a sentence's last word."""
    following: dict[str, Counter[str]] = defaultdict(Counter)
    for match in _BEFORE_A_STOP.finditer(text):
        is_last = text[match.end() : match.end() + 1] == "\n"
        following[key(match[1])][END if is_last else known.case_at(text, match.end())] += 1
    after_an_end = Counter({OPENER: 3, END: 3, CAPITAL: 2, NUMBER: 1, LOWER: 1})
    for word, cases in following.items():
        after_an_end.update(cases if len(word) > _LONGEST_ABBREVIATION else ())
    total = after_an_end.total()
    evidence = {
        case: _FOR_EACH_STOP + math.log(share * total / after_an_end[case])
        for case, share in _AFTER_AN_ABBREVIATION.items()
    }
    # With no capitals to tell, a dot is an abbreviation's where sentences end with another mark.
    evidence[CASELESS] = float(len(cues.OWN_STOP.findall(text)) > text.count("."))
    return frozenset(
        word
        for word, cases in following.items()
        if len(word) <= _LONGEST_ABBREVIATION
        and cases.total() >= max(FEWEST_USES, 0.8 * uses[word])
        and sum(evidence[case] * count for case, count in cases.items()) > len(word) / 2
    )


def _letters(text: str, vocabulary: int) -> frozenset[str]:
    """Marks inside many words, and apostrophes at one edge of many words that no quotation explains."""
    words, uses = defaultdict(set), Counter[str]()
    for word in _WITH_A_MARK.findall(text):
        kinds = [*(each if each in _BORROWED else "a" for each in word), ""]
        for at, mark in enumerate(word):
            if mark in _BORROWED:
                place = kinds[at - 1] + mark + kinds[at + 1]
                words[place].add(word.lower())
                uses[place] += 1
    usual = {place for place, each in words.items() if len(each) >= max(_FEWEST_WORDS, vocabulary / 100)}
    opening, closing = uses["'a"], uses["a'"] + len(_CLOSING_QUOTE.findall(text))
    letters = usual & {"'a"} if opening > 3 * closing else usual & {"a'"} if closing > 3 * opening else set()
    for mark in _BORROWED[1:]:
        if f"a{mark}a" in usual:
            letters |= {f"a{mark}a", f"{mark}a"} | ({f"a{mark}"} if mark not in "!?" else set())
    return frozenset(letters)
