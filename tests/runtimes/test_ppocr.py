"""Loading and running graphs of PP-OCR's form, whose classes are the colours of a crop."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnx
import pytest
import yaml
from huggingface_hub import constants
from onnx import TensorProto, helper, numpy_helper

from textdet2 import InputError, Reader
from textdet2.runtimes.ppocr import PPOCRModel

# The blank, three entries, and the space.
COLOURS = np.array([(255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)], np.uint8)


def write_model(folder, entries="~1'", carried=False, height=48, width="W"):
    templates = (COLOURS[:, ::-1].T / 127.5 - 1).astype(np.float32)
    nodes = [
        helper.make_node(
            "AveragePool", ["x"], ["a"], kernel_shape=[height, 8], strides=[height, 8]
        ),
        helper.make_node("Squeeze", ["a", "axis"], ["b"]),
        helper.make_node("Transpose", ["b"], ["c"], perm=[0, 2, 1]),
        helper.make_node("MatMul", ["c", "templates"], ["d"]),
        helper.make_node("Softmax", ["d"], ["y"]),
    ]
    ports = [("x", ["N", 3, height, width]), ("y", ["N", "T", len(COLOURS)])]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in ports)
    weights = map(numpy_helper.from_array, (9 * templates, np.array([2])), ("templates", "axis"))
    graph = helper.make_graph(nodes, "colours", [x], [y], list(weights))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])
    if carried:
        helper.set_model_props(model, {"character": "\n".join(entries)})
    else:
        config = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": list(entries)}}
        (folder / "inference.yml").write_text(yaml.dump(config, allow_unicode=True), "utf-8")
    onnx.save(model, folder / "inference.onnx")
    return folder / "inference.onnx"


def read(model, classes):
    """Reads a row of patches, which have the colours of these classes."""
    patches = COLOURS[[c for digit in classes for c in (0, int(digit))] + [0]]
    image = np.pad(patches[None].repeat(32, 0).repeat(32, 1), [(8, 8), (0, 0), (0, 0)], "edge")
    box = [(8, 8), (image.shape[1] - 8, 8), (image.shape[1] - 8, 40), (8, 40)]
    return Reader(recognizer=model, upright=True, threads=1).read(image, [box]).words[0]


@pytest.mark.parametrize(("carried", "height"), [(True, 48), (False, 32)])
def test_a_file_or_a_folder_reads_by_its_dictionary(tmp_path, carried, height):
    graph = write_model(tmp_path, carried=carried, height=height)
    assert read(graph if carried else tmp_path, "123411").text == "~1' ~~"


def test_entries_that_are_one_character_or_none(tmp_path):
    assert read(write_model(tmp_path, ["Å", "\u212b", "🇫🇷"]), "1321").text == "ÅÅÅ"


def test_right_to_left_text_comes_in_the_order_of_reading(tmp_path):
    word = read(write_model(tmp_path, "אב7"), "12433421")
    assert word.text == "אב 77 בא"
    assert read(tmp_path, "112").text == "באא"
    alphabet, probs = read(tmp_path, "112").char_probs
    assert "".join(alphabet[i] for i in probs.argmax(1)) == "באא"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda graph: graph.unlink(), "has no inference.onnx"),
        (lambda graph: graph.write_text("junk"), "not an ONNX file"),
        (lambda graph: graph.with_suffix(".yml").unlink(), "carries no characters"),
        (lambda graph: graph.with_suffix(".yml").write_text("a: ["), "does not describe"),
        (lambda graph: graph.with_suffix(".yml").write_text("- a"), "does not describe"),
        (lambda graph: write_model(graph.parent, "ab"), "5 classes, but its dictionary 2"),
        (lambda graph: write_model(graph.parent, width=320), "one width only"),
    ],
)
def test_a_bad_model_is_refused(tmp_path, damage, message):
    damage(write_model(tmp_path))
    with pytest.raises(InputError, match=message):
        PPOCRModel.load(tmp_path)


def test_other_graphs_and_boundary_are_refused(tmp_path, request):
    with pytest.raises(InputError, match="not a PP-OCR"):
        PPOCRModel.load(request.config.rootpath / "tests/model_zoo/format_1/export/reader.onnx")
    with pytest.raises(InputError, match="takes no other recognizer"):
        Reader("boundary-mobile", recognizer=write_model(tmp_path))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Points the Hub's client at a server of one model here. Gives the paths asked for."""
    asked, folder = [], write_model(tmp_path).parent

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            file, exists = (
                folder / self.path.rpartition("/")[2],
                self.path.startswith("/some/model/"),
            )
            self.send_response(200 if exists else 404)
            self.send_header("Content-Length", str(file.stat().st_size * exists))
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", file.suffix[1:])
            self.end_headers()
            return file

        def do_GET(self):
            self.wfile.write(self.do_HEAD().read_bytes())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield asked
        server.shutdown()


def test_a_name_is_downloaded_once(hub):
    assert PPOCRModel.load("some/model").entries == [*"~1' "]
    count = len(hub)
    assert PPOCRModel.load("some/model").graph.is_file()
    assert len(hub) == count > 0
    with pytest.raises(InputError, match=r"cannot get .* from no/model"):
        PPOCRModel.load("no/model")


@pytest.mark.parametrize("path", ["model", "my/model.onnx", "models/typo", "a/b/c", "/a/b"])
def test_a_mistyped_path_is_not_sent_to_the_hub(hub, tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(InputError, match="no file or folder"):
        PPOCRModel.load(path)
    assert not hub
