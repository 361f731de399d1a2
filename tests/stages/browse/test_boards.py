from pathlib import Path


def test_count_prints_the_three_figures(cli):
    result, text = cli.json("boards", "action=count"), cli("boards", "action=count").out
    assert result["setups"] == 6 * result["burnside"] == 3 * result["distinct"]
    assert all(f"{result[key]:,}" in text for key in ("setups", "burnside", "distinct"))


def test_show_draws_in_the_terminal_and_in_files(cli):
    show = ("boards", "action=show", "seed=3")
    board = cli.json(*show)
    assert board["id"] in cli(*show).out
    assert board["id"] != cli.json(*show, "rules.tokens=random")["id"]
    for name, mark in (("board.png", b"PNG"), ("board.svg", b"<svg")):
        assert cli.json(*show, f"out={name}")["path"] == name
        assert mark in Path(name).read_bytes()[:400]
    assert "overwrite=true" in cli.refused(*show, "out=board.png")


def test_mistakes_are_refused(cli):
    assert ".png or .svg" in cli.refused("boards", "action=show", "out=board.gif")
    assert "action=show" in cli.refused("boards", "out=board.png")
    assert "spiral" in cli.refused("boards", "rules.tokens=random")
    assert "action" in cli.refused("boards", "action=draw")


def test_a_place_that_takes_no_file_is_named(cli):
    Path("folder.png").mkdir()
    Path("file").touch()
    show = ("boards", "action=show", "overwrite=true")
    assert "folder.png is a folder" in cli.refused(*show, "out=folder.png")
    assert "Cannot write file/board.png" in cli.refused(*show, "out=file/board.png")
