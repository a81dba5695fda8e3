"""The systems that are timed. Each opens to a function from images' paths to their words.

That function also takes whether the images are each one cropped word.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from textdet2.document import Word
from textdet2.geometry.boxes import whole_image
from textdet2.io.images import image_size

Spot = Callable[[Sequence[str], bool], list[list[Word]]]

_RAPIDOCR_TUNED = {"Global.max_side_len": 960, "Det.limit_side_len": 640, "Global.use_cls": False}


def _open_reader(model: str, singly: bool = False, **options: Any) -> Spot:
    from textdet2 import Reader

    if not singly:
        cv2.setNumThreads(1)  # as the command line does
    reader = Reader(model, **options)

    def spot(paths: Sequence[str], crops: bool) -> list[list[Word]]:
        if singly:
            return [(reader.recognize if crops else reader)(path).words for path in paths]
        return [page.words for page in reader.map(paths, "recognize" if crops else "spot")]

    return spot


def _open_predictor(model: str) -> Spot:
    from detectron2.engine import DefaultPredictor

    from textdet2 import get_config

    predictor = DefaultPredictor(get_config(model))

    def spot(path: str) -> list[Word]:
        found = predictor(cv2.imread(path))["instances"]
        return [*map(Word, found.pred_polygons, found.pred_texts)]

    return lambda paths, crops: [*map(spot, paths)]


def _open_rapidocr(model: str, params: dict[str, Any], openvino: bool = False) -> Spot:
    import rapidocr

    if openvino:
        import textdet2.runtimes.openvino_core  # noqa: F401  It keeps the telemetry off.

        folder = Path(rapidocr.__file__).with_name("models")
        for part in ("Det", "Rec"):  # Without a path it would download the same file.
            (path,) = folder.glob(f"*_{part.lower()}_*.onnx")
            own = {"engine_type": rapidocr.EngineType.OPENVINO, "model_path": str(path)}
            params = params | {f"{part}.{key}": value for key, value in own.items()}
    engine: Any = rapidocr.RapidOCR(params={**params, "Global.log_level": "error"})

    def spot(path: str) -> list[Word]:
        lines = getattr(engine(path, use_det=True, return_word_box=True), "word_results", ())
        found = (word for line in lines if line and line[0] for word in line)
        return [Word(np.array(box, np.float32), text, 1.0, score) for text, score, box in found]

    def recognize(path: str) -> list[Word]:
        result = engine(path, use_det=False, return_word_box=False)
        return [Word(whole_image(*image_size(path)), text) for text in result.txts or ()]

    return lambda paths, crops: [*map(recognize if crops else spot, paths)]


# Each takes the textdet2 model to run.
CONTENDERS: dict[str, Callable[[str], Spot]] = {
    "textdet2": _open_reader,  # as the command line does it
    "textdet2-singly": partial(_open_reader, singly=True),
    "textdet2-fp32": partial(_open_reader, runtime="openvino-fp32"),
    "textdet2-predictor": _open_predictor,
    "rapidocr": partial(_open_rapidocr, params={}),
    "rapidocr-fastest": partial(_open_rapidocr, params=_RAPIDOCR_TUNED, openvino=True),
}


def cold_start_arguments(contender: str, model: str, image: str) -> list[str] | None:
    """What to give Python to read one image from a cold start with default settings."""
    return {
        "textdet2": ["-m", "textdet2", "spot", "--model", model, image],
        "rapidocr": [
            "-c",
            "import rapidocr, sys; print(rapidocr.RapidOCR()(sys.argv[1]).txts)",
            image,
        ],
    }.get(contender)
