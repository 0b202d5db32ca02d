"""The layouts that other tools export, and the guesses that must not cost a word."""

import json
import warnings

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prgraph.base.errors import InputError
from prgraph.formats import InputWarning

EXPECTED = [
    [("See", "O"), ("Lake", "B-LOC"), ("Umber", "I-LOC"), (".", "O")],
    [("Mara", "B-PER"), ("swims", "O"), ("1/2", "O"), ("miles", "O")],
]


def laid_out(row, before="", after="\n", joiner="\n"):
    return "".join(
        before.format(s=s)
        + joiner.join(row.format(s=s, n=n, w=w, t=t, low=w.lower()) for n, (w, t) in enumerate(sentence, 1))
        + "\n"
        + after
        for s, sentence in enumerate(EXPECTED, 1)
    )


def as_lists(write):
    return "".join(write([w for w, _ in sentence], [t for _, t in sentence]) + "\n" for sentence in EXPECTED)


PLAIN = laid_out("{w}\t{t}")
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.NamedEntity|identifier|value\n\n\n#Text=See Lake Umber.\n"
    "1-1\t0-3\tSee\t_\t_\n1-2\t4-8\tLake\t*[1]\tLOC[1]\n1-3\t9-14\tUmber\t*[1]|*[2]\tLOC[1]|PER[2]\n"
    "1-4\t14-15\t.\t_\t_\n\n2-1\t16-20\tMara\t*\tPER\n2-2\t21-26\tswims\t_\t_\n2-3\t27-30\t1/2\t_\t_\n"
    "2-4\t31-36\tmiles\t_\t_\n"
)
QUIET = {
    "two columns named conll": ("a.conll", laid_out("{w} {t}"), {}),
    "comments as wide as a row": ("a.conll", laid_out("{w} _ _ {t}", "# id a{s} domain=en\n"), {}),
    "comments with a tab": ("a.conll", laid_out("{w} _ _ {t}", "# id a{s}\tdomain=en\n"), {}),
    "prose comments": ("a.tsv", laid_out("{w}\t{t}", "# from the second tape\n"), {}),
    "numbered rows": ("a.tsv", laid_out("{n}\t{w}\t{t}", "#\tsource\t[{s}]\n"), {}),
    "numbered rows, no empty lines": ("a.tsv", laid_out("{n}\t{w}\t{low}\t{t}", after=""), {}),
    "sentence numbers": ("a.tsv", laid_out("{s}\t{n}\t{w}\t{t}", after=""), {}),
    "markup": ("a.vert", '<doc id="1">\n' + laid_out("{w}\t{t}", "<s>\n", "</s>\n") + "</doc>", {}),
    "chunks": (
        "a.tsv",
        laid_out("1.{n}\t{w}\t{t}", "<Sentence id='{s}'>\n1\t((\tNP\n", "\t))\n</Sentence>\n"),
        {},
    ),
    "document start": ("a.tsv", "-DOCSTART- -DOCSTART- O\n" + laid_out("{w} N {t}"), {}),
    "document start, no empty line": ("a.tsv", laid_out("{w}\t{t}", "-DOCSTART-\tO\n"), {}),
    "offsets beside the words": ("a.tsv", laid_out("{w}\t{n}0\t{n}5\t{t}"), {}),
    "ranges in a sheet": (
        "a.csv",
        "sent,id,form,tag\n" + laid_out("{s},{n},{w},{t}", "{s},1-2,both,_\n", ""),
        {},
    ),
    "sheet with no header": ("a.csv", laid_out("{s};{w};{t}", after=""), {}),
    "conllu plus": ("a.conllu", "# global.columns = FORM UPOS LEMMA\n" + laid_out("{w}\t{t}\t{low}"), {}),
    "conllu plus, by name": (
        "a.conllup",
        "# global.columns = ID FORM UPOS X:NE\n" + laid_out("{n}\t{w}\tX\t{t}"),
        {"tag_column": "x:ne"},
    ),
    "conllu, by number": ("a.conllu", laid_out("{n}\t{w}\t_\tX\t_\t{t}\t_\t_\t_\t_"), {"tag_column": 6}),
    "by number": ("a.txt", laid_out("{t} x {w}"), {"token_column": 3, "tag_column": "1", "format": "tsv"}),
    "tag first": ("a.tsv", laid_out("{t}\t{w}"), {"tag_column": 1}),
    "token last": ("a.tsv", laid_out("{t}\t{w}"), {"token_column": 2}),
    "by name": (
        "a.csv",
        "Wort,Art,tag\n" + laid_out("{w},{t},x"),
        {"token_column": "wort", "tag_column": "Art"},
    ),
    "header and number": ("a.tsv", "word\tpos\tner\n" + laid_out("{w}\tX\t{t}"), {"tag_column": 3}),
    "joined by a bar": ("a.iob", laid_out("{w}|N|{t}", after="", joiner=" "), {}),
    "joined by a slash": ("a.txt", laid_out("{w}/{t}", after="", joiner=" "), {"format": "inline"}),
    "python lists": ("a.csv", "tokens,tags\n" + as_lists(lambda w, t: f'"{w}","{t}"'), {}),
    "numpy lists": ("a.tsv", "tokens\ttags\n" + as_lists(lambda w, t: f"{w}\t{t}".replace(",", "")), {}),
    "spaced lists": ("a.csv", "words,labels\n" + as_lists(lambda w, t: f"{' '.join(w)},{' '.join(t)}"), {}),
    "json keys": (
        "a.jsonl",
        as_lists(lambda w, t: json.dumps({"x": w, "y": t})),
        {"token_column": "x", "tag_column": "y"},
    ),
    "offsets": (
        "a.jsonl",
        '{"text": "See Lake Umber.", "label": [[4, 14, "LOC"]]}\n'
        '{"text": "Mara swims 1/2 miles", "entities": [{"start": 0, "end": 4, "label": "PER"}]}\n',
        {"keep_whole": ["1/2"]},
    ),
    "webanno": ("a.tsv", WEBANNO, {}),
}
WARNED = {
    "lemma last": ("a.tsv", laid_out("{w}\t{t}\t{low}"), {}, "read from column 2"),
    "fine tags": ("a.tsv", laid_out("{n}\t{w}\tN\t{t}"), {"column": "xpos"}, "read from column 4"),
    "nested tags": ("a.tsv", laid_out("{n}\t{w}\t{t}\tO"), {}, "read from column 3"),
    "title": ("a.tsv", "Field notes\t\n" + PLAIN, {}, "'Field notes' is taken for a title"),
    "titles apart": ("a.tsv", "My notes\t\nMay 2024\t\n\t\n" + PLAIN, {}, "is taken for a title"),
    "foreign header": ("a.csv", "Wort,Art\n" + laid_out("{w},{t}"), {"token_column": 1}, "'Wort Art'"),
    "slashes in .txt": ("a.txt", laid_out("{w}/{t}", after="", joiner=" "), {}, "word/TAG"),
    "no extension": ("eng.train", laid_out("{w} {t}"), {}, "looks like columns"),
}


@pytest.mark.parametrize(("name", "content", "options"), QUIET.values(), ids=QUIET)
def test_layouts(read, name, content, options):
    assert read(name, content, **options) == EXPECTED


@pytest.mark.parametrize(("name", "content", "options", "message"), WARNED.values(), ids=WARNED)
def test_a_guess_is_announced(read, name, content, options, message):
    with pytest.warns(InputWarning, match=message):
        assert read(name, content, **options) == EXPECTED


def test_a_doubted_first_row_is_read_once_the_tags_are_chosen(read):
    with pytest.warns(InputWarning, match="'Now' is unlike"):
        assert read("a.tsv", "Now\t\n" + PLAIN, tag_column=2)[0][:2] == [("Now", None), ("See", "O")]


@pytest.mark.parametrize(("noun", "verb"), [("NOUN", "VERB"), ("n", "v")])
def test_a_webanno_layer_of_word_classes_has_no_spans(read, noun, verb):
    rows = f"1-1\t0-4\tHens\t{noun}\n1-2\t5-9\tpeck\t{verb}\n1-3\t9-10\t.\t_\n"
    content = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Class|value\n\n" + rows
    assert read("a.tsv", content) == [[("Hens", noun), ("peck", verb), (".", None)]]


def test_elan_s_export_with_a_column_for_each_tier_is_read(read):
    content = "Begin Time - msec\tEnd Time - msec\tmot\tclasse\n" + laid_out("{n}00\t{n}90\t{w}\t{t}")
    assert read("a.tsv", content, token_column="mot", tag_column="classe") == EXPECTED
    with pytest.warns(InputWarning, match="looks like columns"):
        assert read("a.txt", content.replace("mot\tclasse", "token\ttag")) == EXPECTED


@pytest.mark.parametrize("row", ["Word\tNE", "form\tPOS", "#\tO", "<s>\tO", "#x\tnew"])
@pytest.mark.parametrize("line", [1, 3, 5])
def test_a_token_that_resembles_something_else_is_kept(read, row, line):
    lines = PLAIN.split("\n")
    lines.insert(line, row)
    expected = [tuple(line.split("\t")) for line in lines if line]
    assert sum(read("a.tsv", "\n".join(lines)), []) == expected


@pytest.mark.parametrize("options", [{}, {"token_column": 1, "tag_column": 2}])
def test_an_untagged_word_that_could_name_a_column_is_kept(read, options):
    expected = [[("Fill", "VERB"), ("the", "DET"), ("form", None), ("now", "ADV")]]
    assert read("a.csv", "Fill,VERB\nthe,DET\nform,\nnow,ADV\n", **options) == expected


def test_a_sheet_s_first_row_that_may_be_its_header_is_refused_until_it_is_named(read):
    content = "Wort;Art\n" + "Katze;Nomen\nruht;Verb\n\n" * 2
    with pytest.raises(InputError, match="line 1: no header.*by name with token_column="):
        read("a.csv", content, token_column=1, tag_column=2)
    sentences = read("a.csv", content, token_column="Wort", tag_column="Art")
    assert sentences == [[("Katze", "Nomen"), ("ruht", "Verb")]] * 2


@pytest.mark.parametrize("tokenize", [False, True])
@pytest.mark.parametrize("text", ["We watch TV.\nIt is OK.\n", "Hello BOB\nBye ANN\n", "Say a/b or c/d\n"])
@pytest.mark.filterwarnings("ignore:.*untokenised")
def test_text_is_not_taken_for_columns(read, text, tokenize):
    tokens = [token for sentence in read("a.txt", text, tokenize=tokenize) for token, _ in sentence]
    assert "".join(tokens) == "".join(text.split())


@pytest.mark.parametrize(
    "content",
    [
        "the\tart\ncat\tnn\nsat\tvv\nWord\tNE\n",
        "1\tnum\n2\tnum\n3\tnum\n",
        "1\t0.5\t0.2\tX\n2\t0.4\t0.2\tX\n",
    ],
)
def test_short_files_keep_their_first_column(read, content):
    assert read("a.tsv", content) == [[(row.split()[0], row.split()[-1]) for row in content.splitlines()]]


def test_a_partly_tagged_sheet_saved_as_text(read):
    with pytest.warns(InputWarning, match="looks like columns"):
        sentences = read("a.txt", "Vi\tPRON\nsåg\t\n\t\n" * 3)
    assert sentences == [[("Vi", "PRON"), ("såg", None)]] * 3


def test_numbers_as_tags_in_a_txt_file(read):
    with pytest.warns(InputWarning, match="looks like columns"):
        sentences = read("a.txt", "Vi 0\nsåg 0\nUme LOC\n\n" * 4)
    assert sentences == [[("Vi", "0"), ("såg", "0"), ("Ume", "LOC")]] * 4


def test_spans_by_offset_cut_tokens_and_hold_sentences_together(read):
    record = {"text": "Mo. Orvi-bound ships sank. Sad.", "label": [[0, 8, "LOC"], [4, 8, "PER"]]}
    with pytest.warns(InputWarning, match="overlap"):
        first, second = read("a.jsonl", json.dumps(record))
    assert first[:4] == [("Mo", "B-LOC"), (".", "I-LOC"), ("Orvi", "I-LOC"), ("-bound", "O")]
    assert second == [("Sad", "O"), (".", "O")]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.tsv", "Notes\t\n" + PLAIN, {}, "line 1: 'Notes' is unlike the rows below.*tag_column="),
        ("a.tsv", "Notes\n\n" + PLAIN, {}, "line 1: 'Notes' is unlike"),
        ("a.tsv", "Wort\tWortart\n" + PLAIN, {}, "line 1: 'Wort Wortart' is unlike"),
        ("a.tsv", "word\ttag\nWort\tWortart\n" + PLAIN, {}, "line 2: 'Wort Wortart' is unlike"),
        ("a.csv", "sent,word,tag\nNr,(text),(class)\n" + laid_out("{s},{w},{t}"), {}, "line 2: .* unlike"),
        ("a.tsv", PLAIN.replace("swims\tO", "O"), {}, "line 7: the row has a tag but no token"),
        ("a.tsv", laid_out("{w} N {t}").replace("swims", ""), {}, "line 7: the row has a tag but no token"),
        ("a.tsv", "a\tX\t\nb\tY\tsure?\nc\tX\t\n", {}, r"column 3 \(sure\?\) may hold notes.*tag_column="),
        ("a.tsv", laid_out("{w}\t{t}\tsure"), {}, "column 3 .* may hold notes.*tag_column="),
        ("a.tsv", "Notes\t\nMay 2024\t\n\t\n" + PLAIN, {}, "line 1: 'Notes' is unlike"),
        ("a.tsv", laid_out("{t}\t{w}"), {}, "line 1: .*swapped.*token_column="),
        (
            "a.txt",
            "Begin Time - msec\tmot\tclasse\n" + laid_out("{n}00\t{w}\t{t}"),
            {},
            "ELAN.*token_col",
        ),
        ("a.txt", laid_out("tx\tA\t{n}00\t{n}90\t{w}\ta.eaf", after=""), {}, "ELAN"),
        ("a.txt", "\\ref 1\n\\tx hens peck\n\\ps n v\n", {}, "Toolbox.*sed -n"),
        ("a.txt", "\\ref 1\n\\tx hens peck\n", {"tokenize": True}, "Toolbox"),
        ("a.txt", laid_out("words\tA\t0:0{n}.2\t0:0{n}.9\t{w}", after=""), {}, "ELAN.*Separate column"),
        ("a.tsv", laid_out("words\t\t{n}00\t{n}90\t90\t{w}", after=""), {}, "ELAN"),
        ("a.tsv", PLAIN, {"tag_column": 5}, "there is no column 5"),
        ("a.tsv", PLAIN, {"tag_column": "ner"}, "no header names the column 'ner'"),
        ("a.tsv", PLAIN, {"tag_column": 0}, "number from 1"),
        ("a.conllu", "1\ta" + "\t_" * 8, {"tag_column": "ner"}, "choose from FORM LEMMA"),
        ("a.iob", "a|O b|O c|O d|O e|O f\n", {}, r"line 1: 'f' is not written as word\|TAG"),
        ("a.csv", "tokens,tags\n\"['a', 'b']\",\"[0, 1]\"", {}, "line 2: .*not class numbers"),
        (
            "a.csv",
            "id,text\n1,We all went home.\n2,It was a long way.\n",
            {"token_column": 2},
            "line 1: .*sentences",
        ),
        ("a.txt", b"\x1f\x8b\x08\0\0", {}, "if it is compressed"),
        ("a.jsonl", '{"text": "Hi", "label": [[0, 9, "X"]]}', {}, "line 1: the offsets 0 to 9"),
        ("a.tsv", WEBANNO.replace("identifier", "kind"), {}, r"WebAnno.*4 \(kind\), 5 \(value\)"),
    ],
)
def test_refusals(read, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read(name, content, **options)


TRICKY = "hen Word form token # #x ## <s> </s> <unk> 1 2 3-4 1.1 (( )) _ a/b = TV OK. ['a'] sep="
tokens = st.sampled_from(TRICKY.split())
tags = st.sampled_from(["NOUN", "NE", "POS", "O", "noun", "0", "_"])
WRITERS = {
    "tabs.tsv": lambda rows: "".join(f"{token}\t{tag}\n" for token, tag in rows) + "\n",
    "spaces.conll": lambda rows: "".join(f"{token} {tag}\n" for token, tag in rows) + "\n",
    "wide.txt": lambda rows: "".join(f"{token}\tx\t{tag}\n" for token, tag in rows) + "\n",
    "a.csv": lambda rows: "".join(f"{token},{tag}\n" for token, tag in rows) + "\n",
    "a.conllu": lambda rows: (
        "".join(f"{n}\t{w}\t_\t{t}" + "\t_" * 6 + "\n" for n, (w, t) in enumerate(rows, 1)) + "\n"
    ),
    "a.jsonl": lambda rows: json.dumps({"tokens": [token for token, _ in rows]}) + "\n",
    "a.iob": lambda rows: " ".join(f"{token}|{tag}" for token, tag in rows) + "\n",
    "raw.txt": lambda rows: " ".join(token for token, _ in rows) + "\n",
}
# A spreadsheet leaves a gap empty. With no tag beside it, <s> is rightly taken for markup.
WRITERS |= {
    f"gaps_{name}": lambda rows, write=WRITERS[name]: write(
        [(token, "" if tag in ("_", "0") and token.isalnum() else tag) for token, tag in rows]
    )
    for name in ("tabs.tsv", "wide.txt", "a.csv")
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(content=st.lists(st.lists(st.tuples(tokens, tags), min_size=1, max_size=5), min_size=1, max_size=4))
def test_every_token_is_kept_unless_the_user_is_told(read, name, content):
    # A first row may rightly be taken for a header.
    content = [[("hen", "NOUN"), ("hen", "NOUN")], *(rows + [("end", "O")] for rows in content)]
    with warnings.catch_warnings(record=True, action="always") as told:
        try:
            sentences = read(name, "".join(map(WRITERS[name], content)))
        except InputError:
            return
    kept = [[token for token, _ in rows] for rows in sentences]
    assert kept == [[token for token, _ in rows] for rows in content] or (told and name.endswith(".txt"))
