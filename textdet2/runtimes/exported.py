"""An exported model: a folder of one ONNX graph for each network, and `model.json`."""

from dataclasses import dataclass
from pathlib import Path

from textdet2.errors import InputError
from textdet2.io.files import atomic_write, read_text
from textdet2.model_zoo.file import ModelInfo

INFO_FILE = "model.json"
GRAPH_FILES = {
    "detector": "detector.onnx",
    "rectifier": "rectifier.onnx",
    "recognizer": "reader.onnx",
}


@dataclass(frozen=True)
class ExportedModel:
    """A model's description and its graphs by name, as files or still in memory."""

    info: ModelInfo
    graphs: dict[str, Path | bytes]

    @classmethod
    def load(cls, folder: Path) -> "ExportedModel":
        path = folder / INFO_FILE
        if not path.is_file():
            raise InputError(f"{folder} has no {INFO_FILE}, so it is not from `textdet2 export`")
        info = ModelInfo.from_json(read_text(path), path)
        graphs = {part: folder / GRAPH_FILES[part] for part in info.parts}
        if missing := [file.name for file in graphs.values() if not file.is_file()]:
            raise InputError(f"the exported model {folder} lacks {' and '.join(missing)}")
        return cls(info, dict(graphs))

    def save(self, folder: Path) -> None:
        """Removes `model.json` first and writes it last, so that a folder which has it is whole."""
        files = self.files()
        (folder / INFO_FILE).unlink(missing_ok=True)
        for name, content in files.items():
            with atomic_write(folder / name) as file:
                file.write(content)

    def files(self) -> dict[str, bytes]:
        """The content of each file of its folder."""
        graphs = {
            GRAPH_FILES[part]: graph if isinstance(graph, bytes) else graph.read_bytes()
            for part, graph in self.graphs.items()
        }
        return {**graphs, INFO_FILE: self.info.to_json().encode()}
