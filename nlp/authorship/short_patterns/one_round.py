"""One round: draw a sample, train a network, test it on unseen chunks, and let it tag the tested texts."""

import numpy as np
import torch
from msgspec import Struct

from nlp.authorship.short_patterns.material import Material
from nlp.authorship.short_patterns.network import Network
from nlp.authorship.short_patterns.phrases import Phrase, judge, strongest_phrases
from nlp.authorship.short_patterns.sampling import draw
from nlp.authorship.short_patterns.training import Learner

TRIES = 3


class Outcome(Struct):
    accuracies: list[float]
    """Of each try, on validation chunks, with both sides weighing the same."""
    tags: list[list[bool]] = []
    """For each scored text and then for the held-out chunks of each side: whether each chunk seems the alternative's.

    Empty when no try reached the threshold.
    """
    phrases: list[list[Phrase]] = []
    """In the same order."""

    @property
    def shares(self) -> list[float]:
        return [sum(tags) / len(tags) for tags in self.tags]


def play_round(material: Material, number: int, learner: Learner) -> Outcome:
    about, outcome = material.about, Outcome([])
    for attempt in range(TRIES):
        chance = np.random.default_rng([about.seed, number, attempt])
        sample = draw(about.sides, about.settings["undersampling"], chance)
        network = learner.train(sample, int(chance.integers(2**31)))
        held_out = [learner.read(network, chunks) for chunks in sample.validation]
        outcome.accuracies.append(accuracy(network, [responses for responses, _starts in held_out]))
        if outcome.accuracies[-1] >= about.settings["accuracy"]:
            break
    else:
        return outcome
    groups = [*(text.chunks for text in about.scored), *sample.validation]
    # Short texts are read together, since they share most of their words.
    read = [learner.read(network, np.concatenate(groups[:-2]))] if about.scored else []
    responses, starts = (torch.cat(each) for each in zip(*read, *held_out, strict=True))
    sizes = [len(chunks) for chunks in groups]
    odds, pulls = judge(network, responses)
    outcome.tags = [each.tolist() for each in (odds > 0).split(sizes)]
    outcome.phrases = [
        strongest_phrases(material, *each) for each in zip(groups, pulls.split(sizes), starts.split(sizes), strict=True)
    ]
    return outcome


def accuracy(network: Network, responses: list[torch.Tensor]) -> float:
    """From the responses to the known side's chunks and to the alternative's."""
    known, alternative = (float((judge(network, each)[0] > 0).float().mean()) for each in responses)
    return (1 - known + alternative) / 2
