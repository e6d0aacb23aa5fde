"""Trains Stanza's tagger and graph parser as one network, and writes them out as Stanza's two files.

The tagger is the parser's embeddings and first LSTM layer with a head of its own, so it costs almost nothing to train
and teaches the parser morphology. The parser reads no tags, so a tagging error cannot mislead it.
"""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

PAD, ROOT = 0, 3
_RESERVED = 4  # ids at the start of each Stanza vocabulary

_WORD_DIM = 56
_SHARED = f"--no_pretrain --hidden_dim=160 --word_emb_dim={_WORD_DIM} --char_emb_dim=48 --char_hidden_dim=160 "
_SHARED += "--transformed_dim=112"
_TAGGER = "--share_hid --num_layers=1 --deep_biaff_hidden_dim=128"
_PARSER = "--num_layers=3 --deep_biaff_hidden_dim=96 --tag_emb_dim=0 --no_linearization --no_distance"


class Batch(NamedTuple):
    """Sentences of one length, which lets the LSTMs run fused. The first three fields start with the root symbol.

    `spelling` indexes the rows of `spellings`, the batch's distinct words in groups of like length.
    """

    word: Tensor
    lemma: Tensor
    spelling: Tensor
    tags: Tensor
    head: Tensor
    deprel: Tensor
    spellings: list[Tensor]

    def to(self, device: str) -> "Batch":
        return Batch._make([*(field.to(device) for field in self[:6]), [group.to(device) for group in self.spellings]])


class Network(nn.Module):
    def __init__(self, language: str, vocab: Any, dropout: float) -> None:
        from stanza.models import parser, tagger
        from stanza.models.depparse.model import GraphParser
        from stanza.models.pos.model import Tagger

        super().__init__()
        self.dropout = dropout
        self.tagger = Tagger(_options(tagger, language, _TAGGER), vocab, share_hid=True)
        self.parser = GraphParser(_options(parser, language, _PARSER), vocab)
        for name, weight in self.parser.named_parameters():
            if ".scorer." in name:
                nn.init.zeros_(weight)
        self.sizes = [len(vocab["upos"]), *vocab["feats"].lens()]
        self.top_tags = nn.Linear(2 * self.parser.args["hidden_dim"], sum(self.sizes))

    def start_from(self, words: Tensor, lemmas: Tensor) -> None:
        """Sets the embeddings to the main directions of the given word vectors."""
        directions = torch.linalg.svd(words - words.mean(0), full_matrices=False).Vh[:_WORD_DIM].T
        for table, vectors in ((self.parser.word_emb, words), (self.parser.lemma_emb, lemmas)):
            table.weight.data = 3 * vectors @ directions

    def forward(self, batch: Batch) -> Tensor:
        """The loss summed over words. It equals Stanza's forward pass, but scores a relation only at the true head."""
        parser, size = self.parser, len(batch.word)
        letters = parser.trans_char(torch.cat([self._spell(group) for group in batch.spellings]))
        # The exported tagger reads no lemmas, so some sentences go without.
        lemmas = parser.lemma_emb(batch.lemma) * (torch.rand(size, 1, 1, device=letters.device) < 0.6)
        words = parser.word_emb(batch.word) * (torch.rand(*batch.word.shape, 1, device=letters.device) < 0.85)
        states = torch.cat([words, lemmas, functional.embedding(batch.spelling, letters)], 2)
        stack, layers = parser.parserlstm, []
        for lstm, gate, highway in zip(stack.lstm, stack.gate, stack.highway, strict=True):
            states = self._drop(states)
            states = lstm.lstm(states)[0] + gate(states).sigmoid() * highway(states).tanh()
            layers.append(states)
        states = self._drop(states)
        hidden = self.tagger.upos_hid(self._drop(layers[0][:, 1:])).relu()
        tags = torch.cat([head(hidden) for head in (self.tagger.upos_clf, *self.tagger.tag_clf["feats"])], 2)
        loss = self._tag_loss(tags, batch) + 0.3 * self._tag_loss(self.top_tags(states[:, 1:]), batch)

        dependents, heads = self._ends(parser.unlabeled, states[:, 1:], states)
        arcs = dependents @ parser.unlabeled.scorer.W_bilin.weight[:, :, 0] @ heads.mT
        governors = states.gather(1, batch.head[:, :, None].expand(-1, -1, states.shape[2]))
        dependents, heads = (end.flatten(0, 1) for end in self._ends(parser.deprel, states[:, 1:], governors))
        bilinear = parser.deprel.scorer.W_bilin
        relations = heads[:, None] @ (dependents @ bilinear.weight.flatten(1)).view(-1, *bilinear.weight.shape[1:])
        return loss + _loss(arcs, batch.head) + _loss(relations[:, 0] + bilinear.bias, batch.deprel - _RESERVED)

    def _spell(self, chars: Tensor) -> Tensor:
        model = self.parser.charmodel
        states = model.charlstm.lstm(model.char_emb(chars))[0]
        return (states * (model.char_attn(states).sigmoid() * (chars != PAD)[:, :, None])).sum(1)

    def _drop(self, states: Tensor) -> Tensor:
        """One mask for a whole sentence, as Dozat and Manning have it."""
        return states * functional.dropout(torch.ones_like(states[:, :1]), self.dropout)

    def _ends(self, scorer: Any, dependents: Tensor, heads: Tensor) -> tuple[Tensor, ...]:
        ends = scorer.W1(dependents), scorer.W2(heads)
        return tuple(functional.pad(self._drop(end.relu()), (0, 1), value=1.0) for end in ends)

    def _tag_loss(self, scores: Tensor, batch: Batch) -> Tensor:
        upos, *feats = (
            _loss(part, target, ignore=PAD)
            for part, target in zip(scores.split(self.sizes, 2), batch.tags.unbind(2), strict=True)
        )
        return upos + 0.5 * sum(feats)

    def save(self, folder: Path) -> None:
        """Writes `pos/compact.pt` and `depparse/compact.pt`, 16 bits a weight."""
        parser = {name: weight.cpu() for name, weight in self.parser.state_dict().items()}
        tagger = {name: weight.cpu().clone() for name, weight in self.tagger.state_dict().items()}
        for name in tagger:
            if name.startswith(("word_emb", "charmodel", "trans_char")):
                tagger[name] = parser[name]
            elif name.startswith("taggerlstm."):
                weight = parser[name.replace("taggerlstm", "parserlstm")]
                reads_input = weight.shape != tagger[name].shape
                tagger[name] = (
                    torch.cat([weight[:, :_WORD_DIM], weight[:, 2 * _WORD_DIM :]], 1) if reads_input else weight
                )
        # The tagger starts in the state that the root symbol leaves the parser in.
        hidden, cell = self._after_root()
        tagger["taggerlstm_h_init"][0], tagger["taggerlstm_c_init"][0] = hidden[0].cpu(), cell[0].cpu()
        tagger["tag_clf.xpos.bias"][_RESERVED] = 1.0
        for processor, model, weights in (("pos", self.tagger, tagger), ("depparse", self.parser, parser)):
            halves = {name: weight.half() for name, weight in weights.items()}
            vocab = model.vocab.state_dict()
            if processor == "pos":
                del vocab["lemma"], vocab["deprel"]
            (folder / processor).mkdir(parents=True, exist_ok=True)
            torch.save({"model": halves, "vocab": vocab, "config": model.args}, folder / processor / "compact.pt")

    @torch.no_grad()
    def _after_root(self) -> tuple[Tensor, Tensor]:
        word = self.parser.word_emb.weight[None, ROOT]
        letters = self.parser.trans_char(self._spell(torch.tensor([[ROOT]], device=word.device)))
        return self.parser.parserlstm.lstm[0].lstm(torch.cat([word, torch.zeros_like(word), letters], 1)[None])[1]


def _loss(scores: Tensor, targets: Tensor, ignore: int = -100) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, -2).float(), targets.flatten(), ignore_index=ignore, reduction="sum"
    )


def _options(module: Any, language: str, own: str) -> dict[str, Any]:
    """Only plain values: the file must load with `weights_only`, and must name no path of the training machine."""
    options = module.parse_args(
        [*_SHARED.split(), *own.split(), f"--lang={language}", f"--shorthand={language}_compact"]
    )
    return {
        name: value
        for name, value in options.items()
        if (value is None or type(value) in (bool, int, float, str)) and not name.endswith("_dir")
    }
