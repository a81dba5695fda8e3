"""Pair each image's labels with its predictions, by name."""

from collections.abc import Sequence

from textdet2.document import Page
from textdet2.errors import InputError
from textdet2.io.formats.names import closest_paths, image_key


def pair_pages(
    truths: Sequence[Page], predictions: Sequence[Page], allow_extra: bool = False
) -> list[tuple[Page, Page | None]]:
    """Each truth with its prediction, or with None if it has none.

    Suffixes, prefixes such as `gt_` and `res_`, and case do not count. Folders count only to tell
    images of the same name apart. Whatever stays ambiguous is an error, and so is a prediction
    without a truth unless `allow_extra` is set.
    """
    by_key: dict[tuple[str, int], dict[str, Page]] = {}
    for truth in truths:
        if by_key.setdefault(_key(truth), {}).setdefault(truth.image, truth) is not truth:
            raise InputError(f"the labels list {truth.image} twice")

    paired: dict[Page, Page] = {}
    extra = []
    for prediction in predictions:
        namesakes = by_key.get(_key(prediction), {})
        if not namesakes:
            extra.append(prediction.image)
            continue
        truth = namesakes.get(prediction.image) or _closest(prediction, namesakes)
        if paired.setdefault(truth, prediction) is not prediction:
            raise InputError(
                f"the labels of {truth.image} fit two predictions: "
                f"{paired[truth].image} and {prediction.image}"
            )
    if extra and not (allow_extra and paired):
        example = f"; labelled images have names like {truths[0].image}" if truths else ""
        raise InputError(
            f"{len(extra)} of {len(predictions)} predicted images have no labels, "
            f"such as {extra[0]}{example}"
        )
    return [(truth, paired.get(truth)) for truth in truths]


def _key(page: Page) -> tuple[str, int]:
    return image_key(page.image), page.page or 1


def _closest(prediction: Page, namesakes: dict[str, Page]) -> Page:
    best, *tied = closest_paths(prediction.image, list(namesakes))
    if tied:
        raise InputError(f"the prediction for {prediction.image} fits both {best} and {tied[0]}")
    return namesakes[best]
