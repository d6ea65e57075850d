"""--format html: what it shows, where its marks are, and that it is one inert file."""

import json
import math
import re

import pytest

from eval_audit.render.highlight import shared_segments
from eval_audit.render.page import html_page
from eval_audit.render.page_script import SCRIPT
from eval_audit.render.plot import round_ticks
from render_cases import (
    MARKUP,
    Page,
    drawn,
    full_audit,
    hostile_audit,
    invisible,
    page,
    pair_audit,
    saved,
    words,
)
from support import UNRELATED, Q, audit_file

TAGS = """html head meta title style body main header nav section article div p h1 h2 h3 a b strong span
code mark blockquote details summary table caption thead tbody tr th td dl dt dd figure figcaption
svg g text polyline circle rect script label input select option button"""
ATTRIBUTES = """lang charset name content http-equiv class id href scope dir viewbox role aria-label
x y cx cy r width height points transform opacity type placeholder autocomplete value hidden tabindex
data-benchmark data-dataset data-pair"""


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    path = saved(folder, *full_audit(folder))
    return json.loads(path.read_text()), page("--report", path)


def assert_inert(root):
    anchors = {f"#{element.get('id')}" for element in root.iter()}
    for element in root.iter():
        assert element.tag in TAGS.split()
        assert element.attrib.keys() <= set(ATTRIBUTES.split())
        assert "PWN" not in "".join(element.attrib.values())
    assert {link.get("href") for link in root.iter("a")} <= anchors
    assert [script.text for script in root.iter("script")] == [SCRIPT]
    (style,) = root.iter("style")
    assert not re.search(r"url\(|@import|//", style.text)


def chart(root, title):
    return root.find(f".//svg[@aria-label='{title}']")


def of_class(element, name):
    return element.findall(f".//*[@class='{name}']")


def read_off(svg, x, low, high):
    """The value at `x`, as a reader would take it from two labels of the horizontal axis."""
    labels = {text.text: float(text.get("x")) for text in of_class(svg, "middle")}
    first, last = (float(label.rstrip("%")) for label in (low, high))
    return first + (last - first) * (float(x) - labels[low]) / (labels[high] - labels[low])


def marked(item, source, kind="partial"):
    sides = shared_segments({"evalText": item}, {"text": source, "matchKind": kind})
    assert ["".join(piece for piece, _ in side) for side in sides] == [item, source]
    return [[piece for piece, shared in side if shared] for side in sides]


def test_it_refers_to_nothing_outside_itself(full):
    report, root = full
    assert_inert(root)
    assert "//" not in html_page(report)


@pytest.mark.parametrize("markup", MARKUP)
def test_users_text_stays_text(tmp_path, markup):
    text = drawn("html", *hostile_audit(tmp_path, markup), cwd=tmp_path)
    root = Page(text).root
    assert_inert(root)
    assert not invisible(text)
    assert invisible(markup) or markup in words(root.find(".//blockquote"))


def test_a_pass_shows_absent_sections_as_not_assessed(tmp_path):
    root = page(audit_file(tmp_path))
    results = [words(row[1]) for row in of_class(root, "overview")[0].iter("tr")]
    assert results == ["Nothing found"] + ["Not assessed"] * 5
    assert "judge position bias" in words(root.find(".//section[@id='not-assessed']"))


def test_leaks_and_suspects_stand_apart_beside_their_sources(full):
    report, root = full
    samples = {sample["id"]: sample for sample in report["auditedSamples"]}
    for state in ("leaked", "suspect"):
        articles = root.findall(f".//div[@id='{state}']//article")
        assert len(articles) == report["summary"][state] > 0
        for header, item, source in articles:
            sample = samples[words(item.find(".//code"))]
            assert sample["state"] == state == words(header[0]).lower()
            assert words(source.find(".//code")) == f"train.jsonl:{sample['matches'][0]['line']}"
            assert words(item[1]) == sample["evalText"]
            assert sample["matches"][0]["text"] in words(source[1])
            assert item.findall(".//mark")
            assert source.findall(".//mark")


@pytest.mark.parametrize(
    ("item", "source", "expected"),
    [
        (
            "So: a ferry leaves Orsk, the end",
            "the A  FERRY leaves ｏｒｓｋ now",
            ["a ferry leaves Orsk,", "A  FERRY leaves ｏｒｓｋ"],
        ),
        (
            "it costs 1,200 at Café Roma",
            "cafe: costs 1200 at cafe Oslo",
            ["costs 1,200 at Café", "costs 1200 at cafe"],
        ),
        ("今天渡轮离开港口驶向小岛", "据说渡轮离开港口以后下雨", ["渡轮离开港口"] * 2),
        (
            "Утром паром покидает гавань",
            "ПАРОМ ПОКИДАЕТ ГАВАНЬ ночью",
            ["паром покидает гавань", "ПАРОМ ПОКИДАЕТ ГАВАНЬ"],
        ),
        (
            "صباحا تغادر العبارة الميناء",
            "تُغادر العبارة الميناء ليلا",
            ["تغادر العبارة الميناء", "تُغادر العبارة الميناء"],
        ),
        ("Why plums?", "Ask why plums rot", ["Why plums?", "why plums"]),
    ],
)
def test_shared_words_are_found_in_any_script(item, source, expected):
    assert marked(item, source) == [[piece] for piece in expected]


def test_single_words_are_marked_only_in_a_rewording():
    pair = "A ferry carries 48 plums", "Plums, all 48, go by boat"
    assert marked(*pair) == marked("…", "text") == [[], []]
    assert marked(*pair, "reworded") == [["48 plums"], ["Plums,", "48,"]]


def test_a_long_passage_does_not_hide_the_match(tmp_path):
    filler = " ".join(f"word{at}" for at in range(200))
    quote = page(pair_audit(tmp_path, {"long": (f"{filler} {Q}", Q)})).find(".//blockquote")
    assert len(quote.text) < 400
    assert words(quote.find("mark")) == Q


def test_each_of_thousands_of_hits_can_be_read(tmp_path):
    report = json.loads(saved(tmp_path, pair_audit(tmp_path, {"q": (Q, Q)})).read_text())
    report["auditedSamples"] = [report["auditedSamples"][0] | {"id": str(at)} for at in range(2000)]
    articles = list(Page(html_page(report)).root.iter("article"))
    assert [words(article.find(".//code")) for article in articles] == [str(at) for at in range(2000)]
    assert [words(quote) for quote in articles[-1].iter("blockquote")] == [Q, Q]


def test_containment_bars_hold_every_item_on_its_side_of_the_limit(full):
    report, root = full
    svg = chart(root, "Containment across items")
    for state in ("leaked", "suspect", "clean"):
        bars = of_class(svg, f"solid {state}")
        assert sum(int(words(bar).split()[0]) for bar in bars) == report["summary"][state]
        ratios = [
            sample["containmentRatio"] for sample in report["auditedSamples"] if sample["state"] == state
        ]
        sides = {read_off(svg, bar.get("x"), "0%", "100%") > 15 for bar in bars}
        assert sides == {ratio > 0.15 for ratio in ratios}


def test_score_dots_stand_at_their_scores(full):
    report, root = full
    svg = chart(root, "Score with and without leaks")
    for key in ("all", "clean", "leaked", "suspect"):
        (dot,) = of_class(svg, f"solid {key}")
        score = report["scoreImpact"]["groups"][key]["score"]
        assert read_off(svg, dot.get("cx"), "0%", "100%") == pytest.approx(100 * score, abs=0.1)


def test_the_swap_table_names_the_right_cells(full):
    report, root = full
    judge, texts = report["judgeAudit"], [text.text for text in chart(root, "The swap table").iter("text")]
    assert judge["firstWonBoth"] != judge["secondWonBoth"]
    assert int(texts[texts.index("first won both") - 1]) == judge["firstWonBoth"]
    assert int(texts[texts.index("second won both") - 1]) == judge["secondWonBoth"]


def test_length_dots_stand_at_their_lengths(full):
    report, root = full
    svg = chart(root, "Length against score")
    lengths = [read_off(svg, dot.get("cx"), "0", "600") for dot in of_class(svg, "scatter")]
    assert lengths == pytest.approx(
        [length for length, _ in report["judgeAudit"]["lengthChart"]["points"]], abs=0.2
    )


def test_the_area_under_the_drawn_roc_curve_is_the_auc(full):
    report, root = full
    curve = of_class(chart(root, "ROC curve"), "series leaked")[0]
    xs, ys = zip(*(map(float, point.split(",")) for point in curve.get("points").split()))
    area = sum((xs[at] - xs[at - 1]) * ((ys[at] + ys[at - 1]) / 2 - ys[0]) for at in range(1, len(xs)))
    auc = report["modelAudit"]["freshSet"]["logLikelihood"]["auc"]
    assert area / (xs[-1] - xs[0]) / (ys[-1] - ys[0]) == pytest.approx(auc, abs=0.01)
    assert chart(root, "Log-likelihood, benchmark against fresh set") is not None


def test_shard_bars_are_in_proportion_and_on_the_right_side(full):
    report, root = full
    bars = list(chart(root, "Shard differences").iter("rect"))
    differences, zero = (
        report["modelAudit"]["ordering"]["shardDifferences"],
        max(float(bar.get("y")) for bar in bars),
    )
    heights = [float(bar.get("height")) * (1 if float(bar.get("y")) < zero else -1) for bar in bars]
    scale = max(heights) / max(differences)
    assert heights == pytest.approx([scale * difference for difference in differences], abs=0.2)


@pytest.mark.parametrize(
    "values",
    [
        [0],
        [7, 7],
        [-9e49, 9e49],
        [1e-320, 3e-320],
        [1e9, 1e9 + 1e-6],
        [-3.2, -0.04],
        [0.1, 0.30000000000000004],
    ],
)
def test_ticks_cover_any_values(values):
    ticks = round_ticks(values)
    assert 2 <= len(set(ticks)) == len(ticks) <= 7
    assert ticks[0] <= values[0] <= values[-1] <= ticks[-1]


def test_constant_evidence_draws_within_the_picture(tmp_path):
    judge = {"judgeModel": "j", "verbositySamples": [{"responseLengthTokens": 9, "score": 0}] * 4}
    model = {"ordering": {"canonicalLogprobs": [-5], "shuffledLogprobs": [[-5, -5]]}}
    root = page(pair_audit(tmp_path, {"q": (Q, UNRELATED)}, judgeAudit=judge, modelAudit=model))
    places = [float(mark.get(key)) for mark in root.iter() for key in ("x", "y", "cx", "cy") if mark.get(key)]
    assert len(root.findall(".//svg")) == 3
    assert all(math.isfinite(place) and 0 <= place <= 420 for place in places)
