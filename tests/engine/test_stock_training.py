"""Detectron2's own trainer, loader, mapper and augmentation, on our models and datasets."""

import numpy as np
import pytest
import torch
from detectron2.data import (
    DatasetCatalog,
    DatasetMapper,
    build_detection_test_loader,
    build_detection_train_loader,
)
from detectron2.data import transforms as T
from detectron2.engine import DefaultTrainer
from detectron2.evaluation import COCOEvaluator, inference_on_dataset
from detectron2.modeling import META_ARCH_REGISTRY, build_model
from PIL import ExifTags, Image

from textdet2 import get_config
from textdet2.data.augmentation import ViewSampler
from textdet2.data.catalog import register_pages
from textdet2.data.loader import build_train_loader
from textdet2.data.mapper import TextDatasetMapper
from textdet2.data.photometric import Photometric
from textdet2.document import Page, Word
from textdet2.engine.trainer import Trainer
from textdet2.geometry.boxes import whole_image
from textdet2.modeling import BiRegSpotter
from textdet2.spec import export

BOX = whole_image(30, 12) + np.array([5, 8])


class StockTrainer(DefaultTrainer):
    def build_writers(self):
        return []


class TextTrainer(StockTrainer):
    @classmethod
    def build_train_loader(cls, cfg):
        return build_detection_train_loader(cfg, mapper=TextDatasetMapper(cfg))


@pytest.mark.parametrize(
    ("model", "architecture", "trainer_type", "losses"),
    [
        ("spotter-mobile", "BiRegSpotter", TextTrainer, {"text", "ctc", "points"}),
        ("spotter-mobile", "BiReg", TextTrainer, {"text"}),
        ("spotter-mobile", "TextRecognizer", TextTrainer, {"ctc", "points"}),
        ("boundary-mobile", "BoundarySpotter", TextTrainer, {"rpn_cls", "recog"}),
        ("spotter-mobile", "BiRegSpotter", StockTrainer, {"text"}),
        ("boundary-mobile", "BoundarySpotter", StockTrainer, {"rpn_cls", "points"}),
    ],
)
def test_default_trainer(drawn_pages, tmp_path, model, architecture, trainer_type, losses):
    cfg = get_config(model, ["MODEL.META_ARCHITECTURE", architecture, "OUTPUT_DIR", str(tmp_path)])
    cfg.DATASETS.TRAIN, cfg.DATALOADER.NUM_WORKERS = ("drawn",), 0
    cfg.INPUT.AUG.SIZE, cfg.INPUT.AUG.SCALE_BY, cfg.INPUT.MIN_SIZE_TRAIN = (96, 128), "fit", (80,)
    cfg.SOLVER.IMS_PER_BATCH, cfg.SOLVER.MAX_ITER, cfg.SOLVER.STEPS = 2, 2, ()
    trainer = trainer_type(cfg)
    trainer.resume_or_load(resume=False)
    trainer.train()
    assert all(0 < trainer.storage.history(f"loss_{name}").latest() < 99 for name in losses)


def test_stacks_in_one_list_all_count(tiny_config):
    cfg = tiny_config({"SOLVER.WORDS_PER_BATCH": 0, "SOLVER.BOXES_PER_BATCH": 0})
    model = build_model(cfg)
    batches = iter(build_train_loader(cfg, model.charset))
    first, second = next(batches), next(batches)
    each = [model(batch)["loss_text"] for batch in (first, second)]
    torch.testing.assert_close(model(first + second)["loss_text"], sum(each) / 2)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_stock_mapper_agrees_with_labels_that_ignore_exif(tmp_path, orientation):
    image, exif = Image.new("RGB", (64, 40), "white"), Image.Exif()
    image.paste("black", (5, 8, 35, 20))
    exif[ExifTags.Base.Orientation] = orientation
    image.save(path := tmp_path / "a.jpg", exif=exif, quality=95)
    register_pages("turned", [Page(str(path), 64, 40, [Word(BOX, "a")])], exif=False)
    sample = DatasetMapper(True, augmentations=[], image_format="RGB")(
        DatasetCatalog.get("turned")[0]
    )
    left, top, right, bottom = sample["instances"].gt_boxes.tensor[0].int()
    assert (right - left) * (bottom - top) == 360
    assert sample["image"][:, top:bottom, left:right].max() < 60


def test_our_augmentations_are_detectron2s():
    image = np.full((40, 64, 3), 255, np.uint8)
    image[8:20, 5:35] = 0
    views = ViewSampler((64, 64), "text", text_height=(14, 20), on_text_prob=1, flip_prob=0.5)
    for _ in range(10):
        sample = T.AugInput(image, boxes=BOX[[0, 2]].reshape(1, 4))
        T.AugmentationList([views, Photometric(color=0.1)])(sample)
        left, top, right, bottom = sample.boxes[0].round().astype(int).clip(0)
        assert sample.image.shape == (64, 64, 3)
        assert sample.image[top + 2 : bottom - 2, left + 2 : right - 2].max() < 40


def test_an_empty_subclass_trains_and_exports(tiny_config):
    @META_ARCH_REGISTRY.register()
    class MySpotter(BiRegSpotter):
        pass

    cfg = tiny_config({"MODEL.META_ARCHITECTURE": "MySpotter"})
    Trainer(cfg).train()
    exported = export(f"{cfg.OUTPUT_DIR}/model_final.safetensors")
    assert set(exported.graphs) == {"detector", "rectifier", "recognizer"}


def test_coco_scores_a_photo_that_exif_turns(tmp_path, print_text):
    image, exif = print_text("Harbour"), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.rotate(90, expand=True).save(path := tmp_path / "a.jpg", exif=exif, quality=95)
    truth = whole_image(image.width - 76, image.height - 76) + 38
    register_pages("turned", [Page(str(path), *image.size, [Word(truth, "Harbour")])])
    cfg = get_config("spotter-mobile", ["DATALOADER.NUM_WORKERS", 0])
    evaluator = COCOEvaluator("turned", output_dir=str(tmp_path))
    results = inference_on_dataset(
        build_model(cfg), build_detection_test_loader(cfg, "turned"), evaluator
    )
    assert results["segm"]["AP50"] == pytest.approx(100)


def test_a_recognizer_learns_from_every_word_crop(tmp_path, print_text):
    print_text("Harbour").crop((34, 34, 230, 90)).save(path := tmp_path / "a.png")
    page = Page(str(path), 196, 56, [Word(whole_image(196, 56), "Harbour")])
    register_pages("one_crop", [page], crops=True, case_sensitive=False)
    cfg = get_config("spotter-mobile", ["MODEL.META_ARCHITECTURE", "TextRecognizer"])
    mapper, model, (record,) = (
        TextDatasetMapper(cfg),
        build_model(cfg),
        DatasetCatalog.get("one_crop"),
    )
    for _ in range(5):
        (stack,) = model.collator([mapper(record)])
        assert model.charset.decode(stack["word_classes"].tolist()).lower() == "harbour"
        assert stack["word_trust"].tolist() == [[0, 1]]
    assert model.losses([mapper(record | {"annotations": []})])["loss_none"].requires_grad
