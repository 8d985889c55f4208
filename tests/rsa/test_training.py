import pytest
import torch

from ilmkit.rsa import training


@pytest.mark.parametrize("decay", [0.0, 0.5])
def test_the_optimiser_takes_the_steps_of_torchs_adamw(decay):
    start = torch.randn(5, generator=torch.Generator().manual_seed(0))
    ours, theirs, unused = (start.clone().requires_grad_() for _ in range(3))
    optimisers = [
        (ours, training.Adam([ours, unused], 0.1, decay)),
        (theirs, torch.optim.AdamW([theirs], lr=0.1, weight_decay=decay)),
    ]
    for weights, optimiser in optimisers:
        for _ in range(20):
            weights.grad = None
            (weights - 3).pow(4).sum().backward()
            optimiser.step()
    assert torch.allclose(ours, theirs, atol=1e-5)
    assert not torch.allclose(ours, start, atol=0.1)
    assert torch.equal(unused, start)
