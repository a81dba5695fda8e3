from benchmarking.report import main
from textdet2.io.formats import read_labels, write_pages


def test_prints_accuracy_beside_time(reader, demo_photo, tmp_path, capsys):
    write_pages([reader(demo_photo)], "jsonl", labels := tmp_path / "labels.jsonl")
    main(
        [
            "--labels",
            str(labels),
            "--pages",
            "1",
            "--contenders",
            "textdet2",
            "--output",
            str(tmp_path),
        ]
    )
    rows = [row.strip("| ").split(" | ") for row in capsys.readouterr().out.splitlines()]
    photos, pages, cold_start = (row[1:] for row in rows if row[0] == "textdet2")
    assert photos[1:] == ["1.00", *["100.0"] * 4]
    assert read_labels(tmp_path / "textdet2.jsonl")[0].text == read_labels(labels)[0].text
    assert float(pages[-1]) > 90
    assert len(cold_start) == 2
