"""Bad files are refused with a sentence, and a failed save leaves the old file whole."""

import errno
import io
import json
import os
import stat
import tracemalloc
import zipfile
from contextlib import nullcontext

import numpy as np
import pytest

from mlexplorer.core.errors import Cancelled, InputError
from mlexplorer.engine.race import Race
from mlexplorer.learners import registry
from mlexplorer.workspace import atomic
from mlexplorer.workspace.project import Format, Project, archive, load, reading, save, writing
from tests.helpers import run_of
from tests.learners.test_contract import examples_for


@pytest.fixture
def project():
    run = run_of("wingspan", "linear")
    run.advance(3)
    return Project(Race(run))


@pytest.fixture
def path(project, tmp_path):
    save(tmp_path / "a.mlexp", project)
    return tmp_path / "a.mlexp"


def rewrite(path, edit=lambda manifest: None, entries=(), method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path) as zipped:
        content = {name: zipped.read(name) for name in zipped.namelist()}
    edit(manifest := json.loads(content["manifest.json"]))
    with zipfile.ZipFile(path, "w", method) as zipped:
        for name, data in (content | {"manifest.json": json.dumps(manifest)} | dict(entries)).items():
            zipped.writestr(name, data)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def assert_refused(path, words):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=words):
            load(path)
        assert tracemalloc.get_traced_memory()[1] < 5e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("content", "words"), [(b"", "is empty"), (b"x,y\n1,2\n", "not an mlexplorer project")])
def test_other_files(path, content, words):
    path.write_bytes(content)
    assert_refused(path, words)


def test_a_missing_file_a_folder_and_another_kind_of_zip(path):
    assert_refused(path.with_name("b.mlexp"), "no file named")
    assert_refused(path.parent, "not an ordinary file")
    with writing(path, Format("lesson")):
        pass
    assert_refused(path, "not an mlexplorer project")


def test_a_file_cut_short(path):
    path.write_bytes(path.read_bytes()[:-300])
    assert_refused(path, "damaged: part of it is incomplete")


def test_a_flipped_byte_is_refused_or_changes_nothing(path, project):
    whole, refused = path.read_bytes(), 0
    for place in range(0, len(whole), len(whole) // 120):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert load(path).race.snapshot().scores == project.race.snapshot().scores
        except InputError:
            refused += 1
    assert refused > 60


def run_in(manifest):
    return manifest["runs"][0]["run"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda m: m.update(version=99, runs="unheard of"), "newer mlexplorer"),
        (lambda m: m.update(version="1"), "states no version"),
        (lambda m: m.pop("datasets"), "damaged"),
        (lambda m: m.update(runs=m["runs"] * 50), "damaged"),
        (lambda m: m["kept"].update(x=float("nan")), "holds NaN"),
        (lambda m: m["datasets"][0]["columns"][2].update(levels=["one"]), "values without a name"),
        (lambda m: m["datasets"][0]["columns"][0].update(values="../a.npy"), "array is missing"),
        (lambda m: run_in(m).update(frontier=10**12), "does not add up"),
        (lambda m: run_in(m)["states"].pop(0), "state is missing"),
        (lambda m: run_in(m)["states"][1][1].update(step="x"), "does not fit its model"),
        (lambda m: run_in(m)["problem"].update(kept=run_in(m)["problem"]["parts"]), "do not fit its data"),
        (lambda m: run_in(m)["problem"].update(parts=run_in(m)["problem"]["kept"]), "split does not fit"),
        (lambda m: run_in(m)["problem"].update(typical={}), "do not fit its data"),
        (lambda m: run_in(m).update(problem=None), "split is missing"),
        (lambda m: run_in(m)["experiment"]["learner"].update(name="os.path"), "needs the model 'os.path'"),
        (lambda m: run_in(m)["experiment"].update(data={"kind": "file", "path": "a.csv"}), "outside itself"),
    ],
)
def test_a_manifest_that_is_wrong(path, edit, words):
    rewrite(path, edit)
    assert_refused(path, words)


def test_a_state_with_the_wrong_parameters_is_refused_or_pointed_out(path):
    def swap(manifest):
        run_in(manifest)["states"][-1][1]["parameters"] = "other.npy"

    rewrite(path, swap, {"other.npy": npy(np.ones(1))})
    assert_refused(path, "damaged")
    rewrite(path, swap, {"other.npy": npy(np.ones(2))})
    assert "differ from those that were saved" in load(path).notes[0]


def places_of_arrays(state):
    for key, value in state.items() if isinstance(state, dict) else enumerate(state):
        if isinstance(value, dict | list):
            yield from places_of_arrays(value)
        elif str(value).endswith(".npy"):
            yield state, key


@pytest.mark.parametrize("model", registry())
def test_any_array_of_the_wrong_shape_in_an_earlier_state_is_refused_on_opening(model, path):
    run = run_of(examples_for(model)[-1], model)
    run.advance(3)
    save(path, Project(Race(run)))
    whole = path.read_bytes()
    with zipfile.ZipFile(io.BytesIO(whole)) as zipped:
        first = run_in(json.loads(zipped.read("manifest.json")))["states"][0][1]
        arrays = [np.load(io.BytesIO(zipped.read(owner[key]))) for owner, key in places_of_arrays(first)]
    for index, array in enumerate(arrays):

        def swap(manifest, index=index):
            owner, key = list(places_of_arrays(run_in(manifest)["states"][0][1]))[index]
            owner[key] = "other.npy"

        path.write_bytes(whole)
        rewrite(path, swap, {"other.npy": npy(np.full([side + 1 for side in array.shape], 10**6).astype(array.dtype))})
        with pytest.raises(InputError, match="does not fit its model"):
            load(path)
    path.write_bytes(whole)
    rewrite(path, lambda manifest: run_in(manifest)["states"][0][1].clear())
    with pytest.raises(InputError, match="does not fit its model"):
        load(path)


def test_an_array_of_objects_is_never_unpickled(path):
    rewrite(path, entries={"arrays/0.npy": npy(np.array([{}], dtype=object))})
    assert_refused(path, "other than numbers")


def test_a_header_that_promises_more_than_there_is(path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**8,)}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    rewrite(path, entries={"arrays/0.npy": file.getvalue()})
    assert_refused(path, "not of the size that it states")


def test_a_small_file_that_unpacks_too_large(path, monkeypatch):
    rewrite(path, entries={"arrays/0.npy": npy(np.zeros(2_000_000))})
    monkeypatch.setattr(archive, "UNPACKED_BYTES", 10**7)
    assert_refused(path, "takes 17 MB; the limit is 10 MB")
    rewrite(path, entries={"manifest.json": b" " * 51_000_000})
    assert_refused(path, "the limit is 50 MB")


def test_too_many_entries_and_an_unbounded_way_of_packing(path, monkeypatch):
    rewrite(path, method=zipfile.ZIP_BZIP2)
    assert_refused(path, "packed in an unknown way")
    monkeypatch.setattr(archive, "_INDEX_BYTES", 100)
    assert_refused(path, "too many entries")


def test_migrations_run_in_order_from_the_files_version(path):
    def step(word):
        return lambda manifest: manifest | {"said": [*manifest["said"], word]}

    with writing(path, Format("sample", (step("two"),))) as written:
        written.manifest["said"] = []
    with reading(path, Format("sample", (step("two"), step("three"), step("four")))) as read:
        assert read.manifest["said"] == ["three", "four"]


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("name", "stand_in", "words"),
    [
        ("os.fsync", raising(OSError(errno.ENOSPC, "No space left on device")), "no space left"),
        ("zipfile._ZipWriteFile.write", raising(OSError(errno.EIO, "Input/output error")), "input/output"),
        ("os.access", lambda *_: False, "read-only"),
        ("mlexplorer.workspace.project.archive.UNPACKED_BYTES", 100, "the limit is"),
    ],
)
def test_a_failed_save_leaves_the_old_file_whole(path, project, monkeypatch, name, stand_in, words):
    before = path.read_bytes()
    project.race.advance(2)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=words):
        patch.setattr(name, stand_in)
        save(path, project)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_the_draft_of_a_killed_save_is_cleared_by_the_next_and_a_live_one_is_not(path, project):
    with atomic.replacing(path.with_name("slow.gif")) as slow:
        slow.write(b"begun")
        slow.flush()
        (live,) = path.parent.glob(".*.part")
        (dead := path.with_name(".mlexplorer-a.part")).write_bytes(b"half")
        for file in dead, live, path:
            os.utime(file, (0, 0))
        save(path, project)
        assert set(path.parent.iterdir()) == {path, live}


@pytest.mark.parametrize("refusals", [2, 100])
def test_a_file_that_another_program_holds_is_tried_again_and_then_named(path, project, monkeypatch, refusals):
    replace, left, error = os.replace, iter(range(refusals)), PermissionError(errno.EACCES, "Access is denied")
    error.winerror = 5
    monkeypatch.setattr(atomic, "_PAUSES", (0,) * 5)
    monkeypatch.setattr(
        "pathlib.Path.replace", lambda *p: replace(*p) if next(left, None) is None else raising(error)()
    )
    project.race.advance(2)
    with pytest.raises(InputError, match="another program has it open") if refusals > 5 else nullcontext():
        save(path, project)
    assert (load(path).race.run.step, list(path.parent.iterdir())) == (3 if refusals > 5 else 5, [path])


def test_a_cancelled_save_leaves_the_old_file_whole(path, project):
    before = path.read_bytes()
    with pytest.raises(Cancelled):
        save(path, project, raising(Cancelled()))
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.skipif(os.name == "nt", reason="modes and links")
def test_saving_again_keeps_the_mode_and_follows_a_link(path, project):
    path.chmod(0o640)
    (link := path.with_name("link.mlexp")).symlink_to(path)
    project.race.advance(2)
    save(link, project)
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert load(path).race.run.step == 5
