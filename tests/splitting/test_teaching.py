"""Cuts that are learnt from a few labelled sentences, or from raw text, and then made in new words."""

import json
import pickle
import zipfile

import pytest

from prgraph import Annotator, InputError, Sentence, Tagger, read_sentences, tokenize
from prgraph.cli import main
from prgraph.splitting.component import Splitting

QUICK = ["--method", "crf", "--order", "1"]


def sentences(text, spacing=True):
    """A line is a sentence, and `|` parts tokens with no space between them."""
    found = []
    for line in text.split("\n"):
        found.append(sentence := Sentence())
        for words in (piece.split("|") for piece in line.split()):
            for place, word in enumerate(words, 1):
                sentence.add(
                    word, "W" if word[0].isalpha() else "P", 1, space=place == len(words) or not spacing
                )
    return found


CONVENTIONS = {
    "ordinals": (
        "Hän tuli 3. Päivänä kotiin|.\nOn 12. kerta|.\nAsun 5. kerroksessa|.\nTänään on 21. Marraskuuta|.",
        "Hän lähti 9. Joulukuuta|.\nSe oli vuonna 1998|.\nNyt on 14. päivä|.",
    ),
    "a stop of its own": (
        "mi kama ‖\nsina lape ‖\nona li moku ‖\nmi wile e telo ‖",
        "soweli li tawa ‖\nwaso li kalama ‖\nmi pini ‖",
    ),
    "a stop of two marks": (
        "ᏥᎪᏩᏔ ᎠᎹ|//\nᎠᏍᎦᏯ ᎠᎢ|//\nᎩᏟ ᎦᏟᎭ|//\nᏪᏌ ᎠᎩᎠ|//",
        "ᏲᎾ ᎠᎢ|//\nᎠᏫ ᎦᏟᎭ|//",
    ),
    "a glottal stop first": (
        "Na'e 'alu 'a Sione|.\n'Oku 'ita ia|.\nKuo 'osi e kai|.",
        "Na'e 'eva 'a Mele|.\n'Ikai ke ’uha|.",
    ),
    "a glottal stop last": (
        "Xwa' ri ak'wal|.\nK'o jun tz'i' chila'|.\nUtz ri ja'|.\nXpe ri me's che' ri'|.",
        "Xtzaq ri ixi' chi ya'|.\nK'o jun po' waral|.",
    ),
    "an okina typed otherwise": (
        "Ua ʻai ʻo ia|.\nNani ka ʻāina|.\nUa ʻike au i ka ʻiole|.",
        "Ua 'ōlelo ke ‘elele|.",
    ),
    "a click": (
        "!Gâi tsēs ge|.\nTi !nâb ge a kai|.\nNē !hūb ge a !gom|.\nSa !oas ge|.",
        "Ti !khais ge a !amku|.",
    ),
    "a length mark": (
        "Wa:k ne: tosa|.\nMi:lo ka: sune: pa|.\nTosa he:m lo: pa|.",
        "Ri:su: ne: valo:|, ta:k pa|.",
    ),
    "tones": ("Ni³ ka⁴ ndo¹o⁴|.\nTa¹ xi³ni² ra¹|.\nKu² ña⁴|.", "Ve³ yu⁵ku¹ ti²|.\nSa⁴ ni¹|."),
    "elision": (
        "L'|acqua scende|.\nVedo l'|ora d'|oro|.\nUn'|amica dell'|isola canta|.",
        "La signora guarda l’|erba all'|alba|.",
    ),
    "hyphens": (
        "Un porte|-|clés est là|.\nLe sud|-|est dort|.\nMon grand|-|père lit|.",
        "Le chou|-|fleur de www.mon-jardin.example/a-b et a-b@c-d.example pousse|.",
    ),
    "abbreviations": (
        "Vino el Sr. Ruiz|.\nHabló la Dra. Paz en la avda. Sur|.\nYa es tarde|.",
        "La Dra. Gil vive en la avda. Norte|.\nEs tarde|.",
    ),
    "signs": ("Dit is 10% meer|.\nDaar is 5% oor|.", "Net 73% het gekom|."),
}


@pytest.mark.parametrize("kind", CONVENTIONS)
def test_a_convention_carries_over_to_new_words(kind):
    labelled, expected = map(sentences, CONVENTIONS[kind])
    splitting, _ = Splitting().taught(labelled)
    found = list(splitting(" ".join(each.text for each in expected)))
    assert [(each.tokens, each.text) for each in found] == [(each.tokens, each.text) for each in expected]


@pytest.mark.parametrize("kind", ["ordinals", "a glottal stop first", "a length mark", "tones"])
def test_tokens_without_their_spacing_teach_what_stays_whole(kind):
    labelled, expected = (sentences(each, spacing) for spacing, each in enumerate(CONVENTIONS[kind]))
    found = Splitting().taught(labelled)[0](" ".join(each.text for each in expected))
    assert [each.tokens for each in found] == [each.tokens for each in expected]


def test_one_word_however_common_teaches_nothing_of_others():
    labelled = sentences("\n".join(f"Dit is 'n {word}|." for word in ["hond", "kat", "boom", "huis"] * 10))
    (found,) = Splitting().taught(labelled)[0]("Hy sê 'nee' vir 'n man.")
    assert found.tokens == ["Hy", "sê", "'", "nee", "'", "vir", "'n", "man", "."]


NAMES = ["Okoro", "Banda", "Mensah", "Diallo"]
RAW = " ".join(
    f"We met Capt. {name} at the harbour. The men ran. We ate jam. The evening ended." for name in NAMES
)


def test_raw_text_shows_its_abbreviations_and_what_opens_a_sentence():
    text = "We saw Capt. Zulu eat jam. Zulu took plan B. The men left."
    expected = ["We saw Capt. Zulu eat jam .", "Zulu took plan B .", "The men left ."]
    assert [" ".join(each.tokens) for each in Splitting().taught([], RAW)[0](text)] == expected
    assert list(map(" ".join, tokenize(text))) != expected


def test_raw_text_shows_which_marks_are_letters():
    words = [consonant + vowel for consonant in "kmt" for vowel in "aiu"]
    lettered = " ".join(f"'{word} {word}:n {word}." for word in words)
    quoted = " ".join(f"'{word} {word}' {word}: {word}." for word in words)
    found = [next(Splitting().taught([], raw)[0]("'so: pe:l")).tokens for raw in (lettered, quoted)]
    assert found == [["'so:", "pe:l"], ["'", "so", ":", "pe", ":", "l"]]


def conllu(text):
    rows = []
    for sentence in sentences(text):
        spaces = sentence.space_after or [True] * len(sentence.tokens)
        for number, (word, tag, space) in enumerate(
            zip(sentence.tokens, sentence.tags, spaces, strict=True), 1
        ):
            rows.append("\t".join([str(number), word, "_", tag, *"_" * 5, "_" if space else "SpaceAfter=No"]))
        rows.append("")
    return "\n".join(rows) + "\n"


def test_every_way_in_cuts_alike(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    labelled, new = CONVENTIONS["ordinals"]
    expected = [*(each.tokens for each in sentences(new)), ["We", "met", "Capt.", "Zulu", "ta^", "."]]
    text = " ".join(each.text for each in sentences(new)) + " We met Capt. Zulu ta^."
    files = {
        "a.conllu": conllu(labelled),
        "raw.txt": RAW,
        "new.txt": text,
        "b.jsonl": json.dumps({"text": text}),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)

    def printed(*arguments):
        capsys.readouterr()
        main([*arguments, "--to", "tsv"])
        blocks = capsys.readouterr().out.strip().split("\n\n")
        return [[row.split("\t")[0] for row in block.split("\n") if "\t" in row] for block in blocks]

    main(["train", "a.conllu", "--unlabelled", "raw.txt", "--tokenize", "--letters", "^", *QUICK, "-o", "m"])
    assert printed("tag", "m", "new.txt", "--tokenize") == printed("tag", "m", "b.jsonl") == expected
    assert pickle.loads(pickle.dumps(Tagger.load("m"))).split(text) == expected

    annotator = Annotator("upos", Tagger("crf", order=1), letters="^").fit(read_sentences("a.conllu"), RAW)
    for given in text, read_sentences("new.txt", tokenize=True):
        assert [each.tokens for each in annotator.annotate(given)] == expected

    main(["label", "p", "--text", "a.conllu", "raw.txt", "new.txt", "--tokenize", "--letters", "^"])
    main(["label", "p", "--text", "new.txt", "--tokenize"])
    main(["export", "p", "--checked", "-o", "p.jsonl"])
    assert [each.tokens for each in read_sentences("p.jsonl")][-len(expected) :] == expected


def test_a_model_holds_no_rare_word_of_the_cuts_and_refuses_damaged_ones(tmp_path):
    labelled = sentences("Vedo l'|ora|.\nQui l'|acqua|, zyxq'|wvut|.")
    labelled[1].tags[-3:-1] = None, None
    Annotator("upos", Tagger("crf", order=1)).fit(labelled, RAW + " Qwz. Okoro, Qwz. Banda.").save(
        tmp_path / "m"
    )
    with zipfile.ZipFile(tmp_path / "m") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["header.json"])
    cuts = json.dumps(header["cuts"]).lower()
    assert [word in cuts for word in ("capt", "acqua", "zyxq", "wvut", "qwz")] == [
        True,
        True,
        False,
        False,
        False,
    ]

    header["cuts"]["weights"]["mark"] = "much"
    with zipfile.ZipFile(tmp_path / "m", "w") as archive:
        for name, content in (members | {"header.json": json.dumps(header)}).items():
            archive.writestr(name, content)
    with pytest.raises(InputError, match="damaged"):
        Tagger.load(tmp_path / "m")
