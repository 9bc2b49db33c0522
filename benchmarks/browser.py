"""Time the browser page of a grammar: making it, opening it, searching and clicking.

    python benchmarks/browser.py GRAMMAR

A search or click lasts until the new content has been laid out and a frame has been drawn.
"""

import argparse
import gc
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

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
  return performance.now() - start;
}"""


def report(name: str, times: list[float]) -> None:
    print(f"{name:16} median {median(times):5.0f} ms, slowest {max(times):5.0f} ms of {len(times)}")


def drive(file: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        openings = []
        for _ in range(3):
            page = browser.new_page()
            page.goto(file.as_uri())
            page.wait_for_selector("main[data-shows]")
            openings.append(page.evaluate("performance.now()"))
        report("open", openings)
        report("search", [page.evaluate(TIMED, ["#query", 0, query]) for query in QUERIES])
        for name, (start, selector) in CLICKS.items():
            times = []
            for attempt in range(TRIES):
                page.goto(file.as_uri() + start)
                page.wait_for_selector(f'main[data-shows="{start}"]')
                times.append(page.evaluate(TIMED, [selector, 3 * attempt, ""]))
            report(name, times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path)
    path = parser.parse_args().grammar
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
