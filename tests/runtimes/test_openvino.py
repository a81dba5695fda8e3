import time

from textdet2 import Reader
from textdet2.runtimes.openvino import OpenVINONetworks


def test_graphs_are_edited_one_at_a_time(monkeypatch, print_text):
    adapt, events = OpenVINONetworks._adapt, []

    def slowly(self, part, model):
        events.append("start")
        time.sleep(0.3)  # long enough for another thread to have read its graph
        adapt(self, part, model)
        events.append("end")

    monkeypatch.setattr(OpenVINONetworks, "_adapt", slowly)
    assert Reader(threads=3)(print_text("Harbour")).text == "Harbour"
    assert events == ["start", "end"] * 3
