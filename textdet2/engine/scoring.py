"""Runs a model over a dataset for an evaluator."""

from functools import partial
from typing import Any

from detectron2.config import CfgNode
from detectron2.data import MetadataCatalog
from detectron2.evaluation import DatasetEvaluator, inference_context, inference_on_dataset

from textdet2.data.batches import Batch
from textdet2.data.catalog import record_to_page
from textdet2.data.loader import build_test_loader
from textdet2.modeling.base import TextModel
from textdet2.modeling.postprocess import words_to_instances
from textdet2.pipeline import Pipeline
from textdet2.stages.settings import Options


def score(
    cfg: CfgNode, model: TextModel, dataset_name: str, evaluator: DatasetEvaluator
) -> dict[str, Any]:
    """The evaluator's results. Only the main process gets any.

    A spotter reads word crops without its detector. A recognizer, having none, reads the labelled
    outlines of whole images, so its end-to-end score is the share of words that it reads. So does
    a spotter, on a dataset whose metadata says `outlines_given`.
    """
    loader = build_test_loader(cfg, dataset_name)
    if not len(loader):  # A process with no images still takes part in gathering the counts.
        evaluator.reset()
        return dict(evaluator.evaluate() or {})
    metadata, pipeline = MetadataCatalog.get(dataset_name), model.pipeline()
    crops = metadata.get("crops", False)
    is_given = crops or metadata.get("outlines_given", False) or not pipeline.detector
    if not (pipeline.recognizer and is_given):
        return dict(inference_on_dataset(model, loader, evaluator))
    model.check_weights()
    with inference_context(model), model.predicting() as pipeline:
        results = inference_on_dataset(partial(_read_labelled, pipeline, crops), loader, evaluator)
    return {task: scores for task, scores in results.items() if not task.startswith("detection")}


def _read_labelled(pipeline: Pipeline, crops: bool, batch: Batch) -> Batch:
    (record,) = batch
    image = record["image"].permute(1, 2, 0).numpy()
    if crops:
        (words,) = pipeline.recognize([image], Options())
    else:
        outlines = [word.polygon for word in record_to_page(record).words if not word.ignore]
        (words,) = pipeline.read([image], [outlines], Options())
    return [{"instances": words_to_instances(words, image.shape[:2], image.shape[:2], reads=True)}]
