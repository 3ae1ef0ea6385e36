import pytest
import torch

from benchmarks.short_patterns import plain_pool
from nlp.authorship.short_patterns.network import Batch, Network

CUDA = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_output_and_gradients_are_those_of_plain_autograd(device):
    chance = torch.Generator().manual_seed(0)
    vectors = torch.randn(200, 10, generator=chance, dtype=torch.float64).to(device)
    # More chunks and filters than are taken at once.
    batch = Batch.of(vectors, torch.randint(200, (57, 40), generator=chance).to(device))
    labels = torch.randint(2, (57,), generator=chance).to(device)
    network = Network(10, 70, 16, chance).double().to(device).eval()
    found = []
    for responses, starts in (network.pool(batch), plain_pool(network, batch)):
        loss = torch.nn.functional.cross_entropy(network.decide(responses), labels)
        found.append([responses, starts, *torch.autograd.grad(loss, list(network.parameters()))])
    torch.testing.assert_close(*found)
    assert all(gradient.abs().sum() > 0 for gradient in found[0][2:])
