"""A trained tagger: the network with its lexicon, kept as one safetensors file."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError

from nlp.abjad.letters import Order
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import WINDOW, Lexicon, Passage, Tag
from nlp.abjad.tagger.network import Network
from nlp.abjad.words import keys_of
from nlp.device import best_device
from nlp.messages import InputError, _
from nlp.text import Tokens

BUILT_IN = Path(__file__).parents[2] / "data" / "abjad" / "tagger.safetensors"
BATCH = 512


class _Words(msgspec.Struct):
    words: list[str]
    per_million: dict[str, float]
    everyday: list[str]


@dataclass
class Tagger:
    network: Network
    lexicon: Lexicon
    everyday: list[str]
    """The numeral-shaped words that the gate passes over unless a cue stands beside them."""
    digest: str = ""

    @classmethod
    def from_bytes(cls, data: bytes) -> "Tagger":
        try:
            tensors = safetensors.torch.load(data)
            stored = msgspec.json.decode(tensors.pop("lexicon").numpy().tobytes(), type=_Words)
            network = Network(len(stored.words))
            network.load_state_dict(tensors)
        except (SafetensorError, KeyError, RuntimeError, msgspec.DecodeError) as error:
            raise InputError(
                _("This file is not an Abjad tagger for this version of Tahqiq. Fine-tune the tagger again.")
            ) from error
        lexicon = Lexicon(stored.words, stored.per_million)
        return cls(network.to(best_device()).eval(), lexicon, stored.everyday, hashlib.sha256(data).hexdigest())

    def to_bytes(self) -> bytes:
        words = msgspec.json.encode(_Words(self.lexicon.words, self.lexicon.per_million, self.everyday))
        tensors = {name: tensor.cpu().clone() for name, tensor in self.network.state_dict().items()}
        return safetensors.torch.save(tensors | {"lexicon": torch.frombuffer(bytearray(words), dtype=torch.uint8)})

    def probabilities(self, passages: Sequence[Passage], order: Order = "eastern") -> NDArray[np.float32]:
        """Of each tag at each word of each window."""
        features = torch.from_numpy(self.lexicon.encode(passages, order)).to(self.network.scores.weight.device)
        return self.network.probabilities(features).cpu().numpy()

    def candidates(self, tokens: Tokens, order: Order = "eastern") -> NDArray[np.intp]:
        return gate.candidates(tokens, keys_of(self.everyday), order)

    def read(
        self,
        tokens: Tokens,
        firsts: Sequence[int],
        order: Order = "eastern",
        progress: Callable[[float], None] = lambda done: None,
    ) -> NDArray[np.float32]:
        """The probabilities in the windows that begin at these words."""
        found = np.empty((len(firsts), WINDOW, len(Tag)), np.float32)
        for at in range(0, len(firsts), BATCH):
            progress(at / len(firsts))
            passages = [Passage.of(tokens, first, first + WINDOW) for first in firsts[at : at + BATCH]]
            found[at : at + BATCH] = self.probabilities(passages, order)
        return found

    def numerals(
        self,
        tokens: Tokens,
        indices: NDArray[np.intp],
        order: Order = "eastern",
        progress: Callable[[float], None] = lambda done: None,
    ) -> dict[int, float]:
        """For each of these words, in rising order, the probability that it is a numeral."""
        firsts, owners = gate.windows(indices)
        found = self.read(tokens, firsts, order, progress)
        chances = found[owners, indices - np.array(firsts, np.intp)[owners], Tag.NUMERAL]
        return dict(zip(indices.tolist(), chances.tolist(), strict=True))


@cache
def built_in() -> Tagger:
    return Tagger.from_bytes(BUILT_IN.read_bytes())
