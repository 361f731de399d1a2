"""The page of `review`, in a browser."""

import json

import ntuple


def test_the_page_opens_each_costly_decision_as_its_seat_saw_it(visit, store, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    data = ntuple.selfplay(games=1, name=name, store=store).run
    keys = {"judge": "v1", "rollouts": 4, "checks": 2, "horizon": 2, "shown": 12}
    result = ntuple.review(data, tmp_path / "review.html", store=store, **keys)
    costly = result.frame().query("preferred and gain > 0").nlargest(12, "gain")
    page = visit(result.page, width=320, fragment=f"#decision-{costly['decision'].iloc[1]}")
    assert page.inner_text("h1") == f"Review of {name}"
    assert page.locator("#v-entries li").count() == 12
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    gap = """head => {
        const loss = new Range();
        loss.selectNode(head.lastChild);
        return loss.getBoundingClientRect().left - head.firstChild.getBoundingClientRect().right;
    }"""
    assert page.eval_on_selector("#v-entries .head", gap) > 4

    for row in costly[1:4].itertuples():
        page.wait_for_selector(f"#v-stage[data-entry='{row.decision}']")
        assert row.choice[1:] in page.inner_text("#v-options")
        roads = sum(len(seat["roads"]) for seat in json.loads(row.position)["seats"])
        assert page.locator("#v-pieces .road").count() == roads
        page.keyboard.press("j")
    for entry in json.loads(page.text_content("#review-data")):
        hands = [seat for seat, own in enumerate(entry["position"]["seats"]) if "hand" in own]
        assert hands == [entry["seat"]]
    kind = costly["kind"].iloc[-1]
    page.select_option("#v-kind", kind)
    assert page.locator("#v-entries li").count() == (costly["kind"] == kind).sum()
