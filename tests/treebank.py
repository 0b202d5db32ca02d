"""An invented language with agreement, mutation, contractions and clitics, written as CoNLL-U."""

import random

_SYLLABLES = [consonant + vowel for consonant in "bcdfgmprst" for vowel in "aeiou"]
_NUMBERS, _CASES = {"Sing": "", "Plur": "k"}, {"Nom": "", "Acc": "s", "Dat": "m"}
_ARTICLES = {"Masc": "el", "Fem": "la"}


def stems(seed, count):
    chance = random.Random(seed)
    return sorted({"".join(chance.choices(_SYLLABLES, k=3)) for _ in range(count)})


NOUNS = {stem + "n": gender for stem, gender in zip(stems(1, 120), ["Masc", "Fem"] * 60, strict=False)}
VERBS = [stem + "r" for stem in stems(2, 60)]


def _phrase(chance, case):
    """Only the article shows the gender, and only the noun the number. A dative noun changes its start."""
    lemma = chance.choice(list(NOUNS))
    number = chance.choice(list(_NUMBERS))
    form = (lemma[0] + "h" + lemma[1:] if case == "Dat" else lemma) + "i" + _NUMBERS[number] + _CASES[case]
    shared = f"Gender={NOUNS[lemma]}|Number={number}"
    article = _ARTICLES[NOUNS[lemma]]
    return [
        (article, "el", "DET", "Art", shared),
        (form, lemma, "NOUN", f"N|{case}", f"Case={case}|{shared}"),
    ]


def _tokens(chance):
    """Each written token, with its words."""
    lemma, (ending, tense) = chance.choice(VERBS), chance.choice([("a", "Pres"), ("uv", "Past")])
    verb = (lemma + ending, lemma, "VERB", "V", f"Tense={tense}")
    tokens = [(word[0], [word]) for word in _phrase(chance, "Nom")]
    if chance.random() < 0.4:
        tokens.append((verb[0] + "lo", [verb, ("lo", "lo", "PRON", "P", "Person=3")]))
    else:
        tokens.append((verb[0], [verb]))
        tokens += [(word[0], [word]) for word in _phrase(chance, "Acc")]
    of, (article, noun) = ("de", "de", "ADP", "Prep", "_"), _phrase(chance, "Dat")
    tokens += [("del", [of, article])] if article[0] == "el" else [("de", [of]), ("la", [article])]
    return [*tokens, (noun[0], [noun]), (".", [(".", ".", "PUNCT", "Stop", "_")])]


def _tree(words):
    """Articles and prepositions hang from the next noun, and the rest from the verb."""
    tags = [word[2] for word in words]
    verb, of_case = tags.index("VERB") + 1, {"N|Nom": "nsubj", "N|Acc": "obj", "P": "obj", "N|Dat": "obl:arg"}
    for place, (_, _, tag, xpos, _) in enumerate(words):
        if tag in ("DET", "ADP"):
            yield str(tags.index("NOUN", place) + 1), "det" if tag == "DET" else "case"
        else:
            yield ("0", "root") if tag == "VERB" else (str(verb), of_case.get(xpos, "punct"))


def conllu(sentences, seed):
    chance, lines = random.Random(seed), []
    for number in range(sentences):
        (first, (word,)), *rest = _tokens(chance)
        tokens = [(first.title(), [(first.title(), *word[1:])]), *rest]
        lines += [f"# sent_id = {seed}-{number}", f"# text = {' '.join(form for form, _ in tokens[:-1])}."]
        count, tree = 0, _tree([word for _, words in tokens for word in words])
        for place, (form, words) in enumerate(tokens):
            misc = "SpaceAfter=No" if place == len(tokens) - 2 else "_"
            if len(words) > 1:
                lines.append("\t".join([f"{count + 1}-{count + len(words)}", form, *"_" * 7, misc]))
            for count, word in enumerate(words, count + 1):  # noqa: B020
                lines.append("\t".join([str(count), *word, *next(tree), "_", "_" if words[1:] else misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


def running_text(treebank):
    return "".join(line[9:] + "\n" for line in treebank.splitlines() if line.startswith("# text = "))
