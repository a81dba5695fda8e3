"""Merges convolutions of an OpenVINO graph that have no activation between them."""

from typing import Any

import numpy as np

from textdet2.runtimes.openvino_core import ov


def fold_projections(model: Any) -> None:
    """Folds, in place, each 1x1 convolution into the biased convolution that alone feeds it.

    An FPN's output layers and a head's first are such pairs.
    """
    for node in model.get_ordered_ops():
        if _is_projection(node) and (pair := _biased_convolution(node.input_value(0))):
            convolution, bias = pair
            projection = _operand(node, 1).data[:, :, 0, 0]
            weights = np.einsum("om,mihw->oihw", projection, _operand(convolution, 1).data)
            convolution.input(1).replace_source_output(ov.op.Constant(weights.copy()).output(0))
            convolution.validate_and_infer_types()
            shift = np.einsum("om,m->o", projection, bias).reshape(1, -1, 1, 1)
            ov.utils.replace_node(node, ov.opset13.add(convolution, shift))


def _is_projection(node: Any) -> bool:
    """One that widens is left out: folding it would add work."""
    if not _is_convolution(node):
        return False
    (outputs, inputs, *kernel), keys = node.get_input_shape(1), node.get_attributes()
    is_padded = any(keys["pads_begin"] + keys["pads_end"])
    return outputs <= inputs and kernel == keys["strides"] == [1, 1] and not is_padded


def _biased_convolution(output: Any) -> tuple[Any, np.ndarray] | None:
    """The convolution and the bias that give an output, as ONNX's Conv is imported."""
    node = output.get_node()
    if node.get_type_name() != "Add" or len(output.get_target_inputs()) > 1:
        return None
    convolution, shaped = _operand(node, 0), _operand(node, 1)
    bias = _operand(shaped, 0) if shaped.get_type_name() == "Reshape" else shaped
    if not _is_convolution(convolution) or bias.get_type_name() != "Constant":
        return None
    # The importer's name shows that nothing else uses its values.
    is_sole = convolution.get_friendly_name() == f"{node.get_friendly_name()}/WithoutBiases"
    return (convolution, bias.data.ravel()) if is_sole else None


def _is_convolution(node: Any) -> bool:
    return node.get_type_name() == "Convolution" and _operand(node, 1).get_type_name() == "Constant"


def _operand(node: Any, index: int) -> Any:
    return node.input_value(index).get_node()
