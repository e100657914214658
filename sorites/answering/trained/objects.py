"""Networks with an output for each object. They learn to find the objects from the answers alone."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, layer_norm, logsigmoid

from sorites.answering.trained.answers import AnswerSpace
from sorites.answering.trained.folder import BaselineCard
from sorites.answering.trained.inputs import BERT_WIDTH, CHANNELS, GRID, Row
from sorites.answering.trained.networks import WIDTH, Lstm, fusion, head, pooled

_MAC_STEPS = 5
_MEMORY, _SENSES, _GAIN = 32, 4, 8
_NEARLY_CERTAIN = -1e-4  # A log probability, short of zero so that its complement has a logarithm.


def build(card: BaselineCard, answers: AnswerSpace) -> nn.Module:
    return PerObject(card, answers) if card.per_object else pooled(card, answers.width)


class Objects(NamedTuple):
    """The things that are likeliest to be in each picture."""

    things: Tensor
    vectors: Tensor
    centres: Tensor
    presence: Tensor
    """Log probabilities."""


class PerObject(nn.Module):  # type: ignore[misc]
    """A thing is in the answer if the picture shows it and the question fits it. Counts follow from that."""

    def __init__(self, card: BaselineCard, answers: AnswerSpace) -> None:
        super().__init__()
        words, things = len(card.words) + 2, len(card.things)
        self._slots = answers.largest_set
        self.find, self.things, self.place = (
            nn.Linear(CHANNELS, things),
            nn.Embedding(things, WIDTH),
            nn.Linear(2, WIDTH),
        )
        nn.init.constant_(self.find.bias, -3.0)
        bodies: dict[str, Callable[[], nn.Module]] = {
            "cnn": _Cnn,
            "cnn-lstm": lambda: _CnnLstm(words, things),
            "mac": lambda: _Mac(words, things),
            "visualbert": _VisualBert,
        }
        self.body = bodies[card.recipe.model]()
        self.match, self.unseen_match = nn.Linear(WIDTH, 1), nn.Parameter(torch.tensor(-1.0))
        self.rest = head(self._slots + 1 + len(card.answers))
        self.register_buffer("implied", answers.implied_by_size(), persistent=False)

    def forward(self, batch: Row) -> Tensor:
        """The logits that `AnswerSpace` reads."""
        presence, centres = self._look(batch)
        likeliest, chosen = presence.topk(self._slots)
        centres = centres.gather(1, chosen[..., None].expand(-1, -1, 2))
        objects = Objects(chosen, self.things(chosen) + self.place(centres), centres, likeliest)
        states, question = self.body(batch, objects)
        members = (likeliest + logsigmoid(self.match(states)[..., 0])).clamp(max=_NEARLY_CERTAIN)
        # A thing that was overlooked needs a gradient too, or it would never be found.
        things = (presence + logsigmoid(self.unseen_match)).scatter(1, chosen, members)
        sizes = _sizes(members.exp())
        rest = self.rest(question + (likeliest.exp()[..., None] * states).mean(1))
        implied = (torch.cat([sizes, sizes @ self.implied], 1) + 1e-6).log()
        return torch.cat([things - (-things.expm1()).log(), implied + rest], 1)

    def _look(self, batch: Row) -> tuple[Tensor, Tensor]:
        """For every thing: the log probability that it is there, and where it would be."""
        if "regions" in batch:
            features, boxes = batch["regions"].split([CHANNELS, 4], 2)
            centres, padding = boxes[..., :2] + boxes[..., 2:] / 2, ~batch["regions_mask"]
        else:
            features, padding = batch["grid"], ~batch["grid_mask"]
            steps = (torch.arange(GRID, device=features.device) + 0.5) / GRID
            centres = torch.cartesian_prod(steps, steps).flip(1)
        scores = self.find(layer_norm(features, [CHANNELS])).masked_fill(padding[..., None], -torch.inf)
        return logsigmoid(scores.amax(1)), scores.detach().softmax(1).mT @ (2 * centres - 1)


def _sizes(chances: Tensor) -> Tensor:
    """The probability of each number of members, if each is in with its own chance: a Poisson binomial."""
    sizes = chances.new_ones(len(chances), 1)
    for chance in chances.T[..., None]:
        sizes = nn.functional.pad(sizes * (1 - chance), (0, 1)) + nn.functional.pad(sizes * chance, (1, 0))
    return sizes


# Each body gives a state for every object, and one for the question.


class _Cnn(nn.Module):  # type: ignore[misc]
    def forward(self, batch: Row, objects: Objects) -> tuple[Tensor, Tensor]:
        return objects.vectors, torch.zeros_like(objects.vectors[:, 0])


class _Suits(nn.Module):  # type: ignore[misc]
    """A few numbers for each word and thing, such as "sour" and the lemon. The ontology is learned here."""

    def __init__(self, words: int, things: int) -> None:
        super().__init__()
        self._things, self.table = things, nn.Parameter(torch.zeros(words * things, _SENSES))

    def forward(self, batch: Row, objects: Objects) -> Tensor:
        """By question, word and object. An entry is seldom met, so the gain lets it learn in few steps."""
        return _GAIN * embedding(
            batch["words"][..., None] * self._things + objects.things[:, None], self.table
        )


class _CnnLstm(nn.Module):  # type: ignore[misc]
    """An LSTM reads the question once for each object, and is told how each word suits that object."""

    def __init__(self, words: int, things: int) -> None:
        super().__init__()
        self.suits, self.embed = _Suits(words, things), nn.Embedding(words, _MEMORY - _SENSES)
        self.lstm, self.out = nn.LSTM(_MEMORY, _MEMORY, batch_first=True), nn.Linear(2 * _MEMORY, WIDTH)
        nn.init.normal_(self.embed.weight, std=0.3)
        nn.init.constant_(self.lstm.bias_hh_l0.chunk(4)[1], 2)  # The forget gates start open.

    def forward(self, batch: Row, objects: Objects) -> tuple[Tensor, Tensor]:
        suits, is_word = self.suits(batch, objects).transpose(1, 2), batch["words_mask"]
        words = self.embed(batch["words"])[:, None].expand(*suits.shape[:3], -1)
        read = self.lstm(torch.cat([suits, words], 3).flatten(0, 1))[0].unflatten(0, suits.shape[:2])
        lengths = is_word.sum(1, keepdim=True)
        weights = (
            torch.stack([is_word.cumsum(1) == lengths, 3 / lengths.expand_as(is_word)], 1) * is_word[:, None]
        )
        states = self.out((weights[:, None] @ read).flatten(2))  # The last state, and the mean of all.
        return states, states.mean(1)


class _Mac(nn.Module):  # type: ignore[misc]
    """Hudson and Manning's cell, with a memory for each object. Reading finds a landmark among them."""

    def __init__(self, words: int, things: int) -> None:
        super().__init__()
        self.suits, self.lstm = _Suits(words, things), Lstm(words)
        self.steps = nn.ModuleList(nn.Linear(2 * WIDTH, WIDTH) for _ in range(_MAC_STEPS))
        self.direction, self.guide = nn.Linear(WIDTH, 2), nn.Linear(WIDTH, _MEMORY - _SENSES - 1)
        self.write, self.out = nn.GRUCell(_MEMORY, _MEMORY), nn.Linear(_MAC_STEPS * _MEMORY, WIDTH)
        nn.init.normal_(self.lstm.embed.weight, std=0.3)

    def forward(self, batch: Row, objects: Objects) -> tuple[Tensor, Tensor]:
        (words, question), suits = self.lstm.read(batch), self.suits(batch, objects)
        control, memories = question, [None]
        for step in self.steps:
            scores = _dot(words, step(torch.cat([control, question], 1))) / 4
            scores = scores.masked_fill(~batch["words_mask"], -torch.inf)
            control, read = _attend(scores, words), 4 * _attend(scores, suits.flatten(2)).view_as(suits[:, 0])
            landmark = _attend(read[..., 0] + objects.presence, objects.centres)
            side = torch.tanh(4 * _dot(objects.centres - landmark[:, None], self.direction(control)))
            guide = self.guide(control)[:, None].expand(*side.shape, -1)
            memories.append(
                self.write(torch.cat([read, side[..., None], guide], 2).flatten(0, 1), memories[-1])
            )
        return self.out(torch.cat(memories[1:], 1)).view_as(objects.vectors), question


def _dot(vectors: Tensor, with_each: Tensor) -> Tensor:
    return (vectors @ with_each[..., None])[..., 0]


def _attend(scores: Tensor, values: Tensor) -> Tensor:
    return (scores.softmax(1)[:, None] @ values)[:, 0]


class _VisualBert(nn.Module):  # type: ignore[misc]
    """BERT's embeddings and the objects go through one transformer."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.presence, self.fuse = nn.Linear(BERT_WIDTH, WIDTH), nn.Linear(1, WIDTH), fusion()

    def forward(self, batch: Row, objects: Objects) -> tuple[Tensor, Tensor]:
        seen = objects.vectors + self.presence(objects.presence.exp()[..., None])
        padding = nn.functional.pad(~batch["tokens_mask"], (slots := seen.shape[1], 0))
        states = self.fuse(torch.cat([seen, self.text(batch["tokens"])], 1), src_key_padding_mask=padding)
        return states[:, :slots], states[:, slots]
