import io

import pandas as pd
import pytest

from ntuple.stages.reproduction.privacy import Scrubber


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/home/ada/my ideas/best.safetensors", "best.safetensors"),
        ("~/ideas/best.safetensors", "best.safetensors"),
        ("leaves=[/home/ada/a,'/home/ada/b']", "leaves=[a,'b']"),
        ("bot.py http://ada:p@ss@127.0.0.1/a/b", "bot.py http://ada:***@127.0.0.1/a/b"),
        ("default@593fbbb6e236 vs ideas/best, 1/2", "default@593fbbb6e236 vs ideas/best, 1/2"),
    ],
)
def test_a_record_keeps_no_folder_and_no_password(text, shown):
    assert Scrubber().record({text: [text]}, {}) == {shown: [shown]}


def test_code_loses_only_its_passwords():
    code = 'A = f"http://{user}:{word}@host/a"; B = ["http://host:80/", "a@b", "/usr/bin/env"]'
    assert Scrubber().record({"source": code}, {}) == {"source": code}
    assert Scrubber().file(b"A = 'http://ada:hunter2@host'") == b"A = 'http://ada:***@host'"


def test_a_page_loses_what_the_records_lost_however_it_is_escaped():
    scrubber = Scrubber()
    scrubber.record("/home/r&d_1/é x/best", {})
    page = (
        r"/home/r&amp;d_1/é x/best, /home/r\&d\_1/é" + "\n  x/best, " + r"/home/r&d_1/\u00e9 x/best"
    )
    assert scrubber.page(page.encode()) == b"best, best, best"


def test_a_table_loses_its_tracebacks(tmp_path):
    rows = {"error": ["File /home/ada/bot.py"], "seed": [3]}
    pd.DataFrame(rows).to_parquet(tmp_path / "games.parquet", index=False)
    table = pd.read_parquet(io.BytesIO(Scrubber().table(tmp_path / "games.parquet")))
    assert table.to_dict("records") == [{"seed": 3}]
