"""What the pixels of two grey frames say: how the camera moved, and whether a word changed."""

from contextlib import suppress

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_CAMERA_SIDE = 256  # pixels, at which the camera's motion is measured

# Words are compared at this height, and the next three are lengths at that scale.
_HEIGHT = 20
_SEARCH = 12  # how far from where it is expected a word may be
_BLUR = 7  # the side of the widest blur by which two views of a word may differ
_STROKE = 4  # the side of the least part of a character whose change must show
_FLAT = 3.0  # a standard deviation of grey levels that holds no text
_MIN_CONTRAST_RATIO = 0.4
_ALIGNMENT_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)

Patch = tuple[np.ndarray, np.ndarray]  # grey levels, and whether each lies within the frame


def camera_shift(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The x and y by which most of the picture has moved."""
    size = (_CAMERA_SIDE, _CAMERA_SIDE)
    small = (cv2.resize(x, size, interpolation=cv2.INTER_AREA) for x in (before, after))
    window = cv2.createHanningWindow(size, cv2.CV_32F)
    shift, _ = cv2.phaseCorrelate(*(x.astype(np.float32) for x in small), window)
    return np.multiply(shift, after.shape[::-1]) / _CAMERA_SIDE


def word_height(polygon: np.ndarray) -> float:
    """The short side of a rectangle with its area and perimeter, which suits curved words too."""
    points = np.asarray(polygon, np.float32)
    quarter, area = cv2.arcLength(points, closed=True) / 4, cv2.contourArea(points)
    return max(quarter - max(quarter**2 - area, 0) ** 0.5, 1.0)


def misfit(before: np.ndarray, after: np.ndarray, polygon: np.ndarray, shift: np.ndarray) -> float:
    """The worst difference within a polygon that motion, blur and exposure do not explain.

    It is in standard deviations of the pixels there, and 0 where either frame does not show them.

    Args:
        polygon: in `after`.
        shift: roughly how far its content has moved since `before`.
    """
    scale, bounds = _HEIGHT / word_height(polygon), np.array(after.shape[::-1])
    corner = np.maximum(polygon.min(0) - _BLUR / scale, shift).clip(min=0)
    end = np.min([polygon.max(0) + _BLUR / scale, bounds + shift, bounds], axis=0)
    if (size := ((end - corner) * scale).astype(int)).min() <= _BLUR:
        return 0.0
    new, _ = _patch(after, corner, scale, size)
    wider = _patch(before, corner - shift - _SEARCH / scale, scale, size + 2 * _SEARCH)
    old, is_shown = _aligned(*wider, new)
    outline = ((polygon - corner) * scale).round().astype(np.int32)
    inner = cv2.erode(is_shown, np.ones((_BLUR, _BLUR), np.uint8), borderValue=0)
    mask = (cv2.fillPoly(np.zeros_like(inner), [outline], 1) & inner).astype(bool)
    if mask.sum() < 2 * _BLUR**2:  # The blur's weights alone could fit so few pixels.
        return 0.0
    weaker, stronger = sorted([old[mask].std(), new[mask].std()])
    if stronger < _FLAT:
        return 0.0
    if weaker < _MIN_CONTRAST_RATIO * stronger:
        return np.inf
    return min(_unexplained(old, new, mask), _unexplained(new, old, mask))


def _patch(frame: np.ndarray, corner: np.ndarray, scale: float, size: np.ndarray) -> Patch:
    extent = np.maximum(size / scale, 1).round().astype(int)
    centre = (corner + (extent - 1) / 2).tolist()
    window = cv2.getRectSubPix(frame, extent.tolist(), centre, patchType=cv2.CV_32F)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    x, y = (corner[i] + (np.arange(size[i]) + 0.5) / scale for i in (0, 1))
    is_shown = np.outer((y >= 0) & (y < frame.shape[0]), (x >= 0) & (x < frame.shape[1]))
    return cv2.resize(window, size.tolist(), interpolation=method), is_shown.astype(np.uint8)


def _aligned(old: np.ndarray, is_shown: np.ndarray, new: np.ndarray) -> Patch:
    """The part of a wider patch that fits `new`, by the best shift and then the best affine map."""
    x, y = cv2.minMaxLoc(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED))[3]
    warp = np.array([[1, 0, x], [0, 1, y]], np.float32)
    with suppress(cv2.error):  # It does not converge on patches that have little in common.
        _, warp = cv2.findTransformECC(
            new, old, warp.copy(), cv2.MOTION_AFFINE, _ALIGNMENT_STEPS, is_shown, 3
        )
    size, flags = new.shape[::-1], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moved = cv2.warpAffine(old, warp, size, None, flags, cv2.BORDER_REPLICATE)
    return moved, cv2.warpAffine(is_shown, warp, size, None, flags, cv2.BORDER_REPLICATE)


def _unexplained(sharp: np.ndarray, blurred: np.ndarray, mask: np.ndarray) -> float:
    """Fits the filter that best turns one view into the other, and gives its worst error."""
    windows = sliding_window_view(np.pad(sharp, _BLUR // 2, "edge"), (_BLUR, _BLUR))[mask]
    inputs, target = windows.reshape(len(windows), -1), blurred[mask]
    inputs, target = inputs - inputs.mean(0), target - target.mean()
    gram = (inputs.T @ inputs).astype(float)
    ridge = 0.01 * gram.diagonal().mean() * np.eye(len(gram))
    errors = np.zeros_like(sharp)
    errors[mask] = np.abs(inputs @ np.linalg.solve(gram + ridge, inputs.T @ target) - target)
    return float(cv2.blur(errors, (_STROKE, _STROKE)).max() / target.std())
