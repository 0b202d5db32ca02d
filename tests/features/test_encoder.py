"""The frozen encoder, on tiny random models, against running the whole model by hand."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from prgraph import Annotator, Corpus, InputError, Labeller, NumericalError, Sentence, Tagger
from prgraph.base.progress import listening
from prgraph.features import encoder
from prgraph.features.encoder import check_encoder, encode, middle_layers
from prgraph.features.kept_states import Keeping, states_of
from prgraph.numeric.parallel import use_threads

LETTERS = "abcdefgh"
HIDDEN = 16
# Subwords that fit between the special tokens; every letter is one subword.
ROOM = 16


def save_tokenizer(folder):
    import tokenizers
    import transformers

    names = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", *LETTERS, *(f"##{letter}" for letter in LETTERS)]
    core = tokenizers.Tokenizer(
        tokenizers.models.WordPiece({name: i for i, name in enumerate(names)}, unk_token="[UNK]")
    )
    core.normalizer = tokenizers.normalizers.BertNormalizer()
    core.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    core.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, cls_token="[CLS]", pad_token="[PAD]", sep_token="[SEP]", unk_token="[UNK]"
    ).save_pretrained(folder)


def save_model(kind, folder, seed=0):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=4 + 2 * len(LETTERS),
        hidden_size=HIDDEN,
        num_hidden_layers=6,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=ROOM + 4,
        pad_token_id=1,
        initializer_range=0.3,
        **({"attention_window": 4} if kind == "longformer" else {}),
    )
    model = transformers.AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    save_tokenizer(folder)
    return model, str(folder)


@pytest.fixture(scope="module", params=["xlm-roberta", "bert"])
def saved(request, tmp_path_factory):
    """A six-layer model and the folder that it is saved in."""
    return save_model(request.param, tmp_path_factory.mktemp("encoder"))


def by_hand(model, words):
    import torch

    ids = [4 + LETTERS.index(c) + len(LETTERS) * (i > 0) for word in words for i, c in enumerate(word)]
    with torch.no_grad():
        hidden = model(torch.tensor([[0, *ids, 2]]), output_hidden_states=True).hidden_states
    summed = (hidden[2] + hidden[3] + hidden[4])[0, 1:-1].numpy()
    return np.array([part.mean(0) for part in np.split(summed, np.cumsum([len(w) for w in words])[:-1])])


def random_sentences(count):
    rng = np.random.default_rng(0)
    return [
        ["".join(rng.choice(list(LETTERS), rng.integers(1, 4))) for _ in range(rng.integers(1, 6))]
        for _ in range(count)
    ]


@pytest.mark.parametrize(("depth", "first", "last"), [(1, 1, 1), (2, 1, 1), (6, 2, 4), (24, 8, 16)])
def test_middle_layers_scale_with_depth(depth, first, last):
    assert middle_layers(depth) == range(first, last + 1)


def test_states_match_the_whole_model_run_sentence_by_sentence(saved):
    model, folder = saved
    sentences = random_sentences(12)
    states = encode(sentences, folder)
    assert states.dtype == np.float32
    np.testing.assert_allclose(states, np.concatenate([by_hand(model, s) for s in sentences]), atol=1e-4)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", ["longformer", "modernbert", "xlm-roberta-xl", "albert"])
def test_models_that_cannot_simply_be_cut_give_the_same_states(kind, tmp_path):
    model, folder = save_model(kind, tmp_path)
    sentences = random_sentences(6)
    expected = np.concatenate([by_hand(model, sentence) for sentence in sentences])
    np.testing.assert_allclose(encode(sentences, folder), expected, atol=1e-3)


def test_the_layers_above_the_middle_are_not_run(saved):
    assert len(encoder._load(saved[1]).model.encoder.layer) == 4


def test_a_model_refuses_another_revision_of_its_encoder(tmp_path):
    words, (_, folder) = [["ab", "cd"], ["ef", "gh"]], save_model("bert", tmp_path / "encoder")
    Tagger("joint_encoder", encoder=folder).fit(words, [["D", "N"]] * 2).save(tmp_path / "model")
    save_model("bert", folder, seed=1)
    encoder._load.cache_clear()
    with pytest.raises(InputError, match="not the revision that the model was trained with"):
        Tagger.load(tmp_path / "model").predict(words)
    save_model("bert", folder)
    encoder._load.cache_clear()
    assert Tagger.load(tmp_path / "model").predict(words) == [["D", "N"]] * 2


def test_a_long_sentence_is_read_through_overlapping_windows(saved):
    model, folder = saved
    words = [str(letter) for letter in np.random.default_rng(1).choice(list(LETTERS), 30)]
    expected = [by_hand(model, words[:16])[:12], by_hand(model, words[8:24])[4:12]]
    expected.append(by_hand(model, words[14:])[6:])
    np.testing.assert_allclose(encode([["ab"], words], folder)[1:], np.concatenate(expected), atol=1e-4)


def test_a_word_longer_than_the_window_is_one_average(saved):
    long, short = encode([["ab" * 40, "c"]], saved[1])
    assert 0 < np.linalg.norm(long) < 2 * np.linalg.norm(short)


def test_a_word_with_no_subword_is_read_as_unknown(saved):
    unknown = encode([["ab", "z", "c"]], saved[1])
    for word in ("\N{SOFT HYPHEN}", "", " "):
        np.testing.assert_array_equal(encode([["ab", word, "c"]], saved[1]), unknown)


def test_empty_sentences_take_no_rows(saved):
    assert encode([], saved[1]).shape == encode([[]], saved[1]).shape == (0, HIDDEN)
    np.testing.assert_array_equal(encode([[], ["ab"], []], saved[1]), encode([["ab"]], saved[1]))


def test_threads_change_nothing_and_progress_counts_batches(saved):
    import torch

    sentences, calls, before = random_sentences(400), [], torch.get_num_threads()
    with use_threads(3), listening(lambda stage, *call: calls.append(call)):
        states = encode(sentences, saved[1])
    np.testing.assert_array_equal(states, encode(sentences, saved[1]))
    assert len(calls) > 3
    assert calls == [(done + 1, len(calls)) for done in range(len(calls))]
    assert torch.get_num_threads() == before


def test_the_model_loads_once_and_silently(saved, tmp_path, capfd):
    folder = shutil.copytree(saved[1], tmp_path / "copy")
    capfd.readouterr()
    first = encode([["ab"]], str(folder))
    shutil.rmtree(folder)
    np.testing.assert_array_equal(encode([["ab"]], str(folder)), first)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer*"])
def test_an_incomplete_folder_gives_one_line(saved, tmp_path, lost):
    folder = shutil.copytree(saved[1], tmp_path / "copy", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(InputError, match=r"\A[^\n]*encoder[^\n]*copy[^\n]*\Z"):
        encode([["ab"]], str(folder))


def test_weights_that_are_not_finite_stop_the_run(saved, tmp_path):
    model = type(saved[0]).from_pretrained(saved[1])
    model.get_input_embeddings().weight.data[4] = np.nan
    model.save_pretrained(tmp_path)
    save_tokenizer(tmp_path)
    with pytest.raises(NumericalError):
        encode([["ab"]], str(tmp_path))


def test_check_accepts_a_model_and_rejects_a_missing_folder(saved, tmp_path):
    check_encoder(saved[1])
    with pytest.raises(InputError, match=r"\Acannot load the encoder [^\n]*absent[^\n]*\Z"):
        check_encoder(str(tmp_path / "absent"))


def test_a_missing_extra_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install 'prgraph\[encoder\]'"):
        check_encoder(str(tmp_path))


def test_importing_the_module_does_not_import_torch():
    code = "import sys, prgraph.features.encoder; assert not {'torch', 'transformers'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_joint_encoder_trains_saves_and_tags_through_its_encoder(saved, tmp_path):
    words = [["ab", "cd"], ["ef", "gh"], ["ab", "gh"], ["ef", "cd"] * ROOM]
    tagger = Tagger("joint_encoder", encoder=saved[1]).fit(words, [["D", "N"], ["D", "N"], None, None])
    assert tagger.transduction_[2] == ["D", "N"]
    tagger.save(tmp_path / "model")
    assert Tagger.load(tmp_path / "model").tag(words) == tagger.tag(words)
    assert Tagger("joint_plus").fit(words, [["D", "N"], ["D", "N"], None, None]).tag(words) != tagger.tag(
        words
    )


def test_a_parser_reads_the_encoders_states_and_is_saved_with_them(saved, tmp_path):
    tree = {"head": ["2", "0"], "deprel": ["det", "root"]}
    labelled = [Sentence(words, ["D", "N"], columns=tree) for words in (["a", "bc"], ["d", "ef"])]
    annotator = Annotator("head", Tagger("joint_encoder", encoder=saved[1])).fit(labelled, [["a", "gh"]] * 3)
    annotator.save(tmp_path / "model")
    loaded, new = Annotator.load(tmp_path / "model"), [["a", "bc"], ["h", "bc"]]
    found = loaded.annotate(new, confidence=True)
    assert found == annotator.annotate(new, confidence=True) and found[0].columns == tree
    corpus = Corpus.from_sentences(new, [["D", "N"]] * 2)
    vectors = loaded._pipeline.later["parser"].reader(corpus, None).vectors
    assert not np.allclose(vectors[1], vectors[3])  # One word in two contexts.


def test_kept_states_are_the_encoders_and_each_sentence_is_encoded_once(saved, tmp_path, monkeypatch):
    words, asked = [["a", "bc"], ["d", "ef", "g"], [], ["a", "bc"]], []
    monkeypatch.setattr(
        "prgraph.features.kept_states.encode", lambda new, name: asked.extend(new) or encode(new, name)
    )
    keeping = Keeping.at(saved[1], tmp_path / "states")
    np.testing.assert_allclose(states_of(words, keeping), encode(words, saved[1]), atol=0.01)
    cousin = [Sentence(["a", "bd"], ["D", "N"]), Sentence(["d", "eh"], ["D", "N"])]
    labeller = Labeller([*filter(None, words), ["h", "bc"]], ["D", "N"], encoder=keeping, related=cousin)
    for question in labeller.suggest(4):
        labeller.answer(question.sentence, question.token, "N" if question.token else "D")
    assert labeller.suggest(2) and labeller.tagger().predict([["h", "bc"]]) == [["D", "N"]]
    assert asked == [["a", "bc"], ["d", "ef", "g"], ["h", "bc"]]
