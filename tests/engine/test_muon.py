import copy

import pytest
import torch

from textdet2.engine.muon import Muon, orthogonalize


def network():
    torch.manual_seed(0)
    layers = torch.nn.Conv2d(3, 8, 3), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.Linear(32, 2)
    return torch.nn.Sequential(*layers).to(memory_format=torch.channels_last)


def train(model, optimizer, steps):
    images = torch.randn(16, 3, 4, 4, generator=torch.Generator().manual_seed(1))
    for _ in range(steps):
        optimizer.zero_grad()
        loss = (model(images) - images[:, :2, 0, 0]).square().mean()
        loss.backward()
        optimizer.step()
    return loss.item()


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_orthogonalizing_evens_out_the_singular_values(shape):
    torch.manual_seed(0)
    u, _, v = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    result = orthogonalize(u * torch.logspace(0, -1.5, 8) @ v).float()
    torch.testing.assert_close(u.T @ result @ v.T, torch.eye(8), atol=0.35, rtol=0)


def test_a_zero_gradient_stays_zero():
    assert not orthogonalize(torch.zeros(3, 5)).any()


def test_it_fits_a_small_network():
    model = network()
    assert train(model, Muon(model.parameters(), 0.9, lr=0.02), steps=100) < 0.01


def test_a_resumed_run_equals_an_unbroken_one():
    model = network()
    optimizer = Muon(model.parameters(), 0.9, lr=0.02)
    train(model, optimizer, steps=3)
    twin = copy.deepcopy(model)
    resumed = Muon(twin.parameters(), 0.9, lr=0.02)
    resumed.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    assert train(twin, resumed, steps=3) == train(model, optimizer, steps=3)
