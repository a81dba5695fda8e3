"""The GPU's path. The CPU stands in as the device, and CUDA is tried too where there is one."""

import cv2
import numpy as np
import pytest
import torch

from textdet2 import Reader, get_config
from textdet2.geometry.crops import Crop
from textdet2.geometry.points import frame_points
from textdet2.geometry.views import View
from textdet2.io.images import load_image
from textdet2.modeling.weights import load_model
from textdet2.pipeline import Pipeline
from textdet2.runtimes import device as device_runtime
from textdet2.runtimes.device import DeviceNetworks
from textdet2.runtimes.device_pixels import render_crops, render_views
from textdet2.stages.settings import Options


@pytest.fixture(scope="module", params=["cpu", *["cuda"] * torch.cuda.is_available()])
def device(request):
    return torch.device(request.param)


@pytest.fixture(scope="module")
def model(device):
    return load_model(get_config("spotter-mobile", ["MODEL.DEVICE", device.type]))


def texture(rng, height, width, grain):
    noise = rng.integers(0, 256, (height // grain + 2, width // grain + 2, 3), np.uint8)
    return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)


def differences(rendered, expected):
    return np.abs(rendered.permute(0, 2, 3, 1).cpu().numpy() - [x.pixels() for x in expected])


@pytest.mark.parametrize("seed", range(4))
def test_views_are_opencvs(device, seed):
    rng, padded = np.random.default_rng(seed), np.array([128, 96])
    windows = [texture(rng, *rng.integers(side, 2 * side, 2), 3)[2:, 3:] for side in (40, 150, 900)]
    views = [View(window, size, padded) for window in windows for size in (padded, padded - 21)]
    assert differences(render_views(views, device), views).max() < 2


@pytest.mark.parametrize("step", [0.4, 1.0, 1.6, 3.0, 7.0])
def test_crops_of_several_images_and_widths_are_opencvs(device, step):
    rng, batches = np.random.default_rng(0), []
    for width, count in ((64, 3), (160, 1), (96, 2)):
        batches.append(batch := [])
        for angle in rng.uniform(-np.pi, np.pi, count):
            side, u = round(120 * step), step * np.array([np.cos(angle), np.sin(angle)])
            frame = np.array([rng.uniform(0, side, 2), width * u, 32 * u[::-1] * (-1, 1)])
            image = texture(rng, side, side, round(6 * step))
            batch.append(Crop(image, frame_points(frame, 7), 32, width))
    for pixels, batch in zip(render_crops(batches, device), batches, strict=True):
        assert differences(pixels, batch).mean() < (1 if step <= 1 or step > 4 else 4)


def test_a_plain_ground_goes_on_beyond_the_image(device):
    image = np.full((40, 40, 3), 200, np.uint8)
    image[15:25, 30:] = 0
    points = frame_points(np.array([[40.0, 20], [64, 0], [0, 32]]), 7)
    crops = [Crop(image, points, 32, 64), Crop(image, points, 32, 64, repeats_edge=True)]
    (pixels,) = render_crops([crops], device)
    assert pixels[:, 0, 16, -1].round().tolist() == [200, 0]


@pytest.mark.parametrize("pool", [3_000_000, 10_000])
def test_a_batch_reads_as_on_the_host(model, demo_photo, print_text, monkeypatch, pool):
    monkeypatch.setattr(device_runtime, "_POOL_PIXELS", pool)
    images = [load_image(demo_photo), np.array(print_text("Total -21.90\nDose .25 mg", 24))]
    networks = DeviceNetworks(model.networks(), model.device, half=False)
    pages = Pipeline.from_networks(networks, model.settings, model.charset).spot(images, Options())
    reader = Reader(runtime="torch")
    for words, image in zip(pages, images, strict=True):
        assert [word.text for word in words] == [word.text for word in reader(image).words]


def test_downloads_do_not_grow_with_the_batch(model, demo_photo, monkeypatch):
    networks = DeviceNetworks(model.networks(), model.device, half=False)
    pipeline = Pipeline.from_networks(networks, model.settings, model.charset)
    download, calls, counts = torch.Tensor.cpu, [], []
    monkeypatch.setattr(torch.Tensor, "cpu", lambda tensor: calls.append(1) or download(tensor))
    for size in (1, 4):
        calls.clear()
        assert all(pipeline.spot([load_image(demo_photo)] * size, Options(size=256)))
        counts.append(len(calls))
    assert counts[0] == counts[1] <= 8
