import pytest
import torch
from torch.nn.utils.rnn import PackedSequence, pack_sequence, unpack_sequence

from textdet2.modeling.boundary import recognizer as module
from textdet2.modeling.boundary.decoder import AttentionDecoder
from textdet2.stages.rescore import Rescorer
from textdet2.stages.settings import Options

LABELS = ["CAFE", "42", "Open"]
POINTS = torch.tensor([[[0.0, y], [64, y], [0, y + 20], [64, y + 20]] for y in (0, 40, 80)])


def teacher_forced(decoder, columns, previous):
    packed = pack_sequence(previous)
    return unpack_sequence(PackedSequence(decoder(columns, packed)[0], packed.batch_sizes))


def test_a_words_logits_do_not_depend_on_its_batch():
    decoder, columns = AttentionDecoder(8, 16, 10), torch.randn(3, 6, 8)
    previous = [torch.randint(10, (length,)) for length in (5, 3, 1)]
    for i, logits in enumerate(teacher_forced(decoder, columns, previous)):
        (alone,) = teacher_forced(decoder, columns[i : i + 1], previous[i : i + 1])
        torch.testing.assert_close(logits, alone)


def test_greedy_decoding_is_teacher_forcing_on_its_own_output():
    decoder, columns = AttentionDecoder(8, 16, 10), torch.randn(3, 6, 8)
    probs = decoder.greedy(columns, 5)
    previous = torch.nn.functional.pad(probs.argmax(dim=2), (1, -1))
    logits = torch.stack(teacher_forced(decoder, columns, list(previous)))
    torch.testing.assert_close(probs, logits.softmax(dim=2))


@pytest.fixture(params=["r50_pretrain.yaml", "mobile.yaml"])
def trained(request, small_model):
    """A recognizer that knows LABELS at POINTS, without and with the aids, and its features."""
    recognizer = small_model(request.param).attention_recognizer
    features = {name: torch.randn(1, 16, 32, 16) for name in recognizer.pooler.in_features}
    crops, labels = recognizer.pooler(features, POINTS), [*map(recognizer.charset.encode, LABELS)]
    optimizer = torch.optim.Adam(recognizer.parameters(), 0.02)
    for _ in range(40):
        optimizer.zero_grad()
        sum(recognizer.losses(crops, labels).values()).backward()
        optimizer.step()
    return recognizer.eval().requires_grad_(False), features


def read(recognizer, features):
    return [*map(Rescorer(recognizer.charset, 0, Options()), recognizer.read(features, POINTS))]


def test_its_lattices_go_through_the_shared_rescorer(trained, monkeypatch):
    monkeypatch.setattr(module, "CHUNK", 2)
    readings = read(*trained)
    assert [reading.text for reading in readings] == LABELS
    assert all(0.8 < reading.score <= 1 for reading in readings)


def test_a_word_that_never_ends_is_cut(small_model):
    recognizer = small_model(model__boundary__reader__max_length=4).attention_recognizer.eval()
    recognizer.requires_grad_(False).decoder.classifier.bias[0] = -99
    features = {name: torch.randn(1, 16, 32, 16) for name in recognizer.pooler.in_features}
    assert [len(lattice) // 2 for lattice in recognizer.read(features, POINTS)] == [4, 4, 4]


def test_a_label_too_long_for_ctc_leaves_the_losses_finite(small_model):
    recognizer = small_model("mobile.yaml").attention_recognizer
    losses = recognizer.losses(torch.randn(2, 16, 8, 12), [[1] * 30, [2]])
    assert set(losses) == {"loss_recog", "loss_ctc", "loss_guide"}
    assert all(loss.isfinite() for loss in losses.values())
