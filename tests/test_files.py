import pytest

from ontoboost import OntoboostError
from ontoboost.files import atomic_file, atomic_folder


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(OntoboostError, match=r"out.*No space"), atomic_file(path) as stream:
        stream.write(b"new")
        raise OSError(28, "No space left on device")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]


def test_a_failed_write_keeps_the_old_folder(tmp_path):
    with atomic_folder(tmp_path / "out", {"a"}) as scratch:
        (scratch / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "out", {"a"}) as scratch:
        (scratch / "a").write_text("new")
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "a"]
    assert (tmp_path / "out/a").read_text() == "old"


def test_a_link_and_its_targets_permissions_stay(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_file(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
