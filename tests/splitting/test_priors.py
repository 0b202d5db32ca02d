"""Running text into sentences and words, with no labels."""

import json
import textwrap

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph import InputError, read_sentences, tokenize
from prgraph.formats.documents import extents
from prgraph.splitting import cutter
from prgraph.splitting.teaching import kept_whole


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("It rained, so we left. Didn't you?", {}, "It rained , so we left .|Didn't you ?"),
        (
            "A well-fed 🐐 ate 3.5 kg... (see https://a.example/b?c=D).",
            {},
            "A well-fed 🐐 ate 3.5 kg ... ( see https://a.example/b?c=D ) .",
        ),
        ("O\u0323\u0300re\u0323\u0301 mi de\u0301.", {}, "O\u0323\u0300re\u0323\u0301 mi de\u0301 ."),
        ("बारिश हुई। हम घर गए।", {}, "बारिश हुई ।|हम घर गए ।"),
        ("我喜欢音乐。你呢？", {}, "我 喜欢 音乐 。|你 呢 ？"),
        ("新型コロナウイルスCOVID-19の感染者", {}, "新型 コロナ ウイルス COVID-19 の 感染 者"),
        (
            "请看https://a.example/b或写信a@b.example给我。好",
            {},
            "请看 https://a.example/b 或 写信 a@b.example 给 我 。|好",
        ),
        (
            "A title\nThe line is\nwrapped here.\nNext one.",
            {},
            "A title|The line is wrapped here .|Next one .",
        ),
        ("Sie lebt in Baden-\nWürttemberg.", {}, "Sie lebt in Baden-Württemberg ."),
        ("ma⁵⁵ tɕi²¹ ŋa³³.", {}, "ma⁵⁵ tɕi²¹ ŋa³³ ."),
        ("Both rivers¹ and lakes² froze.", {}, "Both rivers ¹ and lakes ² froze ."),
        ("no marks here\nnor here", {}, "no marks here|nor here"),
        ("So; Be it. Τι κάνεις; Καλά.", {}, "So ; Be it .|Τι κάνεις ;|Καλά ."),
        ("Ask Prof. Li.", {"language": "en"}, "Ask Prof. Li ."),
        ("Ta:mi loru: ’ek !xoo.", {"letters": ":'!"}, "Ta:mi loru: ’ek !xoo ."),
        ("Dr. Ott ist hier. Er kam. Gut.", {"language": "de"}, "Dr. Ott ist hier .|Er kam .|Gut ."),
        ("Ask Mr. Li.", {"language": "en_GB"}, "Ask Mr. Li ."),
        ("The U.S. Navy left.", {"keep_whole": ["U.S."]}, "The U.S. Navy left ."),
        ("'N Hond sien 'n kat, 'nee'.", {"keep_whole": ["'n"]}, "'N Hond sien 'n kat , ' nee ' ."),
    ],
)
def test_tokenize(text, options, expected):
    assert tokenize(text, **options) == [part.split() for part in expected.split("|")]


CUT = {
    "initials": [
        "Письмо принёс А. С. Лунин вчера.|Он ушёл.",
        "Het boek van J.W. Maas ligt hier.|Dat weet Th. Brink ook.",
        "Ho visto É. Marchetti ieri.|Poi è partito.",
        "So did I.|Then we left.",
        "आर. के. वर्मा कल आए।|वे थके थे।",
        "وصل د. سمير أمس.|ثم نام.",
    ],
    "quotations": [
        "„Kommst du mit?“ fragte sie.|»Nein!« rief er.",
        "«¿Vienes?», preguntó.|¿Y tú?|¡Claro!",
        "— Ты идёшь? — спросила она.|— Нет! — ответил он.",
        "« Tu viens ? » demanda-t-elle.|Il a crié : «\u00a0Non\u202f!\u00a0»|« Bien. »|Elle part.",
        "Ze zei: ‘Het regent.’|'t Was koud.|'s Avonds sliep hij.",
        'He said " go home . "|We went.',
        "“तुम कहाँ हो?” माँ ने पूछा।|उसने कहा, “घर पर हूँ!”|सब हँसे।",
        "他说：“下雨了。”|“走吧！”她喊。|大家都走了。",
        "「寒いね。」と母が言った。|雪だ。",
        "Hän tuli (vihdoin!) Ouluun.|(Se oli eilen.)|Nyt sataa.",
    ],
    "notes": [
        "Jezioro zamarza.[12][13]|Wyspa jest pusta.[a]|Nikt tam nie mieszka.",
        "Der See friert zu.¹|Die Insel ist kahl.²³|Dort wohnt niemand.*|Gut.",
        "The lake freezes.[citation needed]|It is deep. [3]|Few swim.14|Some do.",
        "湖は凍る。[4]|島は小さい。",
        "झील जम जाती है।[२]|द्वीप छोटा है।",
    ],
    "stops": [
        "Նա եկավ։|Մենք գնացինք:|Լավ է։",
        "وہ آیا۔|کیا تم آئے؟|ہاں۔",
        "ዝናብ ዘነበ።|ልጁ መጣ፡፡|እናቱ ሄደች::|ጥሩ ነው።",
        "সে এল|¦আমরা গেলাম।",
        "ဒီနေ့ မိုးရွာတယ်။|ငါ အိမ်ပြန်မယ်။",
        "ខ្ញុំទៅផ្ទះ។|គាត់មកហើយ។",
        "ཆར་པ་འབབ།|ང་ནང་ལ་འགྲོ།",
        "წვიმა მოვიდა.|ჩვენ სახლში წავედით.",
        "비가 온다.|나는 집에 간다.",
        "Kuyana.|uThemba ufikile.",
        "1. Boil the water.|2. Add salt.",
    ],
}


@pytest.mark.parametrize("text", [text for texts in CUT.values() for text in texts])
def test_sentences_end_where_the_bars_are(text):
    expected = [each.replace("¦", "|") for each in text.replace("|¦", "¦|").split("|")]
    found = tokenize(("" if regex.search(r"\p{Han}", text) else " ").join(expected))
    assert ["".join(each) for each in found] == ["".join(each.split()) for each in expected]


@pytest.mark.parametrize(
    "token",
    [
        *("https://a.example/x_(y)?q=1-2", "a.example/river-map", "ftp://a.example/b", "example.org"),
        *("ana-maria.p+x@posta.example", "@ana_m", "12:30", "1\u00a0200,5", "col·lecció", 'צה"ל'),
        *("ʻōlelo", "ma1ka3", "ka³ni²", "ta꞉", "ma˥˩", "می\u200cروم", "z.B.", "Ein-"),
    ],
)
def test_these_stay_whole(token):
    assert tokenize(f"So ({token}, so) {token} so.") == [["So", "(", token, ",", "so", ")", token, "so", "."]]


PROSE = [
    "Am Morgen fuhr der Bauer mit Anna und Paul nach Lindau, wo 14 Boote im Hafen lagen. Dort kauften sie "
    "Brot, Käse und Milch für die Reise nach Bregenz. Am Abend kamen alle müde zurück.",
    "ذهب الفلاح إلى السوق في الصباح واشترى خبزا وجبنا ثم عاد إلى بيته قبل الظهر. وفي المساء جلس مع "
    "أولاده أمام الباب وحكى لهم قصة طويلة عن البحر. ثم ناموا جميعا.",
    "早上农夫带着两个孩子去了河边的市场，在那里买了面包和牛奶，然后沿着小路慢慢走回家。晚上他们坐在门前，"
    "听奶奶讲了一个很长很长的故事。后来大家都睡了。",
]


@pytest.mark.parametrize("width", [32, 45, 60])
@pytest.mark.parametrize("prose", PROSE)
def test_wrapping_changes_nothing(prose, width, tmp_path):
    lines = textwrap.fill(prose, width if " " in prose else width // 2)
    text = f"Kapitel\n\n{lines}\n\n{lines}\n"
    expected = [["Kapitel"], *tokenize(prose) * 2]
    assert tokenize(text) == tokenize(text.replace("\n", "\r\n")) == expected
    if " " in prose:
        (tmp_path / "a.jsonl").write_text(json.dumps({"text": text}))
        assert [each.tokens for each in read_sentences(tmp_path / "a.jsonl")] == expected


def test_an_empty_line_opens_a_paragraph(tmp_path):
    for text, expected in (("One. Two.\nThree.\n\nFour.", "1001"), ("\nOne.\nTwo.\n\n", "00")):
        (tmp_path / "a.txt").write_text(text)
        found = read_sentences(tmp_path / "a.txt", tokenize=True)
        assert [each.opens_paragraph for each in found] == [flag == "1" for flag in expected]


def test_lines_that_are_not_wrapped_stay_apart():
    lines = [
        "The Annual Report of the Harbour Board",
        "Trade grew in the U.S.",
        "Nobody expected that at all.",
    ]
    lines += [
        "The ferry ran on every day of the year.",
        "Costs of the new jetty",
        "It was cheap to build, they say.",
    ]
    assert len(tokenize("\n".join(lines))) == len(lines)
    assert len(tokenize("\n".join(lines[::2][:2]))) == 2


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Мы купили карто-\nшку и хлеб.", "картошку"),
        ("Wir kaufen Kar\u00ad\ntoffeln ein.", "Kartoffeln"),
        ("Anak-anak tidur, dan anak-\nanak bangun.", "anak-anak"),
        ("Der Ein-\nund Ausgang ist dort.", "Ein-"),
        ("See https://a.example/river-\nmap for more.", "https://a.example/river-map"),
    ],
)
def test_a_word_that_is_broken_at_a_lines_end_is_mended(text, word):
    (found,) = tokenize(text)
    assert word in found and extents(found, text)


def test_batches_leave_no_trace(monkeypatch):
    text = " ".join(text.replace("|", " ") for text in CUT["quotations"] + CUT["notes"]) * 3
    whole = tokenize(text)
    monkeypatch.setattr(cutter, "_BATCH", 7)
    assert tokenize(text) == whole


def test_what_the_labelled_sentences_keep_whole():
    labelled = [["The", "U.S.", "said."], ["'n", "học sinh", "well-fed"], ["said", "."], ["he", "said", "."]]
    assert kept_whole(labelled) == ["'n", "học sinh"]
    assert tokenize("Học sinh học.", keep_whole=kept_whole(labelled)) == [["Học sinh", "học", "."]]


def test_a_language_is_a_code():
    with pytest.raises(InputError, match="'German' is not a language code"):
        tokenize("Hallo.", language="German")


@settings(max_examples=150)
@given(
    st.text(st.sampled_from("aA1 .'-@\n\r\u0301字ก🐐。\u00a0") | st.characters(categories=["L", "P", "Z"]))
)
def test_no_character_is_lost(text):
    sentences = tokenize(text, language="de", keep_whole=["a.", "'a", "a a"])
    assert all(sentence and all(token == token.strip() != "" for token in sentence) for sentence in sentences)
    assert extents(sum(sentences, []), text) is not None
    if not regex.search(r"[-\u2010]\s*[\r\n]", text):
        assert "".join("".join(sum(sentences, [])).split()) == "".join(text.split())
