"""Time the browser page of a grammar: making it, opening it, searching and clicking.

    python benchmarks/browser.py GRAMMAR
    python benchmarks/browser.py PAGE.html

A search or click lasts until the new content has been laid out and a frame has been drawn.
"""

import argparse
import gc
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

import typeind
from typeind.views.browser import hierarchy_page

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUERIES = ["a", "e", "n", "no", "nou", "noun", "verb", "head", "dog", "_rel", "+", "zzz"]
CLICKS = {
    "click a type": ("#types", ".graph a:not(.focus)"),
    "click an entry": ("#words", ".words .entry"),
    "click a feature": ("#types", ".chips .feature"),
    "click a value": ("#words", ".choice"),
    "click Words": ("#types", "#tabs a:last-child"),
}
TRIES = 10
TIMED = """async ([selector, position, text]) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const main = document.querySelector("main");
  const targets = document.querySelectorAll(selector);
  const target = targets[position % targets.length];
  await frame();
  const start = performance.now();
  if (text) {
    target.value = text;
    target.dispatchEvent(new Event("input"));
  } else {
    await new Promise((done) => {
      new MutationObserver(done).observe(main, { attributeFilter: ["data-shows"] });
      target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    });
  }
  await frame();
  const passed = performance.now() - start;
  target.dispatchEvent(new Event("blur"));
  return passed;
}"""


class Tab:
    """Each measurement is the time that passed and the CPU time of the page's thread, in ms."""

    def __init__(self, browser: Browser, file: Path) -> None:
        self._page, self._url = browser.new_page(), file.as_uri()
        self._session = self._page.context.new_cdp_session(self._page)
        self._session.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.go("")
        self.opening = self._page.evaluate("performance.now()"), self._processor_time()

    def go(self, address: str) -> None:
        self._page.goto(self._url + address)
        self._page.wait_for_selector(f'main[data-shows="{address}"]')
        self._page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def act(self, selector: str, position: int, text: str) -> tuple[float, float]:
        before = self._processor_time()
        passed = self._page.evaluate(TIMED, [selector, position, text])
        return passed, self._processor_time() - before

    def _processor_time(self) -> float:
        metrics = self._session.send("Performance.getMetrics")["metrics"]
        return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def report(name: str, times: list[tuple[float, float]]) -> None:
    wall, processor = (f"{median(own):5.0f} {max(own):5.0f}" for own in zip(*times, strict=True))
    print(f"{name:16} {wall}   {processor}")


def drive(file: Path) -> None:
    print(f"{'median, slowest':16} {'ms':>11}   {'ms of CPU':>11}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        tabs = [Tab(browser, file) for _ in range(3)]
        report("open", [tab.opening for tab in tabs])
        tab = tabs[-1]
        tab.go("#types")
        report("search", [tab.act("#query", 0, query) for query in QUERIES])
        for name, (start, selector) in CLICKS.items():
            times = []
            for attempt in range(TRIES):
                tab.go(start)
                times.append(tab.act(selector, 3 * attempt, ""))
            report(name, times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path)
    path = parser.parse_args().grammar
    if path.suffix == ".html":
        print(f"{path.stat().st_size / 1e6:.2f} MB")
        drive(path.resolve())
        return
    grammar = typeind.load_grammar(path)
    gc.disable()  # as the commands do
    wall, processor = time.perf_counter(), time.process_time()
    page = hierarchy_page({path.name: grammar}, path.name).encode()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{grammar}: {len(page) / 1e6:.2f} MB, made in {wall:.1f} s ({processor:.1f} s of CPU)")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "page.html")
        file.write_bytes(page)
        drive(file)


if __name__ == "__main__":
    main()
