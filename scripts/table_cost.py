"""Time the answers of `ntuple play`: to a click, and to a hint without rollouts.

It starts the command, and plays whole games in Chromium by following the hints. Each time runs
from the click to the frame that shows its answer. Keys after `--` go to `ntuple play`.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile

import numpy as np
from playwright.sync_api import Page, sync_playwright

TARGETS = {"click": 100, "hint": 1000}  # milliseconds
TIMED_CLICK = """([key, answered]) => new Promise((done) => {
    const started = performance.now(), observer = new MutationObserver(() => {
        if (!document.querySelector(answered)) return;
        observer.disconnect();
        requestAnimationFrame(() => done(performance.now() - started));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    document.querySelector(`[data-key=${key}]`).click();
})"""


def play_game(page: Page, times: dict[str, list[float]]) -> None:
    while True:
        page.wait_for_selector("#v-table[data-phase]:not([data-phase=waiting])", timeout=0)
        if page.get_attribute("#v-table", "data-phase") == "over":
            page.wait_for_selector("#v-lessons", timeout=0)
            return
        moved = f"#v-table:not([data-stamp='{page.get_attribute('#v-table', 'data-stamp')}'])"
        times["hint"].append(page.evaluate(TIMED_CLICK, ["hint", "[data-key=follow]"]))
        times["click"].append(page.evaluate(TIMED_CLICK, ["follow", moved]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("keys", nargs="*")
    arguments, times = parser.parse_args(), {name: [] for name in TARGETS}
    with tempfile.TemporaryDirectory() as store, sync_playwright() as driver:
        keys = [f"store={store}", "port=0", "seed=0", *arguments.keys]
        command = [sys.executable, "-m", "ntuple", "play", *keys]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
                browser = driver.chromium.launch(
                    executable_path=shutil.which("chromium"), args=[offline]
                )
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(server.stdout.readline().strip())
                for game in range(arguments.games):
                    if game:
                        page.click("[data-key=again]")
                        page.wait_for_selector("#v-table:not([data-phase=over])")
                    play_game(page, times)
            finally:
                server.terminate()
    print("answer  count  median     95%  slowest  target")
    for name, taken in times.items():
        figures = "".join(f"{each:5.0f} ms" for each in np.percentile(taken, [50, 95, 100]))
        print(f"{name:<6}  {len(taken):5}{figures}  {TARGETS[name]:4} ms")


if __name__ == "__main__":
    main()
