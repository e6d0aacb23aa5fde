"""Trains the compact Stanza tagger and dependency parser of each language, for a fixed time.

The networks and files are Stanza's. The loop is ours, because every pass needs freshly disguised sentences.
"""

import json
import multiprocessing
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from knowqa_engine.language.lemmas import EnglishLemmatizer, RussianLemmatizer
from knowqa_engine.language.vectors import WordVectors
from knowqa_engine.training import treebank, treebank_words
from knowqa_engine.training.parser_network import PAD, ROOT, Batch, Network
from knowqa_engine.training.size import sized
from knowqa_engine.training.treebank import Token, Tree
from knowqa_engine.training.treebank_grammar import Grammar
from knowqa_engine.training.treebank_noise import disguise

SEED = 1
GPU_SECONDS, CPU_SECONDS = 240, 1800
LANGUAGES = ("en", "ru")

# How often a pass shows each sentence of a treebank. Atis is all flights; GSD is the one sample of its conventions.
_REPEATS = {"en_atis": 0.15, "ru_gsd": 2.0, "ru_pud": 1.5}
_GENERATED = {"en": 11_000, "ru": 3_500}
_FEATURES = {"en": ("Number", "Tense", "VerbForm"), "ru": ("Animacy", "Case", "Gender", "Number", "Tense", "VerbForm")}
_SUBTYPES = {"acl:relcl", "aux:pass", "cc:preconj", "compound:prt", "nmod:poss", "nsubj:pass", "obl:agent"}
_WORDS = {"en": 6500, "ru": 3300}
_LEMMAS = {"en": 1500, "ru": 3200}
_MAX_WORDS = 60
_SPELLING_WIDTHS = (4, 7, 11, 18)


def train(data: Path, out: Path, seconds: float | None = None, device: str | None = None) -> None:
    """Writes a Stanza model folder to `out`. The two languages train at once, for `seconds` or the default."""
    device = device or ("cuda" if torch.cuda.is_available() else "cpu")
    seconds = seconds or sized(CPU_SECONDS if device == "cpu" else GPU_SECONDS, 5)
    (out / "en").mkdir(parents=True, exist_ok=True)
    lexicon = treebank.lexicon(treebank.read(data / "ud" / "train-en_ewt.conllu"))
    (out / "en" / "lemmas.json").write_text(json.dumps(lexicon, separators=(",", ":")), encoding="utf-8")
    package = {"tokenize": "compact", "pos": "compact", "depparse": "compact"}
    entry = {**{processor: {"compact": {}} for processor in package}, "packages": {"default": package}}
    (out / "resources.json").write_text(json.dumps(dict.fromkeys(LANGUAGES, entry), indent=1) + "\n")
    with ProcessPoolExecutor(len(LANGUAGES), multiprocessing.get_context("spawn")) as pool:
        for future in [pool.submit(fit, data, out, language, seconds, device) for language in LANGUAGES]:
            future.result()


def fit(data: Path, out: Path, language: str, seconds: float, device: str) -> None:
    """Trains one language into a folder that `train` has prepared."""
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    gpu = device != "cpu"
    size = 2500 if gpu else 700
    batches = _Batches(data, out, language, size)
    # A GPU makes many more passes in the time, and needs more dropout for them.
    network = Network(language, batches.vocab, dropout=0.33 if gpu else 0.15)
    vectors = WordVectors.load()
    network.start_from(*(torch.from_numpy(vectors.embed(list(batches.vocab[name]))) for name in ("word", "lemma")))
    # Forked workers inherit the word classes, which take longer to build than to copy.
    stream = iter(
        DataLoader(batches, batch_size=None, num_workers=7, multiprocessing_context="fork") if gpu else batches
    )
    network.to(device)
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    halve = not gpu and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    started, reported, losses = time.monotonic(), 0, []
    for step, batch in enumerate(stream, 1):
        progress = (time.monotonic() - started) / seconds
        if progress >= 1:
            break
        optimizer.param_groups[0]["lr"] = 3e-3 * min(step / 50, 1, 1.3 * (1 - progress))
        with torch.autocast("cpu", enabled=halve):
            loss = network(batch.to(device)) / size
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.detach())
        if int(progress * 10) > reported:
            reported += 1
            print(f"{language}: {progress:.0%}, step {step}, loss {torch.stack(losses).mean():.3f}", flush=True)
            losses.clear()
    network.save(out / language)
    print(f"{language}: {step} steps of {size} words", flush=True)


class _Batches(IterableDataset):
    """An endless stream of batches of disguised and generated sentences."""

    def __init__(self, data: Path, out: Path, language: str, size: int) -> None:
        self.language, self.size = language, size
        english = EnglishLemmatizer(json.loads((out / "en" / "lemmas.json").read_text(encoding="utf-8")))
        self.lemma = cache(english if language == "en" else RussianLemmatizer(english))
        self.banks = [
            (path.stem.split("-")[1], treebank.read(path))
            for path in sorted(data.glob(f"ud/train-{language}_*.conllu"))
        ]
        trees = [tree for name, bank in self.banks if name != "en_atis" for tree in bank]
        self.words = treebank_words.english(trees) if language == "en" else treebank_words.russian(trees)
        self.grammar = Grammar(language, self.words)
        self.vocab = self._vocabulary(trees)

    def _feats(self, token: Token) -> str:
        kept = [feat for feat in (token.feats or "").split("|") if feat.split("=")[0] in _FEATURES[self.language]]
        return "|".join(kept) or "_"

    def _vocabulary(self, trees: list[Tree]) -> Any:
        from stanza.models.common.vocab import CharVocab
        from stanza.models.pos.vocab import FeatureVocab, MultiVocab, WordVocab

        def commonest(units: list[str], size: int | None = None, lower: bool = False) -> Any:
            return WordVocab([[(unit,) for unit, _ in Counter(units).most_common(size)]], lower=lower)

        rng = random.Random(SEED)
        tokens = [token for tree in trees + [self.grammar.sentence(rng) for _ in range(300)] for token in tree]
        forms = [token.form.lower() for token in tokens]
        feats = Counter(self._feats(token) for token in tokens)
        vocab = {
            "char": CharVocab([[(token.form,) for token in tokens]], cutoff=2),
            "word": commonest(forms, _WORDS[self.language], lower=True),
            "upos": commonest([token.upos for token in tokens]),
            "xpos": commonest(["_"]),
            "feats": FeatureVocab([[(feat,) for feat in feats]]),
            "lemma": commonest([self.lemma(form) for form in forms], _LEMMAS[self.language], lower=True),
            "deprel": commonest([_relation(token) for token in tokens]),
        }
        return MultiVocab(vocab)

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = random.Random(SEED + (worker.id if worker else 0))
        self.feature_ids = cache(lambda feats: self.vocab["feats"].unit2id(self._feats(Token("", "", feats))))
        self.char_ids = cache(self.vocab["char"].map)
        waiting: defaultdict[int, list[Tree]] = defaultdict(list)
        while True:
            trees = [self.grammar.sentence(rng) for _ in range(sized(_GENERATED[self.language], 300))]
            for name, bank in self.banks:
                repeats = _REPEATS.get(name, 1.0)
                chosen = bank * int(repeats) + rng.sample(bank, int(len(bank) * (repeats % 1)))
                # Atis marks features by other conventions.
                trees += [[t._replace(feats=None) for t in tree] for tree in chosen] if name == "en_atis" else chosen
            rng.shuffle(trees)
            for tree in (disguise(tree, self.language, self.words.swaps, rng) for tree in trees):
                if len(tree) <= _MAX_WORDS:
                    waiting[len(tree)].append(tree)
                    if len(waiting[len(tree)]) * len(tree) >= self.size:
                        yield self._batch(waiting.pop(len(tree)))

    def _batch(self, trees: list[Tree]) -> Batch:
        vocab = self.vocab
        unknown = [PAD] * len(vocab["feats"])
        forms = sorted(dict.fromkeys(token.form for tree in trees for token in tree), key=len)
        rows = {form: row for row, form in enumerate(forms, 1)}
        groups = defaultdict(list)
        for chars in ([ROOT], *(self.char_ids(form[-_SPELLING_WIDTHS[-1] :]) for form in forms)):
            width = next(width for width in _SPELLING_WIDTHS if width >= len(chars))
            groups[width].append(chars + [PAD] * (width - len(chars)))

        def tags(token: Token) -> list[int]:
            return [vocab["upos"].unit2id(token.upos), *(self.feature_ids(token.feats) if token.feats else unknown)]

        return Batch(
            word=torch.tensor([[ROOT, *vocab["word"].map([t.form for t in tree])] for tree in trees]),
            lemma=torch.tensor([[ROOT, *vocab["lemma"].map([self.lemma(t.form) for t in tree])] for tree in trees]),
            spelling=torch.tensor([[0, *(rows[t.form] for t in tree)] for tree in trees]),
            tags=torch.tensor([[tags(t) for t in tree] for tree in trees]),
            head=torch.tensor([[t.head for t in tree] for tree in trees]),
            deprel=torch.tensor([vocab["deprel"].map([_relation(t) for t in tree]) for tree in trees]),
            spellings=[torch.tensor(group) for group in groups.values()],
        )


def _relation(token: Token) -> str:
    return token.deprel if token.deprel in _SUBTYPES else token.deprel.partition(":")[0]
