import numpy as np
import pytest
from detectron2.data import DatasetCatalog, MetadataCatalog
from detectron2.structures import PolygonMasks
from PIL import Image

from textdet2.data.catalog import page_to_record, record_to_page, register_builtin, register_labels
from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.io.formats.benchmarks import BENCHMARKS


def names(dataset):
    register_builtin()
    return [r["file_name"].rpartition("/")[2].split(".")[0] for r in DatasetCatalog.get(dataset)]


def test_registration_repeats_and_reads_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("DETECTRON2_DATASETS", str(tmp_path / "absent"))
    register_builtin()
    register_builtin()
    assert MetadataCatalog.get("totaltext_test").protocol == "totaltext-deteval"
    assert MetadataCatalog.get("iiit5k_val").crops
    with pytest.raises(InputError, match="DETECTRON2_DATASETS"):
        DatasetCatalog.get("ctw1500_test")


@pytest.mark.parametrize("absent", [(), (26, 77)])
def test_validation_is_the_same_on_mirrors_and_never_trained_on(tmp_path, monkeypatch, absent):
    monkeypatch.setenv("DETECTRON2_DATASETS", str(tmp_path))
    layout = BENCHMARKS["totaltext"].train[-1]
    for folder in (layout.labels, layout.images):
        (tmp_path / folder).mkdir(parents=True)
    for number in range(20, 90):
        (tmp_path / layout.labels / f"img{number}.jpg.txt").write_text("1,2,5,2,5,4,1,4,a")
        if number not in absent:
            Image.new("RGB", (8, 8)).save(tmp_path / layout.images / f"img{number}.jpg")
    train, val, both = (set(names(f"totaltext_{split}")) for split in ("train", "val", "trainval"))
    assert val == {f"img{number}" for number in (20, 33, 45, 57, 69, 82)}
    assert train == both - val and "img81" not in both and len(both) == 69 - len(absent)


def test_own_labels_replace_an_entry_of_the_same_name(tmp_path):
    Image.new("RGB", (8, 6)).save(tmp_path / "a.png")
    for text, protocol in (("old", "iou"), ("new", "td500")):
        (tmp_path / "a.txt").write_text(f"1,2,5,2,5,4,1,4,{text}")
        register_labels("own_labels", tmp_path, protocol=protocol)
    (record,) = DatasetCatalog.get("own_labels")
    (word,) = record["annotations"]
    assert (record["width"], record["height"], word["bbox"], word["text"]) == (
        8,
        6,
        [1, 2, 5, 4],
        "new",
    )
    assert MetadataCatalog.get("own_labels").protocol == "td500"


def test_records_round_trip_and_suit_detectron2():
    triangle = np.array([[1, 2], [5, 2], [5, 4.5]])
    page = Page("a.tif", 8, 6, [Word(triangle, "a"), Word(triangle, ignore=True)], page=2)
    assert record_to_page(page_to_record(page)).to_dict() == page.to_dict()
    (point,) = page_to_record(Page("a", words=[Word(triangle[:1])]))["annotations"]
    assert PolygonMasks([point["segmentation"]]).area() == 0


@pytest.mark.parametrize(
    ("dataset", "images", "words"),
    [
        ("totaltext_val", 105, 671),
        ("icdar2015_test", 500, 2077),
        ("td500_test", 200, 582),
        ("iiit5k_test", 3000, 3000),
    ],
)
def test_published_benchmarks(datasets_root, dataset, images, words):
    register_builtin()
    records = DatasetCatalog.get(dataset)
    assert len(records) == images
    assert sum(not a["iscrowd"] for record in records for a in record["annotations"]) == words
