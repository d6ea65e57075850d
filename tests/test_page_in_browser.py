"""The HTML page in headless Chromium. Needs playwright, and its browser or one named chromium."""

import json
import shutil

import pytest

from corpus_cases import OTHER, benchmark, jsonl, put
from render_cases import MARKUP, drawn, full_audit, hostile_audit
from support import Q, audit, write_jsonl
from test_decisions import NEAR

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        try:
            yield driver.chromium.launch(executable_path=shutil.which("chromium"))
        except playwright.Error as error:
            pytest.skip(f"Chromium does not start: {error.message[:80]}")


@pytest.fixture
def opened(browser, tmp_path):
    events, context = [], []

    def open_page(*arguments, **options):
        path = put(tmp_path / "report.html", drawn("html", *arguments, cwd=tmp_path))
        context.append(browser.new_context(**options))
        page = context[-1].new_page()
        for name in ("pageerror", "console", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
        page.goto(path.as_uri())
        return page

    yield open_page
    for each in context:
        each.close()
    assert events == []


def saved_marks(page, folder):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path := folder / "marks.jsonl")
    return path


def test_mark_save_rescan_pass(opened, tmp_path):
    corpus = put(tmp_path / "c.jsonl", jsonl(*(NEAR.replace("96", f"9{at}") for at in range(3))))
    flags = ["--benchmark", benchmark(tmp_path), "--corpus", corpus]
    page = opened(*flags)
    page.fill("#decider", "cdu")
    page.locator("article").nth(2).get_by_text("Different").click()
    for key in "kkcd":
        page.keyboard.press(key)
    marks = saved_marks(page, tmp_path)
    assert [json.loads(line)["by"] for line in marks.read_text().splitlines()] == ["cdu"] * 3
    assert "ferry" not in marks.read_text()
    assert audit(*flags, "--decisions", marks)["summary"]["leaked"] == 1
    page.locator("article").first.get_by_text("Different").click()
    assert audit(*flags, "--decisions", saved_marks(page, tmp_path))["status"] == "pass"


def test_filters(opened, tmp_path):
    write_jsonl(tmp_path / "ships.jsonl", [{"id": "ferry-1", "question": Q}])
    write_jsonl(tmp_path / "trades.jsonl", [{"id": "glass-1", "question": OTHER}])
    put(tmp_path / "mix/chat/a.jsonl", jsonl(NEAR, OTHER))
    put(tmp_path / "mix/web/a.jsonl", jsonl(OTHER))
    page = opened("--benchmark", "ships.jsonl", "trades.jsonl", "--corpus", "mix")
    shown = page.locator("article:visible")
    assert shown.count() == 3
    for name, label, count in [("benchmark", "trades", 2), ("dataset", "web", 1), ("state", "Suspects", 1)]:
        page.select_option(f"#by-{name}", label=label)
        assert shown.count() == count
        assert f"Showing {count} of 3" in page.inner_text("#shown")
        page.select_option(f"#by-{name}", label="All")
    page.fill("#by-text", "Ferry-1")
    assert shown.count() == 1


def test_it_reads_without_script(opened, tmp_path):
    flags = ["--benchmark", benchmark(tmp_path), "--corpus", put(tmp_path / "c.jsonl", jsonl(NEAR))]
    page = opened(*flags, java_script_enabled=False)
    assert [quote.text_content() for quote in page.locator("blockquote:visible").all()] == [Q, NEAR]
    assert not page.is_visible("#controls")


def test_hostile_text_runs_nothing(opened, tmp_path):
    page = opened(*hostile_audit(tmp_path, " ".join(MARKUP)[:150]))
    assert page.locator("script").count() == 1


def test_no_column_is_hidden_without_a_cue_on_a_phone_or_at_all_in_print(opened, tmp_path):
    page = opened(*full_audit(tmp_path), viewport={"width": 390, "height": 800})
    wide = "[...document.querySelectorAll('.scroll')].filter(box => box.scrollWidth > box.clientWidth + 1)"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert set(page.evaluate(f"{wide}.map(box => !!box.querySelector('.cue')?.offsetHeight)")) == {True}
    page.set_viewport_size({"width": 680, "height": 800})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(f"{wide}.length") == page.locator("details:not([open])").count() == 0
