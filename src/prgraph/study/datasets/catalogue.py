"""Every corpus that the workflow knows by name. docs/corpora.md gives their sources and licences."""

from dataclasses import dataclass
from typing import Any

from prgraph.base.errors import InputError

_GITHUB = "https://raw.githubusercontent.com"
_NLTK_PACKAGES = f"{_GITHUB}/nltk/nltk_data/gh-pages/packages/corpora"
_UD_RELEASE = "2.16"
_MASAKHAPOS_COMMIT = "a42273eb27d37f3dedfc3914bfccb88199e10454"
_PYSTRUCT_COMMIT = "957193a40f3933ae5709336d46289c8ad4a60b7a"
_SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Published:
    """Files served one by one under `url`, and kept in a mirror's subfolder `folder`."""

    url: str
    folder: str


@dataclass(frozen=True)
class Packaged:
    """Files in the zip at `url`, and in the subfolder `folder` of nltk_data's `corpora`."""

    url: str
    folder: str

    @property
    def package(self) -> str:
        return self.folder.partition("/")[0]


@dataclass(frozen=True)
class Generated:
    """A toy language, made from a seed."""

    seed: int


@dataclass(frozen=True)
class Dataset:
    """`files` are in reading order. `universal` says that the tags are among the twelve."""

    title: str
    sentences: int
    tokens: int
    origin: Published | Packaged | Generated
    files: tuple[str, ...]
    format: str
    """One that `readers.py` knows, or `module:function` of a reader from the files' paths to a Corpus."""
    universal: bool = True
    sha256: str | None = None
    """`obtain.checksum` of the files. It covers their content, so repacking a zip keeps it."""
    has_words: bool = True
    balanced: bool = False
    """Whether a labelled sample holds each tag sequence equally often."""


def _nltk(folder: str) -> Packaged:
    return Packaged(f"{_NLTK_PACKAGES}/{folder.partition('/')[0]}.zip", folder)


def _universal_treebank(code: str, title: str, sentences: int, tokens: int, sha256: str) -> Dataset:
    origin = _nltk(f"universal_treebanks_v20/std/{code}")
    files = tuple(f"{code}-universal-{split}.conll" for split in _SPLITS)
    return Dataset(title, sentences, tokens, origin, files, "conllx", sha256=sha256)


def _universal_dependencies(
    code: str, treebank: str, sentences: int, tokens: int, splits: tuple[str, ...] = _SPLITS, **fields: Any
) -> Dataset:
    title, name = treebank.replace("_", " ").split("-")
    origin = Published(f"{_GITHUB}/UniversalDependencies/UD_{treebank}/r{_UD_RELEASE}", f"ud-{_UD_RELEASE}")
    files = tuple(f"{code}_{name.lower()}-ud-{split}.conllu" for split in splits)
    return Dataset(title, sentences, tokens, origin, files, "conllu", **fields)


def _masakhapos(code: str, title: str, sentences: int, tokens: int, sha256: str) -> Dataset:
    url = f"{_GITHUB}/masakhane-io/masakhane-pos/{_MASAKHAPOS_COMMIT}/data/{code}"
    origin, files = Published(url, f"masakhapos/{code}"), tuple(f"{split}.txt" for split in _SPLITS)
    return Dataset(title, sentences, tokens, origin, files, "tsv", universal=False, sha256=sha256)


def _toy(title: str, seed: int, tokens: int) -> Dataset:
    return Dataset(title, 300, tokens, Generated(seed), ("toy.tsv",), "tsv")


DATASETS: dict[str, Dataset] = {
    "en": Dataset(
        "English",
        3_914,
        94_084,
        origin=_nltk("treebank/combined"),
        files=tuple(f"wsj_{number:04}.mrg" for number in range(1, 200)),
        format="penn",
        sha256="d976c006e67fd6e7f254c147b6da343d16b2053925ceba996369dafa40c0ad3d",
    ),
    "de": _universal_treebank(
        "de", "German", 15_918, 293_460, "7effb31de31cde3f437a434dd0bdb2381a8fe753854b77247957e383fb783cca"
    ),
    "es": _universal_treebank(
        "es", "Spanish", 16_007, 424_425, "3e199a4432eeeec99eb4560cc89857a5e4034defb948717c832e37190870d530"
    ),
    "pt": Dataset(
        "Portuguese",
        9_266,
        211_852,
        origin=_nltk("floresta"),
        files=("Floresta_7.4.ptb",),
        format="floresta",
        sha256="dfe28304b88e8519eba29b7245d62c14bd8a321b13438f1f888bd25d57d0160b",
    ),
    "da": _universal_dependencies(
        "da",
        "Danish-DDT",
        1_129,
        20_355,
        splits=("dev", "test"),
        sha256="a4a4f6dcfca6189085a1391b3265f3b7104a21efc964b796744aada7b9f53aa9",
    ),
    "sl": Dataset(
        "Slovene",
        6_689,
        112_278,
        origin=_nltk("mte_teip5"),
        files=("oana-sl.xml",),
        format="multext",
        sha256="2bef319027fc7bef4ed4c78b58aaa41002a58fbc7c69f658b6a9241d90641158",
    ),
    "sv": _universal_treebank(
        "sv", "Swedish", 6_159, 96_319, "7e740f1faf4f52a3cdade7ac9b274d81c3edcdd341e232afd5254204d89a8b38"
    ),
    "el": _universal_dependencies(
        "el",
        "Greek-GDT",
        2_521,
        63_441,
        sha256="20095abc3642ad47cb357b7a66c780bb407b4b1620debd39f3c8c95d84f9c56d",
    ),
    "it": _universal_treebank(
        "it", "Italian", 7_189, 167_873, "56ed5926b5f26b392fbd6266d5d3636084bf51ca47277e18f8ad07067c9edeff"
    ),
    "nl": Dataset(
        "Dutch",
        7_136,
        140_780,
        origin=_nltk("alpino"),
        files=("alpino.xml",),
        format="alpino",
        sha256="e9c5b7b920cba8e430ba999f7c7b8a03e5553c3df7c655e0dc7e7c96d3922036",
    ),
    "af": _universal_dependencies(
        "af",
        "Afrikaans-AfriBooms",
        1_934,
        49_258,
        universal=False,
        sha256="8ec24f1d98ab1d54205839b22e3268dc0a13194912bdab87f6bf7203ced28b15",
    ),
    "ga": _universal_dependencies(
        "ga",
        "Irish-IDT",
        905,
        20_109,
        splits=("dev", "test"),
        universal=False,
        sha256="c2cd5b7a7baa2bd0909e0cc9c177a8730df25a196251c62b59e4c95033e0b743",
    ),
    "tr": _universal_dependencies(
        "tr",
        "Turkish-IMST",
        2_200,
        20_574,
        splits=("dev", "test"),
        universal=False,
        sha256="e5a4b505ecfbeae1c82b31ec14c4b66f39e6905917abf189215c5898b37020c7",
    ),
    "gd": _universal_dependencies(
        "gd",
        "Scottish_Gaelic-ARCOSG",
        1_204,
        21_240,
        splits=("dev", "test"),
        universal=False,
        sha256="37a7ad8446bfaa48d77e976c861514e850d20f004b2ab29b3d4c5f9851c5f2e2",
    ),
    "nl_ud": _universal_dependencies(
        "nl",
        "Dutch-Alpino",
        1_314,
        22_587,
        splits=("dev", "test"),
        universal=False,
        sha256="cca48e2133743a0eaff2cd455760104cb13447284a3a0a3799fe17d08d9aa37d",
    ),
    "swa": _masakhapos(
        "swa", "Swahili", 1_384, 40_789, "48b828d21c186d13a97757f2328261c2cdc9e2ab53878050b0f89019f06d9d4b"
    ),
    "xho": _masakhapos(
        "xho", "Xhosa", 1_503, 25_313, "1a8760ce0c7a415c7724efb74635ff43dc5caf8994f3e24843302e1fa3d96648"
    ),
    "yor": _masakhapos(
        "yor", "Yoruba", 1_784, 43_598, "742a2c0f2338ec65280bbdc5c3fe8bc42cf757ae26838985707dd375a326b58f"
    ),
    "ocr": Dataset(
        "Handwriting",
        6_877,
        52_152,
        origin=Published(f"{_GITHUB}/pystruct/pystruct/{_PYSTRUCT_COMMIT}/pystruct/datasets", "ocr"),
        files=("letters.pickle",),
        format="prgraph.study.datasets.handwriting:read_letters",
        universal=False,
        sha256="66ec857cacdf6d0cacb3f8e28b4c75550ef94b0d034011d92b1749a6d5bf7a7a",
        has_words=False,
        balanced=True,
    ),
    "toy": _toy("Toy", 1, 3_268),
    "toy2": _toy("Second toy", 2, 3_298),
}

TUNING_LANGUAGES = ("en", "de", "sv", "sl", "af", "swa", "yor", "xho")
CUTTING_TUNING_LANGUAGES = ("af", "en", "ga")
MORPHOLOGY_TUNING_LANGUAGES = ("af", "el", "ga", "tr")
PARSING_TUNING_LANGUAGES = ("af", "ga")


def dataset(language: str) -> Dataset:
    if language not in DATASETS:
        raise InputError(f"there is no corpus named {language!r}; choose from {', '.join(DATASETS)}")
    return DATASETS[language]
