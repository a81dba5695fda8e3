"""Each format on a small file written as its publisher writes it."""

import json
import math
import zipfile

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from textdet2.errors import InputError
from textdet2.io.formats import Log, parse_labels

BOX = [10, 20, 50, 40]
QUAD = [[10, 20], [50, 20], [50, 40], [10, 40]]
FLAT = [10, 20, 50, 20, 50, 40, 10, 40]
LINE = "10,20,50,20,50,40,10,40"
QUOTED = ",".join(f'"{number}"' for number in FLAT)
TEXT = 'Café, "1"'


def coco(*annotations, categories=()):
    images = [{"id": 7, "file_name": "a.jpg", "width": 64, "height": 48}]
    return json.dumps(
        {
            "images": images,
            "categories": [{"id": i, "name": name} for i, name in enumerate(categories, 1)],
            "annotations": [{"image_id": 7, **a} for a in annotations],
        }
    )


def cocotext(mask=FLAT):
    word = {"image_id": 7, "mask": mask, "bbox": [10, 20, 40, 20], "language": "english"}
    anns = {
        "1": {**word, "legibility": "legible", "utf8_string": TEXT},
        "2": {**word, "legibility": "illegible", "utf8_string": ""},
    }
    return json.dumps({"imgs": {"7": {"id": 7, "file_name": "a.jpg", "set": "val"}}, "anns": anns})


def dumps(value):
    return json.dumps(value, ensure_ascii=False)


SAMPLES = {
    "icdar": ("gt_a.txt", f"{LINE},{TEXT}\n{LINE},###\n"),
    "icdar:boxes": ("gt_a.txt", '10, 20, 50, 40, "Café, \\"1\\""\n10, 20, 50, 40, "###"\n'),
    "icdar:spaces": ("gt_a.txt", '10 20 50 40 "Café, \\"1\\""\n10 20 50 40 "###"\n'),
    "icdar:adelaidet": ("a.txt", f"{LINE},####{TEXT}\n{LINE},#######\n"),
    "icdar:csv": ("a.csv", f'{LINE},"Café, ""1"""\n,,,,,,,,\n{LINE},###\n'),
    "icdar:terminated": ("gt_a.txt", f"{LINE},{TEXT},\n{LINE},###,\n"),
    "icdar:quoted": ("gt_a.txt", f'{QUOTED},"Café, ""1"""\n{QUOTED},"###"\n'),
    "icdar:mlt": ("gt_a.txt", f"{LINE},Latin,{TEXT}\n{LINE},None,###\n"),
    "csv:ignore": (
        "a.csv",
        f'image,text,polygon,ignore\na.jpg,"Café, ""1""","{QUAD}",FALSE\na.jpg,,"{LINE}",TRUE\n',
    ),
    "paddle:semicolon": (
        "Label.txt",
        "a.jpg;" + dumps([{"transcription": text, "points": QUAD} for text in (TEXT, "###")]),
    ),
    "paddle:star": (
        "Label.txt",
        "a.jpg\t" + dumps([{"transcription": text, "points": QUAD} for text in (TEXT, "*")]),
    ),
    "coco:mask": (
        "a.json",
        coco(
            {"segmentation": [FLAT], "text": TEXT},
            {
                "segmentation": {"counts": "1"},
                "bbox": [10, 20, 40, 20],
                "ignore": "0",
                "iscrowd": 1,
            },
        ),
    ),
    "coco:categories": (
        "a.json",
        coco(
            {"segmentation": [FLAT], "text": TEXT, "category_id": 1},
            {"segmentation": {"counts": "1"}, "category_id": 2},
            {"segmentation": [FLAT], "category_id": 3},
            categories=["sign", "person", "illegible text"],
        ),
    ),
    "cocotext:odd": ("a.json", cocotext(FLAT[:-1])),
    "td500": ("a.gt", f"0 0 10 20 40 20 0.0 {TEXT}\n1 1 10 20 40 20 0.0\n"),
    "totaltext": (
        "poly_gt_a.txt",
        "x: [[10 50\n  50 10]], y: [[20 20 40 40]], ornt: [u'h'], "
        "transcriptions: [u'Caf\\xe9, \"1\"']\n"
        "x: [[10 50 50 10]], y: [[20 20 40 40]], ornt: [u'#'], transcriptions: [u'#']\n",
    ),
    "ctw1500": (
        "a.xml",
        f"<Annotataions><image><box><label>\n {TEXT}\n</label><segs>{LINE}</segs></box>\n"
        f"<box><label>###</label><segs> {LINE} </segs></box></image></Annotataions>",
    ),
    "jsonl": (
        "a.jsonl",
        dumps(
            {
                "image": "a.jpg",
                "words": [{"polygon": QUAD, "text": TEXT}, {"polygon": QUAD, "ignore": True}],
            }
        ),
    ),
    "csv": ("a.csv", f'image,text,polygon\na.jpg,"Café, ""1""","{QUAD}"\na.jpg,###,"{LINE}"\n'),
    "paddle": (
        "Label.txt",
        "a.jpg\t" + dumps([{"transcription": text, "points": QUAD} for text in (TEXT, "###")]),
    ),
    "coco": (
        "a.json",
        coco({"segmentation": [FLAT], "text": TEXT}, {"bbox": [10, 20, 40, 20], "iscrowd": 1}),
    ),
    "coco:strings": (
        "a.json",
        coco(
            {"bbox": ["10", "20", "40", "20"], "iscrowd": "0", "attributes": {"text": TEXT}},
            {"segmentation": [list(map(str, FLAT))], "iscrowd": "1"},
        ),
    ),
    "paddle:spreadsheet": (
        "Label.txt",
        '"a.jpg"\t"{}"'.format(
            dumps([{"transcription": t, "points": QUAD} for t in (TEXT, "###")]).replace('"', '""')
        ),
    ),
    "cocotext": ("a.json", cocotext()),
    "mmocr": (
        "a.json",
        dumps(
            {
                "data_list": [
                    {
                        "img_path": "a.jpg",
                        "instances": [
                            {"polygon": FLAT, "text": TEXT},
                            {"bbox": [10, 20, 50, 40], "ignore": True},
                        ],
                    }
                ]
            }
        ),
    ),
    "funsd": (
        "a.json",
        dumps({"form": [{"words": [{"box": BOX, "text": TEXT}, {"box": BOX, "text": "☐"}]}]}),
    ),
    "labelme": (
        "a.json",
        dumps(
            {
                "imagePath": "a.jpg",
                "shapes": [
                    {"label": TEXT, "points": QUAD, "shape_type": "polygon"},
                    {"label": "###", "points": [[50, 20], [10, 40]], "shape_type": "rectangle"},
                ],
            }
        ),
    ),
}
SAVED = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: text.replace("\n", "\n \n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", " \n").replace('" \n', '"\n') + " ",
    "no-break spaces": lambda text: text.replace("é, ", "é,\xa0"),
    "decomposed": lambda text: text.replace("é", "e\u0301"),
}


def write(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def words_of(path, format=None):
    (page,) = parse_labels(path, format).pages
    return [(word.polygon.tolist(), word.text, word.ignore) for word in page.words]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("sample", SAMPLES)
def test_every_format_is_recognised_and_gives_the_same_words(tmp_path, sample, saved):
    name, text = SAMPLES[sample]
    path = write(tmp_path, name, SAVED[saved](text))
    assert parse_labels(tmp_path).format == sample.split(":")[0]
    assert words_of(path) == [(QUAD, TEXT, False), (QUAD, None, True)]


@pytest.mark.parametrize("sample", SAMPLES)
def test_damage_is_read_or_reported_but_never_a_crash(tmp_path, sample):
    name, text = SAMPLES[sample]
    rng = np.random.default_rng(0)
    junk = ["", ",", '"', "null", "[]", "{}", "nan", "1e999", "\n", "-", "\0", "\t"]
    refused = 0
    for start in rng.integers(len(text), size=60):
        path = write(
            tmp_path, name, text[:start] + rng.choice(junk) + text[start + rng.integers(9) :]
        )
        try:
            pages = parse_labels(path).pages
        except InputError as error:
            assert name in str(error)
            refused += 1
        else:
            assert all(np.isfinite(word.polygon).all() for page in pages for word in page.words)
    assert refused


@pytest.mark.parametrize(
    "text",
    [
        "1,000",
        "1,234,567,890",
        "12,34,567",
        "1,234,567 VND",
        "12,50",
        "Latin,x",
        "42",
        "0.5",
        "$5,50",
        "B1,",
        "3 4 x",
    ],
)
def test_numeric_text_among_quadrilaterals_stays_text(tmp_path, text):
    path = write(tmp_path, "a.txt", f"{LINE},word\n{LINE},{text}\n")
    assert words_of(path)[1] == (QUAD, text, False)


def test_any_grouped_number_stays_text(tmp_path):
    rng = np.random.default_rng(0)
    for digits in rng.integers(1, 18, 100):
        text = f"{rng.integers(10**digits):,}" + rng.choice(["", ".50", " km", "원", "+"])
        assert words_of(write(tmp_path, "a.txt", f"{LINE},{text}\n{LINE},a"))[0][:2] == (QUAD, text)


def test_one_longer_line_among_many_quadrilaterals_is_not_guessed_at(tmp_path):
    quads = f"{LINE},word\n" * 30
    path = write(tmp_path, "a.txt", f"{quads}{LINE},2,4,High St")
    with pytest.raises(InputError, match=r"line 31: cannot tell.*icdar2015"):
        parse_labels(path)
    assert words_of(path, "icdar2015")[-1] == (QUAD, "2,4,High St", False)
    path = write(tmp_path, "a.txt", f'{quads}{LINE},2,4,"High St"')
    assert words_of(path)[-1] == ([*QUAD, [2, 4]], "High St", False)


@pytest.mark.parametrize(
    ("name", "results", "is_score"),
    [("a.txt", False, False), ("a.txt", True, True), ("gt_a.txt", True, False)],
)
def test_a_last_fraction_is_a_score_only_in_results(tmp_path, name, results, is_score):
    path = write(tmp_path, name, f"{LINE},0.50\n{LINE},0.99\n")
    word = parse_labels(path, results=results).pages[0].words[0]
    assert (word.score, word.text) == ((0.5, None) if is_score else (None, "0.50"))


@pytest.mark.parametrize(
    ("categories", "words"),
    [(["text", "person"], 1), (["plate", "sign"], 2), (["a", "b", "text"], 2)],
)
def test_other_categories_are_left_out_only_beside_text(tmp_path, caplog, categories, words):
    shapes = [{"segmentation": [FLAT], "category_id": number} for number in (1, 2)]
    assert len(words_of(write(tmp_path, "a.json", coco(*shapes, categories=categories)))) == words
    assert ("person" in caplog.text) == (words == 1)


def test_cvat_turns_clockwise_about_the_centre(tmp_path):
    text = coco({"bbox": [10, 20, 40, 20], "segmentation": [], "attributes": {"rotation": 90}})
    ((polygon, _, _),) = words_of(write(tmp_path, "a.json", text))
    np.testing.assert_allclose(polygon, [[40, 10], [40, 50], [20, 50], [20, 10]])


def test_docbank(tmp_path):
    Image.new("RGB", (200, 100)).save(tmp_path / "paper_3_ori.jpg")
    tokens = [
        ("ﬁeld", "CMR10", "paragraph"),
        ("##LTLine##", "default", "table"),
        ("x", "ABC+CMMI10", "paragraph"),
        ("2", "CMR10", "equation"),
        ("##LTFigure##", "default", "figure"),
        ("Poincar´e", "CMR10", "paragraph"),
    ]
    rows = [f"{text}\t50\t200\t250\t400\t0\t0\t0\t{font}\t{role}" for text, font, role in tokens]
    write(tmp_path, "paper_3.txt", "\r\n".join(rows))
    assert parse_labels(tmp_path).format == "docbank"
    assert words_of(tmp_path) == [(QUAD, "field", False)] + [(QUAD, None, True)] * 4
    with pytest.raises(InputError, match="line 1: expected 10"):
        parse_labels(write(tmp_path, "paper_3.txt", "word\t1\t2"), "docbank")


def test_polygons_of_varied_length(tmp_path):
    path = write(tmp_path, "a.txt", f"{LINE},a\n{LINE},5.5,30,b\n{LINE},5,30,1999\n{LINE},5,30,\n")
    found = [(len(polygon), text) for polygon, text, _ in words_of(path)]
    assert found == [(4, "a"), (5, "b"), (5, "1999"), (5, None)]


def test_numbers_that_could_be_a_point_or_text_are_refused(tmp_path):
    path = write(tmp_path, "a.txt", f"{LINE},a\n{LINE},5,30,b\n{LINE},10,500\n")
    with pytest.raises(InputError, match=r"a\.txt, line 3: cannot tell"):
        parse_labels(path)


@pytest.mark.parametrize(("tail", "text"), [("0.9", None), ("0.9,12", "12"), ("0.9,a,b", "a,b")])
def test_scores_after_the_coordinates(tmp_path, tail, text):
    (page,) = parse_labels(write(tmp_path, "res_a.txt", f"{LINE},{tail}\n")).pages
    assert [(len(w.polygon), w.score, w.text) for w in page.words] == [(4, 0.9, text)]


def test_td500_turns_clockwise_about_the_centre(tmp_path):
    ((polygon, _, _),) = words_of(write(tmp_path, "a.gt", f"0 0 10 20 40 20 {math.pi / 2}"))
    np.testing.assert_allclose(polygon, [[40, 10], [40, 50], [20, 50], [20, 10]])


def test_ctw1500_points_are_offsets_but_sixteen_points_are_not(tmp_path):
    offsets = np.array([(x, 0) for x in range(0, 70, 10)] + [(x, 9) for x in range(60, -1, -10)])
    line = ",".join(map(str, [100, 200, 160, 209, *offsets.ravel()]))
    assert words_of(write(tmp_path, "a.txt", line))[0][0] == np.add(offsets, (100, 200)).tolist()
    line = ",".join(map(str, [100, 200, 101, 200, *np.add(offsets, (102, 200)).ravel()]))
    assert len(words_of(write(tmp_path, "a.txt", line))[0][0]) == 16


def test_adelaidet_curves_and_codes(tmp_path):
    curve = [0, 0, 20, -8, 40, -8, 60, 0, 60, 10, 40, 10, 20, 10, 0, 10]
    text = coco({"bezier_pts": curve, "rec": [40, 73, 1, 96]}, {"bezier_pts": curve, "rec": [95]})
    (polygon, text, _), (_, unknown, _) = words_of(write(tmp_path, "a.json", text))
    assert (text, unknown) == ("Hi!", None)
    np.testing.assert_allclose(
        np.array(polygon)[[0, 3, 7, 13]], [[0, 0], [30, -6], [60, 10], [0, 10]]
    )


def test_cocotext_subsets(tmp_path):
    path = write(tmp_path, "a.json", cocotext())
    assert [len(parse_labels(path, f"cocotext-{s}").pages) for s in ("train", "val")] == [0, 1]


def cells(rows):
    array = np.empty((len(rows), len(rows[0])), object)
    for i, j in np.ndindex(array.shape):
        array[i, j] = rows[i][j]
    return array


def test_totaltext_matlab(tmp_path):
    xs, ys = np.array(QUAD, np.int16).T
    labels = [("the", "c"), ("dc", "#"), ("#", "#"), ("Dr", "")]
    savemat(
        tmp_path / "poly_gt_a.mat", {"polygt": cells([["x:", xs, "y:", ys, *t] for t in labels])}
    )
    expected = [("the", False), ("dc", True), (None, True), ("Dr", False)]
    assert words_of(tmp_path) == [(QUAD, *word) for word in expected]
    assert not parse_labels(tmp_path).exif


def test_synthtext(tmp_path):
    one = np.array(QUAD, np.float32).T
    variables = {
        "imnames": cells([["1/a.jpg", "1/b.jpg"]]),
        "wordBB": cells([[one, np.stack([one, one + 1, one + 2], axis=2)]]),
        "txt": cells([[np.array(["one"]), np.array(["two\nthree", "four"])]]),
    }
    savemat(tmp_path / "gt.mat", variables)
    first, second = parse_labels(tmp_path).pages
    assert (first.image, first.text, second.text.split()) == (
        "1/a.jpg",
        "one",
        ["two", "three", "four"],
    )
    assert first.words[0].polygon.tolist() == (second.words[2].polygon - 2).tolist() == QUAD


def test_iiit5k_matlab(tmp_path):
    table = np.array([("test/1.png", "PRIVATE")], [("ImgName", object), ("GroundTruth", object)])
    savemat(tmp_path / "testdata.mat", {"testdata": table})
    labels = parse_labels(tmp_path / "testdata.mat")
    assert labels.crops and [(p.image, p.text) for p in labels.pages] == [("test/1.png", "PRIVATE")]


@pytest.mark.parametrize(
    "text",
    [
        "a b.png\t1, 2",
        "a b.png 1, 2",
        'a b.png, "1, 2"',
        '"a b.png"\t"1, 2"',
        "Image;Text\na b.png;1, 2",
    ],
)
def test_crop_lists(tmp_path, text):
    labels = parse_labels(write(tmp_path, "gt.txt", text))
    assert labels.crops and [(p.image, p.text) for p in labels.pages] == [("a b.png", "1, 2")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", f"{LINE},a\n\n10,20,50,20,50,40,10,b", "line 3: expected 8 coordinates"),
        ("a.txt", f"{LINE}\n{LINE}\n{LINE[:-3]}", "line 3: expected x,y coordinates"),
        ("res_a.txt", f"{LINE},0.9\n{LINE},0.8\n{LINE}", "line 3: expected .* and a score"),
        ("a.txt", f"My labels\n{LINE},a\n{LINE},b", "line 1: expected"),
        ("a.txt", "50,20,10,40,a", "line 1: a box must be"),
        ("a.txt", "0 0.5 0.5 0.25 0.125", "YOLO"),
        ("a.gt", "0 0 1 2 3 4 0.1\n0 0 1 2", "line 2: expected index"),
        ("a.jsonl", '{"image": "a", "words": []}\n{"image": "b"', "line 2: invalid JSON"),
        ("a.jsonl", '{"image": "a", "words": [{"text": "a"}]}', "line 1: the field 'polygon'"),
        ("a.jsonl", '{"image": "a", "words": [{"polygon": [1, 2, NaN, 4]}]}', "finite"),
        ("a.csv", "image,text,polygon\na.jpg,a,b,1 2 3 4 5 6", "line 2: 4 cells under 3"),
        ("a.json", coco({"image_id": 8, "bbox": [0, 0, 1, 1]}), "annotation 1: no image has"),
        ("a.json", coco({"segmentation": {"counts": ""}}), "annotation 1: .*run-length"),
        ("a.json", '[{"image_id": 1}]', "names no images"),
        ("a.csv", "image,text,width\na.jpg,a,1.280", "line 2: the width must be a whole"),
        ("a.csv", "image,text,score\na.jpg,a,NaN", "line 2: a score must be finite"),
        ("a.txt", "a.png\tone\nb.png\ttwo\tremark", "line 2: expected an image path"),
        ("a.txt", "a.png\t10\t10\t80\t30\tGarden", "not labels in a known format"),
        ("a.txt", "a.png,10,10,80,30,Garden\nb.png,1,1,8,3,", "not labels in a known format"),
        ("a.txt", "a.png 10 10 80 30 Garden", "not labels in a known format"),
        ("a.csv", "image,xmin,ymin,xmax,ymax,text\na.png,1,1,8,3,a", "named `polygon`"),
        ("a.csv", "image,text,ignore\na.png,a,maybe", "line 2: `ignore` must be true or false"),
        ("a.jsonl", '{"image": "a", "words": [{"polygon": [1, 2], "ignore": "no"}]}', "true or"),
        pytest.param("a.txt", "1,2," * 100_000 + "a", "over the limit of 1,000", id="points"),
        ("a.xml", "<annotation><object/></annotation>", "not CTW1500"),
        ("a.mat", "text", "not a readable MATLAB"),
        ("a.zip", "text", "not a zip"),
        ("a.txt", "Dear diary,\nnothing", "not labels in a known format"),
    ],
)
def test_a_fault_names_its_file_and_place(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        parse_labels(write(tmp_path, name, text))


def test_other_encodings_are_refused_by_name(tmp_path):
    (tmp_path / "a.txt").write_text(f"{LINE},{TEXT}", encoding="utf-16")
    with pytest.raises(InputError, match=r"a\.txt.*UTF-8"):
        parse_labels(tmp_path)


def test_a_lenient_log_lists_every_fault_and_keeps_the_rest(tmp_path):
    write(tmp_path, "a.txt", f"{LINE},a\n1,b\n{LINE},c\nd\n")
    (tmp_path / "b.txt").write_bytes(b"\xff")
    log = Log(strict=False)
    (page,) = parse_labels(tmp_path, log=log).pages
    assert page.text == "a\nc" and len(log.faults) == 3
    assert log.origin(page, page.words[1]).endswith("a.txt, line 3")


def test_a_zip_as_people_pack_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "gt.zip", "w") as archive:
        archive.writestr("readme.txt", "Some labels")
        archive.writestr("__MACOSX/gt/._gt_img_2.txt", b"\0\xff")
        archive.writestr("gt/gt_img_10.txt", "")
        archive.writestr("gt/gt_img_2.txt", f"{LINE},a")
    pages = parse_labels(tmp_path / "gt.zip").pages
    assert [(page.image, page.text) for page in pages] == [("img_2", "a"), ("img_10", "")]


@pytest.mark.parametrize(
    "files",
    [
        {"train/a.txt": LINE, "test/a.txt": LINE},
        {"train.jsonl": SAMPLES["jsonl"][1], "val.jsonl": SAMPLES["jsonl"][1]},
        {"train.jsonl": SAMPLES["jsonl"][1], "val.json": SAMPLES["coco"][1]},
    ],
)
def test_a_folder_with_two_sets_is_refused(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(tmp_path, name, text)
    with pytest.raises(InputError, match="name one"):
        parse_labels(tmp_path)


def test_an_oversized_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("textdet2.io.formats.label_files.MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than the limit"):
        parse_labels(write(tmp_path, "a.txt", LINE))
