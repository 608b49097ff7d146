"""Folders of class folders, as people really keep them."""

import os

import numpy as np
import pytest
from PIL import Image

from mlexplorer.core.errors import Cancelled, InputError
from mlexplorer.data.folders import listing, picture_files, text_files
from mlexplorer.data.sources import DataFile

RED, BLUE = (255, 0, 0), (0, 0, 255)


def put(folder, name, content=RED, size=(8, 8), **options):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        (Image.new("RGB", size, content) if isinstance(content, tuple) else content).save(path, **options)
    return path


def load(path, *progress):
    return DataFile(path=str(path)).load(*progress)


def cells(dataset, name):
    column = dataset.column(name)
    return [column.text_of(value) for value in column.values]


def test_each_folder_is_a_class_and_sizes_meet_at_the_median(tmp_path):
    put(tmp_path, "red/b.PNG", size=(12, 6))
    put(tmp_path, "red/more/a.bmp", size=(300, 200))
    put(tmp_path, "blue/a.png", BLUE, size=(3, 3))
    data = load(tmp_path)
    assert data.target == "class"
    assert cells(data, "class") == ["blue", "red", "red"]
    assert cells(data, "file") == ["blue/a.png", "red/b.PNG", "red/more/a.bmp"]
    assert data.column("image").values.shape == (3, 6, 12, 3)
    assert (data.column("image").values == np.array([BLUE, RED, RED])[:, None, None]).all()
    assert data.notes == ("Resized 2 pictures to 12×6 pixels.",)


def test_every_way_to_store_a_gray_picture_gives_the_same_bytes(tmp_path):
    ramp = np.arange(0, 256, 4, dtype=np.uint8).reshape(8, 8)
    gray, deep = Image.fromarray(ramp), Image.fromarray(ramp.astype(np.uint16) * 257)
    forms = {f"{mode}.png": gray.convert(mode) for mode in ("L", "LA", "P", "RGB", "RGBA")}
    forms |= {"deep.png": deep, "deep.tif": deep, "deep.pgm": deep, "ink.tif": gray.convert("CMYK"), "a.gif": gray}
    forms["float.tif"] = Image.fromarray(ramp.astype(np.float32) / 255)
    for name, image in forms.items():
        put(tmp_path, f"a/{name}", image)
    np.testing.assert_array_equal(load(tmp_path).column("image").values, [ramp[..., None]] * len(forms))


def test_what_is_transparent_is_white(tmp_path):
    put(tmp_path, "a/alpha.png", Image.new("RGBA", (4, 4), (9, 9, 200, 0)))
    put(tmp_path, "a/palette.png", Image.new("P", (4, 4), 0), transparency=0)
    assert (load(tmp_path).column("image").values == 255).all()


@pytest.mark.parametrize("ending", ["jpg", "png", "tif", "webp"])
def test_a_photo_taken_sideways_is_turned_upright(tmp_path, ending):
    upright = np.zeros((32, 16), np.uint8)
    upright[:16] = 255
    exif = Image.Exif()
    exif[0x0112] = 6
    path = put(tmp_path, f"a.{ending}", Image.fromarray(np.rot90(upright)), exif=exif, lossless=True)
    np.testing.assert_allclose(load(path).column("image").values[0, ..., 0], upright.astype(int), atol=8)


def test_what_is_skipped_is_counted(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), dtype=np.uint8))
    whole = put(tmp_path, "a/good.png", noise).read_bytes()
    put(tmp_path, "b/good.png")
    put(tmp_path, "cover.png")
    junk = {"a/cut.png": whole[:100], "b/empty.jpg": b"", "README.txt": b"hello"}
    for name, content in (junk | dict.fromkeys(["a/._good.png", ".git/x.png", "b/Thumbs.db"], whole)).items():
        put(tmp_path, name, content)
    data = load(tmp_path)
    assert cells(data, "file") == ["a/good.png", "b/good.png"]
    assert data.notes == (
        "Skipped 2 pictures that could not be read: a/cut.png and b/empty.jpg.",
        "Skipped 1 picture outside the class folders: cover.png.",
        "Skipped 1 file of another kind: README.txt.",
        "Skipped 3 hidden files.",
    )


@pytest.mark.parametrize(
    "names",
    [
        ["unpacked/cat/1.png", "unpacked/dog/1.png"],
        ["test/Cat/1.png", "train/cat/1.png", "train/dog/1.png"],
        ["seg_train/cat/1.png", "seg-test/dog/1.png"],
        ["pets/train/cat/1.png", "pets/val/dog/1.png", "pets/cover.png"],
    ],
)
def test_classes_are_found_inside_wrappers_and_ready_made_splits(tmp_path, names):
    for name in names:
        put(tmp_path, name)
    assert load(tmp_path).column("class").levels == ("cat", "dog")


def test_a_train_can_be_a_class(tmp_path):
    put(tmp_path, "train/1.png")
    put(tmp_path, "toy train/1.png")
    assert load(tmp_path).column("class").levels == ("toy train", "train")


def test_without_class_folders_there_is_no_target(tmp_path):
    path = put(tmp_path, "1.png")
    assert [(data.rows, data.target) for data in (load(tmp_path), load(path))] == [(1, None)] * 2


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_that_loop_and_pipes_do_not_hang(tmp_path):
    put(tmp_path, "a/1.png")
    put(tmp_path, "b/1.png")
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "b" / "pipe.png")
    assert cells(load(tmp_path), "file") == ["a/1.png", "b/1.png"]


def test_texts_read_alike_in_any_encoding(tmp_path):
    text = "Das Essen war schön, aber für später wäre es zu süß.\nIt’s fine."
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        put(tmp_path, f"good/{encoding}.txt", text.replace("\n", "\r\n").encode(encoding))
    put(tmp_path, "bad/10432", b"")
    put(tmp_path, "bad/binary.txt", bytes(range(256)))
    data = load(tmp_path)
    assert cells(data, "text") == ["", *[text] * 4]
    assert data.notes == (
        "Skipped 1 text file that could not be read: bad/binary.txt.",
        "Read 1 file as Windows-1252; if letters look wrong, choose the encoding.",
    )


def test_the_encoding_can_be_chosen(tmp_path):
    put(tmp_path, "a/1.txt", "да".encode("cp866"))
    assert cells(DataFile(path=str(tmp_path), options={"encoding": "cp866"}).load(), "text") == ["да"]


def test_a_folder_with_nothing_to_read_says_so(tmp_path):
    with pytest.raises(InputError, match="holds no pictures or text files"):
        load(tmp_path)
    put(tmp_path, "a/1.png", b"not a picture")
    with pytest.raises(InputError, match=r"No picture in .* can be read"):
        load(tmp_path)


def test_limits(tmp_path, monkeypatch):
    for name in "abc":
        put(tmp_path, f"pictures/{name}/1.png", size=(400, 200) if name != "c" else (500, 500))
        put(tmp_path, f"texts/{name}/1.txt", b"ten bytes.")
    monkeypatch.setattr(picture_files, "MOST_PIXELS", 100_000)
    data = load(tmp_path / "pictures")
    assert data.column("image").values.shape == (2, 64, 128, 3)
    assert "A picture may have up to 100,000 pixels, and 1 had more." in data.notes
    monkeypatch.setattr(picture_files, "MOST_BYTES", 2 * 3 * 10 * 10)
    assert load(tmp_path / "pictures").column("image").values.shape == (2, 5, 10, 3)
    monkeypatch.setattr(text_files, "MOST_BYTES", 29)
    with pytest.raises(InputError, match="30 bytes of text"):
        load(tmp_path / "texts")
    monkeypatch.setattr(listing, "MOST_FILES", 2)
    with pytest.raises(InputError, match="more than 2 files"):
        load(tmp_path / "pictures")


@pytest.mark.parametrize(("ending", "content"), [("png", RED), ("txt", b"words")])
def test_progress_rises_and_can_cancel(tmp_path, ending, content):
    for number in range(10):
        put(tmp_path, f"{number % 2}/{number}.{ending}", content)
    shares = []
    load(tmp_path, shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 10

    def cancel_halfway(share):
        if 0.5 < share < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        load(tmp_path, cancel_halfway)


def test_classes_come_from_the_files_names_beside_an_unlabeled_test_folder(tmp_path):
    for number in range(3):
        put(tmp_path, f"train/cat.{number}.png")
        put(tmp_path, f"train/dog.{number}.png", BLUE)
        put(tmp_path, f"test1/{number}.png")
    data = load(tmp_path)
    assert data.column("class").levels == ("cat", "dog") and data.column("class").gaps == 3


@pytest.mark.parametrize(("kind", "white"), [(np.uint16, 4_095), (np.int32, 2**20 - 1), (np.float32, 1.0)])
def test_deep_pictures_keep_their_shades_and_one_scale(tmp_path, kind, white):
    ramp = np.tile(np.linspace(0, white, 8), (8, 1))
    put(tmp_path, "bright/a.tif", Image.fromarray(ramp.astype(kind)))
    put(tmp_path, "dark/a.tif", Image.fromarray((ramp / 5).astype(kind)))
    assert load(tmp_path).column("image").values.max(axis=(1, 2, 3)).tolist() == [255, 51]


@pytest.mark.parametrize("ink", [0, 255])
def test_strokes_on_transparency_stay_visible(tmp_path, ink):
    drawing = np.zeros((8, 8, 4), np.uint8)
    drawing[3] = ink, ink, ink, 255
    for name in "a", "b":
        put(tmp_path, f"{name}/1.png", Image.fromarray(drawing))
    picture = load(tmp_path).column("image").values[0]
    assert (picture[3] == ink).all() and (picture[0] == 255 - ink).all()


def test_a_phones_heic_is_named(tmp_path):
    put(tmp_path, "cats/IMG_1.HEIC", b"\0\0\0\x18ftypheic")
    put(tmp_path, "dogs/IMG_2.HEIC", b"\0\0\0\x18ftypheic")
    with pytest.raises(InputError, match="HEIC"):
        load(tmp_path)
