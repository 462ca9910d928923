from support import write

from grader.languages.opening import keeping_languages, open_languages


def test_languages_are_used_again_but_never_by_two_at_once_nor_with_old_files(tmp_path):
    with keeping_languages():
        with open_languages(portable=False) as first:
            first.launcher.must_confine = True
            old = first.launcher.share(write(tmp_path, {"data.txt": "old"}), ("data.txt",))
        write(tmp_path, {"data.txt": "new"})
        with open_languages(portable=True) as portable, open_languages(False) as again, open_languages(False) as other:
            assert again is first and other is not first and portable.launcher.portable
            assert not again.launcher.must_confine and not old.exists()
            new = again.launcher.share(tmp_path, ("data.txt",))
            assert (new / "data.txt").read_text() == "new"
    assert not new.parent.exists()
