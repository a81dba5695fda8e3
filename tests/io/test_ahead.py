import io

import numpy as np
import pytest
from PIL import Image

from textdet2.io.sources.ahead import load_ahead


@pytest.mark.parametrize("threads", [1, 3])
def test_pages_keep_their_order_and_a_bad_file_its_place(tmp_path, threads):
    def inputs():
        for i in range(12):
            image = Image.new("L", (10 + i, 8), 100)
            if i == 4:
                yield np.array(image)
            elif i == 7:
                with io.BytesIO() as file:  # It is closed as soon as the next is asked for.
                    image.save(file, "PNG")
                    yield file
            else:
                image.save(path := tmp_path / "frame.png")  # Each replaces the last.
                if i == 9:
                    path.write_bytes(b"not an image")
                yield path

    pages = list(load_ahead(inputs(), 2.0, threads))
    widths = [None if page.error else page.pixels.shape[1] - 10 for page in pages]
    assert widths == [*range(9), None, 10, 11]
    assert pages[0].image == tmp_path / "frame.png" and pages[0].name == str(pages[0].image)
