"""The short-pattern method: `speed` against plain PyTorch, and the `study` of the texts ascribed to al-Ghazali."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.timing import CORPORA
from nlp.authorship.short_patterns.material import Material, gather
from nlp.authorship.short_patterns.network import Batch, Network
from nlp.authorship.short_patterns.one_round import accuracy
from nlp.authorship.short_patterns.sampling import Sample, draw
from nlp.authorship.short_patterns.specs import SHORT_PATTERNS
from nlp.authorship.short_patterns.training import BATCH, Learner
from nlp.folders import files_in, read_author, read_work
from nlp.results import Result, Verdict
from nlp.specs import Inputs

EPOCHS, COPIES = 10, 3
OTHERS = ("0255Jahiz/Bukhala.txt", "0845Maqrizi/NizacWaTakhasum.txt", "0595IbnRushdHafid/BidayatMujtahid.txt")
FOLDER = click.option("--corpora", type=click.Path(exists=True, path_type=Path), default=CORPORA)


def inputs(corpora: Path) -> Inputs:
    """The paper's texts, with a sound edition of al-Mankhul, and three works by other authors."""
    _corrupt, *tested, kimiya, mishkat = map(read_work, files_in(corpora / "ghazali/test"))
    return {
        "questioned": [*tested, mishkat, *(read_work(corpora / "authors" / name) for name in OTHERS)],
        "known": read_author(corpora / "ghazali/authentic", "0505Ghazali"),
        "alternative": [read_work(path) for path in files_in(corpora / "ghazali/pseudo")],
        "anchor_known": [read_work(corpora / "editions/0505Ghazali.Mankhul.Shamela0003960-ara1")],
        "anchor_alternative": [kimiya],
    }


def plain_pool(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """`Network.pool` as anyone would write it, with autograd's own backward pass."""
    words = batch.vectors[batch.chunks].transpose(1, 2)
    pooled = [functional.conv1d(words, kernel.permute(1, 2, 0)).max(dim=2) for kernel in network.kernels]
    return torch.cat([each.values for each in pooled], 1), torch.cat([each.indices for each in pooled], 1)


def _seconds(task: Callable[[], object]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def _with_copies(sample: Sample) -> Sample:
    rows = np.repeat(np.arange(len(sample.labels)), np.rint(COPIES * sample.weights / sample.weights.min()).astype(int))
    return Sample(sample.training[rows], sample.labels[rows], np.ones(len(rows), np.float32), sample.validation)


def compare(material: Material, draws: int, with_accuracy: bool) -> None:
    """CPU seconds on one thread. The plain round is worked out from a few timed steps."""
    torch.set_num_threads(1)
    learner = Learner(material, torch.device("cpu"), lambda: None)
    tested = np.concatenate([text.chunks for text in material.about.scored])

    def validate(network: Network, sample: Sample) -> float:
        return accuracy(network.eval(), [learner.read(network, chunks)[0] for chunks in sample.validation])

    for number in range(draws):
        chance = np.random.default_rng([0, number, 0])
        sample = draw(material.about.sides, material.about.settings["undersampling"], chance)
        copied, seed = _with_copies(sample), int(chance.integers(2**31))
        batches = [chance.permutation(len(copied.labels)) for _epoch in range(EPOCHS)]
        steps = [rows for order in batches for rows in np.array_split(order, -(-len(order) // BATCH))]
        fast, plain = learner.start(seed), learner.start(seed)
        plain[0].pool = partial(plain_pool, plain[0])
        timed = [[_seconds(partial(learner.step, *each, copied, rows)) for each in (fast, plain)] for rows in steps[:6]]
        fast_step, plain_step = np.median(timed[1:], axis=0)
        plain_read = min(_seconds(partial(learner.read, plain[0], tested[:BATCH])) for _try in range(3)) / BATCH
        plain_round = len(steps) * plain_step + plain_read * (len(tested) + sum(map(len, sample.validation)))
        start = time.process_time()
        network = learner.train(sample, seed)
        ours = validate(network, sample)
        learner.read(network, tested)
        fast_round = time.process_time() - start
        print(
            f"step (of {len(steps)}): {fast_step:.3f} s, plain {plain_step:.3f} s, {plain_step / fast_step:.1f} times"
        )
        print(f"round: {fast_round:.1f} s, plain {plain_round:.0f} s, {plain_round / fast_round:.0f} times")
        print(
            f"validation accuracy {ours:.3f}; peak memory {getrusage(RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB", flush=True
        )
        if with_accuracy:  # Every copy and every epoch, through the fast step, whose gradients are the same.
            for rows in steps[len(timed) :]:
                learner.step(*fast, copied, rows)
            print(f"validation accuracy of the plain protocol {validate(fast[0], sample):.3f}", flush=True)


def show(result: Result) -> None:
    for section, verdict in zip(result.sections, result.shapes(Verdict), strict=True):
        print(Path(section.work).name, verdict.answer or f"{verdict.sentence} {verdict.trust}", verdict.measures)


@click.group()
def main() -> None:
    pass


@main.command()
@FOLDER
@click.option("--draws", default=1, help="How many samples to time.")
@click.option(
    "--accuracy", "with_accuracy", is_flag=True, help="Also train by the plain protocol, which takes minutes."
)
def speed(corpora: Path, draws: int, with_accuracy: bool) -> None:
    request = SHORT_PATTERNS.request(inputs(corpora), {"preset": "paper"}, 0, lambda stage, done: None)
    compare(gather(request), draws, with_accuracy)


@main.command()
@FOLDER
@click.option("--preset", default="quick")
@click.option("--mask/--no-mask", default=True)
def study(corpora: Path, preset: str, mask: bool) -> None:
    show(SHORT_PATTERNS.run(inputs(corpora), {"preset": preset, "mask_source_notes": mask}))


if __name__ == "__main__":
    main()
