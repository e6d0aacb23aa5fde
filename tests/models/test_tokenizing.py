import pytest
import transformers
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from knowqa_engine.models.catalogue import judge_spec
from knowqa_engine.models.network import load_tokenizer
from knowqa_engine.models.spec import ModelSpec
from knowqa_engine.models.tokenizing import trimmed

SAME = ["Пароль — солнце42 👍🏽 🇩🇪 ❤️", "Café Müller in Łódź, İstanbul", "Де мій ключ?", "за́мок №5, 25°C, 10 м², ½ µg"]
SPELLED = ["Ελληνική Δημοκρατία", "会议室的密码是多少", "مرحبا بالعالم", "გამარჯობა", "नमस्ते दुनिया", "Hà Nội, Việt Nam"]


@pytest.fixture
def without_vocabulary(tmp_path):
    """All that loading the judge's weights leaves on disk for a tokenizer."""
    (tmp_path / "config.json").symlink_to(hf_hub_download(judge_spec().name, "config.json", local_files_only=True))
    return str(tmp_path)


@pytest.fixture(scope="module")
def whole():
    return load_tokenizer(judge_spec())


def test_a_fresh_install_gets_the_vocabulary_from_the_hub(without_vocabulary, monkeypatch):
    load = transformers.AutoTokenizer.from_pretrained

    def on_a_fresh_install(name, local_files_only=False):
        return load(without_vocabulary if local_files_only else name, local_files_only=True)

    monkeypatch.setattr(transformers.AutoTokenizer, "from_pretrained", on_a_fresh_install)
    assert load_tokenizer(judge_spec()).encode("the ключ").tokens == ["[CLS]", "▁the", "▁ключ", "[SEP]"]


def test_a_model_with_no_vocabulary_is_refused(without_vocabulary):
    with pytest.raises(ValueError, match="tokenizer"):
        load_tokenizer(ModelSpec(without_vocabulary, "spans"))


def test_a_trimmed_vocabulary_keeps_latin_cyrillic_and_emoji_and_spells_the_rest(whole):
    smaller, unknown = Tokenizer.from_buffer(trimmed(whole)), whole.token_to_id("[UNK]")
    for text in SAME:
        ours, theirs = smaller.encode(text), whole.encode(text)
        assert (ours.ids, ours.offsets) == (theirs.ids, theirs.offsets)
    for text in SPELLED:
        ids = smaller.encode(text).ids
        assert unknown not in ids and whole.decode(ids) == text
