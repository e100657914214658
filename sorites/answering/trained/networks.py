"""The five networks, for answers that are not objects. Each gives one vector to a shared head."""

import torch
from torch import Tensor, nn

from sorites.answering.trained.folder import BaselineCard
from sorites.answering.trained.inputs import BERT_WIDTH, CHANNELS, GRID, Row

WIDTH = 128
_MAC_STEPS = 4
_FUSION_LAYERS = 3
_DROPOUT = 0.1


def pooled(card: BaselineCard, outputs: int) -> nn.Module:
    words = len(card.words) + 2
    body = {
        "cnn": _Cnn,
        "lstm": lambda: Lstm(words),
        "cnn-lstm": lambda: _CnnLstm(words),
        "mac": lambda: _Mac(words),
        "visualbert": _VisualBert,
    }[card.recipe.model]()
    return nn.Sequential(body, *head(outputs))


def head(outputs: int) -> nn.Sequential:
    hidden = 4 * WIDTH
    return nn.Sequential(nn.Linear(WIDTH, hidden), nn.ELU(), nn.Dropout(_DROPOUT), nn.Linear(hidden, outputs))


def fusion() -> nn.Module:
    layer = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, 0.0, "gelu", batch_first=True, norm_first=True)
    return nn.TransformerEncoder(layer, _FUSION_LAYERS, nn.LayerNorm(WIDTH), enable_nested_tensor=False)


def _projection(width: int) -> nn.Module:
    return nn.Sequential(nn.LayerNorm(width), nn.Dropout(_DROPOUT), nn.Linear(width, WIDTH))


class _Cnn(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.project = _projection(CHANNELS)

    def forward(self, batch: Row) -> Tensor:
        return self.project(batch["grid"]).amax(1)


class Lstm(nn.Module):  # type: ignore[misc]
    def __init__(self, words: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, WIDTH, padding_idx=0)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)

    def read(self, batch: Row) -> tuple[Tensor, Tensor]:
        """Each word in its context, and the question as a whole."""
        words, is_word = self.embed(batch["words"]), batch["words_mask"]
        lengths, places = is_word.sum(1, keepdim=True), torch.arange(words.shape[1], device=words.device)
        backwards = ((lengths - 1 - places) % len(places))[..., None].expand_as(words)
        onward, back = self._one_way(words, ""), self._one_way(words.gather(1, backwards), "_reverse")
        states = torch.cat([onward, back.gather(1, backwards[..., : WIDTH // 2])], 2)
        return states, torch.cat([onward, back], 2)[torch.arange(len(words)), lengths[:, 0] - 1]

    def _one_way(self, words: Tensor, direction: str) -> Tensor:
        """Padding stays at the end either way. Packed sequences would take a CPU several times as long."""
        weights = [
            getattr(self.lstm, f"{a}_{b}_l0{direction}") for a in ("weight", "bias") for b in ("ih", "hh")
        ]
        start = words.new_zeros(1, len(words), WIDTH // 2)
        return torch.lstm(words, (start, start), weights, True, 1, 0.0, self.training, False, True)[0]

    def forward(self, batch: Row) -> Tensor:
        return self.read(batch)[1]


class _CnnLstm(nn.Module):  # type: ignore[misc]
    def __init__(self, words: int) -> None:
        super().__init__()
        self.cnn, self.lstm, self.mix = _Cnn(), Lstm(words), nn.Linear(3 * WIDTH, WIDTH)

    def forward(self, batch: Row) -> Tensor:
        seen, asked = self.cnn(batch), self.lstm(batch)
        return self.mix(torch.cat([seen, asked, seen * asked], 1))


class _Mac(nn.Module):  # type: ignore[misc]
    """Hudson and Manning's cell: control attends to words, reading to the picture, and writing remembers."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.lstm, self.stem = Lstm(words), _projection(CHANNELS)
        self.places = nn.Parameter(torch.zeros(GRID * GRID, WIDTH))
        self.first_memory = nn.Parameter(torch.zeros(1, WIDTH))
        self.steps = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(_MAC_STEPS))
        self.recall, self.know = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.control, self.interact, self.write, self.out = (nn.Linear(2 * WIDTH, WIDTH) for _ in range(4))
        self.word_score, self.place_score = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)

    def forward(self, batch: Row) -> Tensor:
        words, question = self.lstm.read(batch)
        cells = nn.functional.elu(self.stem(batch["grid"]) + self.places)
        known, padding = self.know(cells), ~batch["words_mask"][..., None]
        control, memory = question, self.first_memory.expand_as(question)
        for step in self.steps:
            aim = self.control(torch.cat([control, step(question)], 1))
            scores = self.word_score(aim[:, None] * words).masked_fill(padding, -torch.inf)
            control = (scores.softmax(1) * words).sum(1)
            related = self.interact(torch.cat([self.recall(memory)[:, None] * known, cells], 2))
            read = (self.place_score(control[:, None] * nn.functional.elu(related)).softmax(1) * cells).sum(1)
            memory = self.write(torch.cat([read, memory], 1))
        return self.out(torch.cat([memory, question], 1))


class _VisualBert(nn.Module):  # type: ignore[misc]
    """BERT's tokens and the regions go through one transformer. The answer is read at BERT's first token."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.region, self.box = (
            _projection(BERT_WIDTH),
            _projection(CHANNELS),
            nn.Linear(4, WIDTH),
        )
        self.fuse = fusion()

    def forward(self, batch: Row) -> Tensor:
        features, boxes = batch["regions"].split([CHANNELS, 4], 2)
        sequence = torch.cat([self.text(batch["tokens"]), self.region(features) + self.box(boxes)], 1)
        padding = ~torch.cat([batch["tokens_mask"], batch["regions_mask"]], 1)
        return self.fuse(sequence, src_key_padding_mask=padding)[:, 0]
