import pickle
import tracemalloc

import numpy as np
import pytest
from detectron2.data import DatasetCatalog, get_detection_dataset_dicts
from PIL import Image
from scipy.io import savemat

from textdet2 import InputError
from textdet2.data.catalog import count_words, page_to_record, register_builtin, shareable
from textdet2.data.decoding import UnusableImageError
from textdet2.io.formats import matlab, parse_labels, read_labels


@pytest.fixture
def synthtext(tmp_path, monkeypatch):
    """Writes a `gt.mat` of so many images, whose image i has i % 9 + 1 words."""
    monkeypatch.setenv("DETECTRON2_DATASETS", str(tmp_path))
    monkeypatch.setattr(matlab, "_CELLS_AT_ONCE", 7)
    register_builtin()
    (root := tmp_path / "SynthText").mkdir()

    def write(images, compressed=False):
        rng = np.random.default_rng(0)
        table = {
            name: np.empty((1, images), object) for name in ("charBB", "wordBB", "imnames", "txt")
        }
        for i in range(images):
            words = i % 9 + 1
            table["charBB"][0, i] = np.zeros((2, 4, 4 * words))
            table["wordBB"][0, i] = rng.random((2, 4, words), np.float32).squeeze()
            table["imnames"][0, i] = f"{i}.png"
            table["txt"][0, i] = np.array([f"é{i}", "\n".join(["word"] * (words - 1)) + " "])
            Image.new("L", (8 + i % 2, 6)).save(root / f"{i}.png")
        savemat(root / "gt.mat", table, do_compression=compressed)
        return root, table

    return write


@pytest.mark.parametrize("compressed", [False, True])
def test_lazy_records_are_those_of_the_whole_file(synthtext, compressed):
    root, table = synthtext(30, compressed)
    (root / "2.png").unlink()
    records = shareable(DatasetCatalog.get("synthtext_train"))
    kept = [i for i in range(30) if i % 12 and i != 2]
    assert [r["annotations"][0]["text"] for r in records] == [f"é{i}" for i in kept]
    assert records[-1]["annotations"][2]["segmentation"] == [
        table["wordBB"][0, 29][..., 2].T.ravel().tolist()
    ]
    flags = {"crops": False, "lines": False, "case_sensitive": True, "punctuated": True}
    pages = read_labels("synthtext_train")
    whole = [page_to_record(page, i) | flags for i, page in enumerate(pages)]
    assert records[:5000] == list(pickle.loads(pickle.dumps(records))) == whole
    assert count_words(records).tolist() == count_words(whole).tolist() == [i % 9 + 1 for i in kept]
    assert get_detection_dataset_dicts("synthtext_train")[3] == shareable(whole)[3]


def test_a_word_takes_under_a_hundred_bytes(synthtext):
    def peak_and_words(images):
        synthtext(images)
        DatasetCatalog.get("synthtext_val")  # imports what it needs
        tracemalloc.start()
        records = DatasetCatalog.get("synthtext_trainval")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return np.array([peak, count_words(records).sum()])

    few = peak_and_words(200)  # Buffers of a fixed size cancel out.
    peak, words = peak_and_words(1200) - few
    assert 0 < peak / words < 100


def test_a_damaged_image_is_one_that_training_skips(synthtext):
    (synthtext(3)[0] / "1.png").write_text("damaged")
    records = DatasetCatalog.get("synthtext_trainval")
    with pytest.raises(UnusableImageError, match=r"1\.png"):
        records[1]


@pytest.mark.parametrize("compressed", [False, True])
def test_a_file_that_is_cut_short_is_refused(synthtext, compressed):
    path = synthtext(30, compressed)[0] / "gt.mat"
    data = path.read_bytes()
    for end in np.random.default_rng(0).integers(len(data) - 16, size=30):
        path.write_bytes(data[:end])
        with pytest.raises(InputError, match=r"gt\.mat: not a readable"):
            parse_labels(path, "synthtext")
