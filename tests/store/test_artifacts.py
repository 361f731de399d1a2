import pytest

from ntuple.errors import UserError
from ntuple.store.store import Store


@pytest.mark.parametrize("name", ["notes/a.txt", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [lambda path: path.write_bytes(path.read_bytes()[:-1]), lambda path: path.unlink()]
)
def test_a_damaged_file_is_refused_by_name(store, make_run, name, damage):
    opened = Store(str(store))
    run = make_run(opened)
    assert opened.is_whole(run)
    damage(opened.artifacts(run).folder / name)
    assert not opened.is_whole(run)
    with pytest.raises(UserError, match=name):
        opened.artifacts(run).path("notes/a.txt")


def test_a_write_that_fails_keeps_the_old_file(store):
    with Store(str(store)).start("note", "note", {}, {}, {}) as active:
        artifacts = active.artifacts
        artifacts.write_text("notes/a.txt", "old")
        with pytest.raises(OSError), artifacts.writing("notes/a.txt") as draft:
            draft.write_text("half of the n")
            raise OSError
        assert artifacts.read_text("notes/a.txt") == "old"
        assert [path.name for path in (artifacts.folder / "notes").iterdir()] == ["a.txt"]


def test_a_folder_is_handed_out_only_as_the_manifest_lists_it(store, make_run):
    opened = Store(str(store))
    artifacts = opened.artifacts(make_run(opened))
    folder = artifacts.whole_folder("notes")
    (folder / ".DS_Store").touch()
    assert (artifacts.whole_folder("notes") / "a.txt").read_text() == "text"
    (folder / "mine.txt").write_text("mine")
    with pytest.raises(UserError, match=r"mine\.txt is no file of run"):
        artifacts.whole_folder("notes")
    (folder / "mine.txt").replace(folder / "a.txt")
    with pytest.raises(UserError, match=r"a\.txt of run \w+ is damaged"):
        artifacts.whole_folder("notes")
