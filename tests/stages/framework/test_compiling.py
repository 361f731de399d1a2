import runpy

from ntuple.executors.threads import ThreadExecutor
from ntuple.report.progress import Progress
from ntuple.stages.framework import compiling
from ntuple.stages.framework.session import Session
from ntuple.store.store import Store

KERNEL = """
from ntuple.compiler.jit import jit

@jit
def new():
    return 1
"""


def test_compiling_is_announced_only_when_the_cache_lacks_a_kernel(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("ntuple.compiler.cache.cache_root", lambda: tmp_path)
    source = tmp_path / "kernel.py"
    source.write_text(KERNEL)
    for expected in (1, 0):
        monkeypatch.setattr(compiling, "_announced", False)
        with compiling.announcing_compiles(Session(Store(""), ThreadExecutor(1), Progress())):
            assert runpy.run_path(str(source), run_name="__main__")["new"]() == 1
        assert capsys.readouterr().err.count("Compiling") == expected
