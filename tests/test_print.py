"""Clean print of every kind that loses or changes a value when words are read one at a time.

Each kind draws its own pictures, with no code of `textdet2 synth`.
"""

import random
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from rapidfuzz.distance import Levenshtein

from textdet2.io.drawing import default_font

FONTS = ["DejaVuSans.ttf", "DejaVuSerif.ttf", "STIXGeneral.ttf"]
NOUNS = ["anchor", "button", "carpet", "lantern", "marble", "needle", "pencil", "ribbon", "saddle"]
KINDS = {}
# The shipped model still misreads some pictures of these, as docs/model-card.md says.
UNSOLVED = ["barcode", "dot_matrix", "extended_latin"]


class Drawer(random.Random):
    """Random choices, and one font to draw them in."""

    def __init__(self, seed, font_file):
        super().__init__(seed)
        self.font_file, self.size = font_file, self.randint(20, 34)

    def font(self, size=None):
        return ImageFont.truetype(self.font_file, size or self.size)

    def noun(self):
        return self.choice(NOUNS)

    def digits(self, count, among="0123456789"):
        return "".join(self.choices(among, k=count))

    def price(self):
        return f"{self.randint(1, 999)}.{self.digits(2)}"

    def sentence(self):
        verb = self.choice(["sold", "found", "brought", "wanted"])
        return f"Their neighbour {verb} every {self.noun()} on Friday."

    def lines(self, lines, margin=1.0):
        font, pad, step = self.font(), round(margin * self.size), round(1.6 * self.size)
        _, top, _, bottom = font.getbbox(lines[-1])
        width = round(max(map(font.getlength, lines))) + 2 * pad + 1
        height = step * (len(lines) - 1) + bottom - top + 2 * pad
        image = Image.new("RGB", (width, height), "white")
        for i, line in enumerate(lines):
            ImageDraw.Draw(image).text((pad, pad + i * step - top), line, "black", font)
        return image, " ".join(lines)

    def table(self, rows, is_ruled=False):
        width, height = 6 * self.size, 2 * self.size
        image = Image.new("RGB", (width * len(rows[0]) + 40, height * len(rows) + 40), "white")
        pen = ImageDraw.Draw(image)
        for (i, j), text in np.ndenumerate(np.array(rows)):
            x, y = 20 + j * width, 20 + i * height
            anchor, left = ("rm", x + width - 12) if j else ("lm", x + 12)
            pen.text((left, y + height / 2), text, "black", self.font(), anchor)
            if is_ruled:
                pen.rectangle((x, y, x + width, y + height), outline="grey")
        return image, " ".join(map(" ".join, rows))


def kind(draw):
    KINDS[draw.__name__] = draw
    return draw


@kind
def minus_signs(d):
    return d.table([[d.noun(), d.choice(["-", ""]) + d.price(), f"-{d.price()}"] for _ in range(5)])


@kind
def digits_in_cells(d):
    rows = [[d.noun(), *d.digits(3)] for _ in range(5)]
    return d.table([["Part", "New", "Used", "Spare"], *rows], is_ruled=True)


@kind
def skewed_table(d):
    image, text = d.table([[d.noun(), str(d.randint(10, 99)), d.price()] for _ in range(6)])
    degrees = d.choice([-1, 1]) * d.uniform(3, 12)
    return image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor="white"), text


@kind
def leader_dots(d):
    return d.lines([f"The {d.noun()} {'. ' * 18}{d.randint(3**i, 3 ** (i + 1))}" for i in range(5)])


@kind
def symbols(d):
    forms = ["Area {} m² or less", "Gap {} ±0.2 mm", "Keep at {}°C", "Sheet {} × 40", "Take {} µg"]
    return d.lines([form.format(d.randint(10, 99)) for form in forms])


@kind
def extended_latin(d):
    lines = ["Děkujeme za návštěvu města", "Książka leży na półce", "Çocuğun ışığı yanıyor"]
    return d.lines(d.sample([*lines, "A gyűrű a földön hűvös", "Tänään on hyvä päivä"], 3))


@kind
def underscores(d):
    names = [f"{d.noun()}_{d.noun()}" for _ in range(3)]
    return d.lines([f"Save {names[0]}_{d.digits(2)}.txt", f"Use {names[1].upper()} now", names[2]])


@kind
def addresses(d):
    a, b, c = d.sample(NOUNS, 3)
    return d.lines([f"https://www.{a}.org/{b}", f"{b}.{c}@example.net", f"/var/{c}/{a}.log"])


@kind
def short_words(d):
    return d.lines([f"Once I owned a {d.noun()}", "so we saw six cows", "I'm sure it was I"])


@kind
def leading_points(d):
    return d.lines([f"{d.noun()} .{d.randint(1, 99)} {d.choice(['g', 'mg'])}" for _ in range(4)])


@kind
def lone_marks(d):
    return d.lines([f"{d.noun()} {mark} {d.price()} {d.noun()}" for mark in d.sample("-+=&/", 5)])


@kind
def long_numbers(d):
    return d.lines([d.digits(20), f"4{d.digits(1) * 15}", f"5{'0' * d.randint(8, 14)}2"])


@kind
def turnable_number(d):
    return d.lines([d.digits(1, "69") + d.digits(d.randint(2, 3), "6906")])


@kind
def tight_crop(d):
    return d.lines([d.sentence()], margin=0)


@kind
def other_script(d):
    image, _ = d.lines(
        ["Магазин открыт без перерыва", "Пожалуйста, закройте дверь", s := d.sentence()]
    )
    return image, s


@kind
def watermark(d):
    image, text = d.lines([d.sentence() for _ in range(5)])
    mark, (x, y) = Image.new("RGB", image.size, "white"), np.divide(image.size, 2)
    colour, r = d.choice(["#8ab4e8", "#f0a0a0", "#bbb"]), 0.9 * y
    ImageDraw.Draw(mark).ellipse((x - r, y - r, x + r, y + r), outline=colour, width=12)
    ImageDraw.Draw(mark).regular_polygon((x, y, r / 2), 5, fill=colour)
    return Image.fromarray(np.minimum(image, mark)), text


@kind
def small_print(d):
    image, title = Image.new("RGB", (2800, 2100), "white"), f"Grand {d.noun()} sale"
    ImageDraw.Draw(image).text((150, 150), title, "black", d.font(140))
    at = d.randint(100, 2000), d.randint(1200, 2000)
    ImageDraw.Draw(image).text(at, note := d.sentence(), "black", d.font(d.randint(14, 18)))
    return image, f"{title} {note}"


@kind
def stacked_letters(d):
    word, size = d.noun().upper(), 2 * d.size
    image = Image.new("RGB", (5 * size, size * (len(word) + 2)), "#9aa")
    pen = ImageDraw.Draw(image)
    pen.rectangle((1.8 * size, size / 2, 3.2 * size, image.height - size / 2), "#235")
    for i, letter in enumerate(word):
        pen.text((2.5 * size, (i + 1.5) * size), letter, "white", d.font(size), "mm")
    return image, word


@kind
def mixed_sizes(d):
    parts = [f"{d.noun()} {d.digits(6)} for", d.price(), f"till 1{d.digits(3)} is paid"]
    sizes = [size := d.randint(14, 20), round(size * d.uniform(1.6, 2.6)), size]
    image, x = Image.new("RGB", (700, 110), "white"), 20
    for part, size in zip(parts, sizes, strict=True):
        ImageDraw.Draw(image).text((x, 70), part, "black", d.font(size), "ls")
        x += d.font(size).getlength(part) + 0.6 * sizes[0]
    return image, " ".join(parts)


@kind
def keypad(d):
    ground, key, ink = d.choice([("#111", "#333", "white"), ("white", "#e4e4e4", "black")])
    image, keys, total = Image.new("RGB", (900, 1500), ground), "789456123" + "0+=", d.price()
    pen = ImageDraw.Draw(image)
    pen.text((840, 250), total, ink, d.font(110), "rm")
    for i, label in enumerate(keys):
        x, y = 170 + 280 * (i % 3), 600 + 240 * (i // 3)
        pen.rounded_rectangle((x - 120, y - 100, x + 120, y + 100), 40, key)
        pen.text((x, y), label, ink, d.font(2 * d.size), "mm")
    return image, " ".join([total, *keys])


@kind
def barcode(d):
    image, groups = Image.new("RGB", (480, 250), "white"), [d.digits(n) for n in (1, 5, 5, 1)]
    pen = ImageDraw.Draw(image)
    for module in range(95):
        guard = {0: 1, 1: 0, 2: 1, 45: 0, 46: 1, 47: 0, 48: 1, 49: 0, 92: 1, 93: 0, 94: 1}
        if guard.get(module, d.random() < 0.5):
            x = 50 + 4 * module
            pen.rectangle((x, 20, x + 3, 205 if module in guard else 185), "black")
    for x, group in zip((30, 146, 334, 450), groups, strict=True):
        pen.text((x, 208), group, "black", d.font(32), "mm")
    return image, " ".join(groups)


@kind
def seven_segment(d):
    lit = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
    ends = dict(zip("abcdefg", ["01", "13", "35", "45", "24", "02", "23"], strict=True))
    ground, ink = d.choice([("#180808", "#f32"), ("#a9b8a0", "#182018"), ("black", "#4f8")])
    image, text, x = Image.new("RGB", (440, 170), ground), d.price(), 70
    pen = ImageDraw.Draw(image)
    for character in text:
        if character == ".":
            pen.ellipse((x - 18, 117, x - 9, 126), ink)
            continue
        corners = [
            np.array([x + 36 * (i % 2) + 4 * (2 - i // 2), 50 + 36 * (i // 2)]) for i in range(6)
        ]
        for segment in lit[int(character)]:
            a, b = (corners[int(i)] for i in ends[segment])
            pen.line([*(0.88 * a + 0.12 * b), *(0.12 * a + 0.88 * b)], ink, 7)
        x += 64
    return image.filter(ImageFilter.GaussianBlur(0.7)), text


@kind
def dot_matrix(d):
    lines = [f"USE BY {d.randint(10, 28)}/0{d.randint(1, 9)}/2031", f"BATCH {d.digits(6)}"]
    grid, pitch = Image.new("1", (140, 36)), d.randint(4, 6)
    # Raqm's fractional advances would run letters together, which a printer's cells never do.
    file, layout = default_font().with_name("DejaVuSansMono.ttf"), ImageFont.Layout.BASIC
    font = ImageFont.truetype(file, 11, layout_engine=layout)
    ImageDraw.Draw(grid).text((7, 4), "\n".join(lines), 1, font)
    image = Image.new("RGB", (pitch * grid.width, pitch * grid.height), "#f0ead8")
    for y, x in pitch * np.argwhere(grid):
        ImageDraw.Draw(image).ellipse((x, y, x + pitch - 2, y + pitch - 2), "#222")
    return image, " ".join(lines)


@kind
def licence_plate(d):
    def letters(count):
        return d.digits(count, "ABCDEFGHJKLMNPRSTUVWXYZ")

    text = d.choice(
        [f"{letters(2)}{d.digits(2)} {letters(3)}", f"{letters(2)}-{d.digits(3)}-{letters(2)}"]
    )
    ink = Image.new("L", (round(d.font(90).getlength(text)) + 60, 110))
    ImageDraw.Draw(ink).text((ink.width / 2, 55), text, 255, d.font(90), "mm", stroke_width=2)
    plate = Image.new("RGB", (520, 110), d.choice(["#f2f2ee", "#f0c820"]))
    plate.paste("#139", (0, 0, 45, 110))
    plate.paste("#111", (45, 0), ink.resize((475, 110)))
    ImageDraw.Draw(plate).rectangle((0, 0, 519, 109), outline="#222", width=4)
    image = Image.new("RGB", (1400, 900), d.choice(["#611", "#345", "#999"]))
    for y in range(150, 420, 45):  # the grille
        ImageDraw.Draw(image).rectangle((300, y, 1100, y + 25), "#111")
    image.paste(plate, (440, 500))
    image = image.rotate(d.uniform(-8, 8), Image.Resampling.BICUBIC)
    return image.filter(ImageFilter.GaussianBlur(d.uniform(1, 3))).reduce(d.randint(2, 4)), text


def tokens(text):
    """Without leader dots, and words of an unknown script."""
    return [word for word in re.sub(r"( ?\.){3,}", " ", text).split() if "\ufffd" not in word]


def read_kind(reader, name, font):
    image, text = KINDS[name](Drawer(f"{name} {font}", default_font().with_name(font)))
    return " ".join(tokens(reader(image).text)), " ".join(tokens(text))


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize("name", [name for name in KINDS if name not in UNSOLVED])
def test_print_is_read_exactly(reader, name, font):
    read, true = read_kind(reader, name, font)
    assert read == true


@pytest.mark.parametrize("font", FONTS)
@pytest.mark.parametrize("name", UNSOLVED)
def test_known_failures_cost_two_characters_at_most(reader, name, font):
    assert Levenshtein.distance(*read_kind(reader, name, font)) <= 2


def test_an_unknown_script_is_marked_and_reported_once(caplog):
    from textdet2 import Reader

    reader, (image, _) = Reader(), other_script(Drawer(0, default_font()))
    assert "\ufffd" in reader(image).text and "\ufffd" in reader(image).text
    assert caplog.text.count("holds a script") == 1


@pytest.mark.parametrize("grain", [1, 3, 8, 20])
def test_texture_gives_no_words(reader, grain):
    noise = np.random.default_rng(grain).integers(0, 256, (600 // grain, 800 // grain, 3), np.uint8)
    image = Image.fromarray(noise).resize((800, 600), Image.Resampling.BICUBIC)
    assert reader(image).words == reader(image.convert("L")).words == []


@pytest.mark.parametrize(("count", "pitch"), [(9, 8), (16, 10)])
def test_a_run_of_narrow_ones_keeps_its_length(reader, count, pitch):
    font, image = Drawer(0, default_font()).font(28), Image.new("RGB", (520, 70), "white")
    pen = ImageDraw.Draw(image)
    pen.text((20, 18), "paying 8", "black", font)
    # Bars with a flag, as in faces that kern their digits.
    for x in 146 + pitch * np.arange(count):
        pen.line([(x - 3, 28), (x + 1, 24), (x + 1, 44)], "black", 2)
    assert reader(image).text == "paying 8" + "1" * count
