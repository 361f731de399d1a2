import pytest


@pytest.fixture
def make_run():
    """Makes a finished run that holds one file, and returns it."""

    def make(store, name="note", inputs=()):
        roles = {run.id: "data" for run in inputs}
        with store.start("note", name, {"size": {"n": 1}}, roles, {}) as active:
            active.artifacts.write_text("notes/a.txt", "text")
            active.log_metrics({"loss": 0.5}, step=3)
            active.finish({"answer": 42})
        return store.find(active.id)

    return make
