import pytest
import torch
from torch.nn.utils.rnn import PackedSequence, pack_sequence, unpack_sequence

from textdet2.modeling.boundary import reader as reader_module
from textdet2.modeling.boundary.decoder import AttentionDecoder
from textdet2.text.lexicon import Lexicon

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
    probs = decoder.greedy(columns, 5, torch.ones(10, dtype=torch.bool))
    previous = torch.nn.functional.pad(probs.argmax(dim=2), (1, -1))
    logits = torch.stack(teacher_forced(decoder, columns, list(previous)))
    torch.testing.assert_close(probs, logits.softmax(dim=2))


@pytest.fixture(params=["r50_pretrain.yaml", "mobile.yaml"])
def trained(request, small_model):
    """A reader that knows LABELS at POINTS, without and with the aids, and its features."""
    reader = small_model(request.param).attention_reader
    features = {name: torch.randn(1, 16, 32, 16) for name in reader.pooler.in_features}
    crops, labels = reader.pooler(features, POINTS), [*map(reader.charset.encode, LABELS)]
    optimizer = torch.optim.Adam(reader.parameters(), 0.02)
    for _ in range(40):
        optimizer.zero_grad()
        sum(reader.losses(crops, labels).values()).backward()
        optimizer.step()
    return reader.eval().requires_grad_(False), features


def test_readings_have_character_probabilities_for_lexicons(trained, monkeypatch):
    reader, features = trained
    monkeypatch.setattr(reader_module, "CHUNK", 2)
    readings = reader.read(features, POINTS, allow=None)

    assert [reading.text for reading in readings] == LABELS
    for text, score, (alphabet, probs) in readings:
        assert 0.8 < score <= 1
        assert "".join(alphabet[i] for i in probs.argmax(axis=1)) == text
    assert Lexicon(["CAFES", "SAFETY"]).match("CAFE", readings[0].char_probs).word == "CAFES"


def test_only_allowed_characters_are_read(trained):
    reader, features = trained
    texts = [reading.text for reading in reader.read(features, POINTS, allow="0123456789")]
    assert texts[1] == "42"
    assert set("".join(texts)) <= set("0123456789")


def test_a_word_that_never_ends_is_cut(small_model):
    reader = small_model(model__boundary__reader__max_length=4).attention_reader.eval()
    reader.requires_grad_(False).decoder.classifier.bias[0] = -99
    features = {name: torch.randn(1, 16, 32, 16) for name in reader.pooler.in_features}
    assert [len(reading.text) for reading in reader.read(features, POINTS, None)] == [4, 4, 4]


def test_a_label_too_long_for_ctc_leaves_the_losses_finite(small_model):
    reader = small_model("mobile.yaml").attention_reader
    losses = reader.losses(torch.randn(2, 16, 8, 12), [[1] * 30, [2]])
    assert set(losses) == {"loss_recog", "loss_ctc", "loss_guide"}
    assert all(loss.isfinite() for loss in losses.values())
