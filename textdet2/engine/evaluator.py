"""The text protocols as a Detectron2 `DatasetEvaluator`, and COCO's AP set up for text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from detectron2.config import CfgNode
from detectron2.data import DatasetCatalog, MetadataCatalog
from detectron2.data.datasets.coco import convert_to_coco_json
from detectron2.evaluation import COCOEvaluator, DatasetEvaluator, DatasetEvaluators
from detectron2.structures import Instances
from detectron2.utils import comm

from textdet2.data.catalog import record_to_page
from textdet2.document import Page, Word
from textdet2.errors import InputError
from textdet2.metrics import Scorer, Tally
from textdet2.metrics.lexicons import load_lexicons
from textdet2.metrics.protocols import DETECTION_PROTOCOLS, TEXT_PROTOCOLS

MAX_WORDS_PER_IMAGE = 100_000  # COCO's own cap of 100 would cost a dense page most of its recall


class TextEvaluator(DatasetEvaluator):
    """Scores outlines, and readings too if both the model and the labels have them.

    Results are percentages, as COCO's are. `detection`, `detection_iou70` and so on, and
    `end_to_end` or `word_spotting` each hold `precision`, `recall` and `hmean`. Word crops give
    only `recognition`, with the customary `accuracy` on case-folded letters and digits and the
    `exact` one.

    Args:
        protocol: for detection. By default, the `protocol` of the dataset's metadata.
        iou_thresholds: also report the `iou` protocol at each of these.
        spotting: "end-to-end" or "word-spotting".
        lexicon, lexicon_pairs: see `load_lexicons`.
        text_options: fields of `Scorer` for comparing texts.
    """

    def __init__(
        self,
        dataset_name: str,
        protocol: str | None = None,
        *,
        iou_thresholds: Sequence[float] = (),
        spotting: str = "end-to-end",
        lexicon: str | None = None,
        lexicon_pairs: bool = False,
        **text_options: Any,
    ) -> None:
        metadata = MetadataCatalog.get(dataset_name)
        records = DatasetCatalog.get(dataset_name)
        self._truths = {_key(record): record_to_page(record) for record in records}
        lexicons = load_lexicons(lexicon, self._truths.values(), lexicon_pairs) if lexicon else None
        shapes = {name: metadata.get(name, False) for name in ("quads", "boxes")}
        reading = Scorer(spotting, lexicon=lexicons, **shapes, **text_options)

        self._protocols: dict[str, Scorer] = {}
        self._reading_protocols: dict[str, Scorer] = {}
        if metadata.get("crops", False):
            folded = replace(
                reading, name="recognition", case_sensitive=False, ignore_punctuation=True
            )
            exact = replace(folded, case_sensitive=True, ignore_punctuation=False)
            self._protocols = {"accuracy": folded, "exact": exact}
        else:
            protocol = protocol or metadata.get("protocol", "iou")
            if protocol not in DETECTION_PROTOCOLS or spotting not in TEXT_PROTOCOLS[:2]:
                raise InputError(
                    f"expected one of {', '.join(DETECTION_PROTOCOLS)} for detection and one of "
                    f"{', '.join(TEXT_PROTOCOLS[:2])} for spotting, not {protocol} and {spotting}"
                )
            self._protocols["detection"] = Scorer(protocol, **shapes)
            for iou in iou_thresholds:
                self._protocols[f"detection_iou{100 * iou:g}"] = Scorer(iou=iou, **shapes)
            if any(page.text for page in self._truths.values()):
                self._reading_protocols[spotting.replace("-", "_")] = reading
        self.reset()

    def reset(self) -> None:
        self._tallies: dict[str, Tally] = defaultdict(Tally)

    def process(self, inputs: list[dict[str, Any]], outputs: list[dict[str, Any]]) -> None:
        for record, output in zip(inputs, outputs, strict=True):
            truth, instances = self._truths[_key(record)], output["instances"]
            prediction = Page(truth.image, words=_to_words(instances))
            reads = instances.has("pred_texts")
            for task, protocol in (
                self._protocols | (self._reading_protocols if reads else {})
            ).items():
                self._tallies[task] += protocol.count(truth, prediction)

    def evaluate(self) -> dict[str, dict[str, float]]:
        totals: dict[str, Tally] = defaultdict(Tally)
        for tallies in comm.gather(dict(self._tallies)):  # Empty except in the main process.
            for task, tally in tallies.items():
                totals[task] += tally
        if "accuracy" in totals:
            return {"recognition": {name: 100 * tally.recall for name, tally in totals.items()}}
        return {
            task: {name: 100 * score for name, score in tally.scores().items()}
            for task, tally in totals.items()
        }


def _key(record: dict[str, Any]) -> tuple[Any, ...]:
    return record.get("image_id"), record["file_name"]


def _to_words(instances: Instances) -> list[Word]:
    fields, absent = instances.get_fields(), [None] * len(instances)
    columns = fields.get("pred_texts", absent), fields.get("char_probs", absent)
    return [
        Word(polygon, text, char_probs=char_probs)
        for polygon, text, char_probs in zip(instances.pred_polygons, *columns, strict=True)
    ]


def _file_name(dataset_name: str) -> str:
    """A dataset may be named by its path."""
    return re.sub(r"[\\/:]", "_", dataset_name)


def build_coco_evaluator(dataset_name: str, output_dir: str | Path) -> COCOEvaluator:
    """The stock evaluator for box and mask AP, without its cap or its cache of old labels."""
    metadata = MetadataCatalog.get(dataset_name)
    if metadata.get("evaluator_type") == "text":  # Other datasets may bring their own JSON.
        json_file = str(Path(output_dir, f"{_file_name(dataset_name)}_coco_format.json"))
        convert_to_coco_json(dataset_name, json_file, allow_cached=False)
        vars(metadata)["json_file"] = json_file  # Plain assignment refuses a second value.
    return COCOEvaluator(
        dataset_name,
        tasks=("bbox", "segm"),
        output_dir=str(output_dir),
        max_dets_per_image=MAX_WORDS_PER_IMAGE,
    )


def build_evaluators(
    cfg: CfgNode, dataset_name: str, output_dir: str | Path | None = None
) -> DatasetEvaluator:
    """The evaluators that `cfg.TEST` asks for. Files go to `OUTPUT_DIR/inference` by default."""
    text = cfg.TEST.TEXT
    evaluator = TextEvaluator(
        dataset_name,
        text.PROTOCOL,
        iou_thresholds=text.IOU_THRESHOLDS,
        spotting=text.SPOTTING,
        lexicon=text.LEXICON,
        lexicon_pairs=text.LEXICON_PAIRS,
        weighted=text.LEXICON_WEIGHTED,
        max_distance=text.LEXICON_MAX_DISTANCE,
        ignore_punctuation=text.IGNORE_PUNCTUATION,
        case_sensitive=text.CASE_SENSITIVE,
    )
    if not cfg.TEST.COCO_AP:
        return evaluator
    folder = output_dir or Path(cfg.OUTPUT_DIR, "inference", _file_name(dataset_name))
    return DatasetEvaluators([evaluator, build_coco_evaluator(dataset_name, folder)])
