"""--shard and --merge."""

import json

import pytest

from corpus_cases import GUID, OTHER, benchmark, files_in, filler, jsonl, mixed_corpus, put, run_after
from support import UNRELATED, Q, audit, codes, refusal, run


def save_parts(folder, total, *arguments):
    parts = [folder / f"{number}_of_{total}.json" for number in range(1, total + 1)]
    for number, part in enumerate(parts, 1):
        done = run(*arguments, "--shard", f"{number}/{total}", "--output", part)
        assert (done.code, codes(json.loads(done.stdout))) == (1, {"shard_only"})
    return parts


@pytest.mark.parametrize(("total", "flags"), [(3, []), (5, ["--exact-only"])])
def test_a_merge_gives_the_bytes_of_one_run(tmp_path, total, flags):
    items, corpus = mixed_corpus(tmp_path)
    common = ["--benchmark", items, "--canary", GUID, *flags]
    parts = save_parts(tmp_path, total, *common, "--corpus", corpus)
    whole = run(*common, "--corpus", corpus)
    assert codes(json.loads(whole.stdout)) >= {"leak", "canary_found", "corpus_unread"}
    assert run(*common, "--merge", *parts) == run(*common, "--merge", *parts[::-1]) == whole


def test_a_file_that_only_one_shard_fails_to_read_does_not_pass(tmp_path):
    content = jsonl(filler(1000)).encode() * 3000
    corpus = put(tmp_path / "c.jsonl", content)
    flags = ["--benchmark", benchmark(tmp_path), "--exact-only"]
    good = save_parts(tmp_path, 2, *flags, "--corpus", corpus)
    assert audit(*flags, "--merge", *good)["status"] == "pass"
    put(corpus, b"\0" + content[1:])
    bad = save_parts(put(tmp_path / "bad/empty", "").parent, 2, *flags, "--corpus", corpus)
    for parts in (good[0], bad[1]), bad:
        assert audit(*flags, "--merge", *parts)["corpusScan"]["unreadCount"] == 1


def test_a_shared_file_that_is_shuffled_between_shards_is_refused(tmp_path):
    rows = [Q, *[filler(1000)] * 3000]
    flags = ["--benchmark", benchmark(tmp_path), "--exact-only"]
    corpus = put(tmp_path / "c.jsonl", jsonl(*rows))
    before = save_parts(tmp_path, 2, *flags, "--corpus", corpus)
    put(corpus, jsonl(*rows[::-1]))
    after = save_parts(put(tmp_path / "later/empty", "").parent, 2, *flags, "--corpus", corpus)
    assert "c.jsonl changed between the shards" in refusal(*flags, "--merge", after[0], before[1])


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The flags of a scan that passes, its corpus, and its three parts, of which one has no work."""
    folder = tmp_path_factory.mktemp("small")
    put(folder / "c/a.jsonl", jsonl(OTHER))
    put(folder / "c/b.jsonl", jsonl(UNRELATED))
    flags = ["--benchmark", benchmark(folder)]
    return flags, folder / "c", save_parts(folder, 3, *flags, "--corpus", folder / "c")


def test_a_missing_part_is_named_and_never_passes(small):
    flags, _, parts = small
    assert audit(*flags, "--merge", *parts)["status"] == "pass"
    for number, lost in enumerate(parts, 1):
        report = audit(*flags, "--merge", *(part for part in parts if part != lost))
        assert (codes(report), report["corpusScan"]["missingShards"]) == ({"shards_missing"}, [f"{number}/3"])


@pytest.mark.parametrize(
    "other",
    [
        ["--ngram-size", 9],
        ["--max-allowed-contamination-ratio", 0.5],
        ["--exact-only"],
        ["--canary", GUID],
        ["--corpus-field", "text"],
    ],
)
def test_other_settings_are_refused(small, other):
    flags, _, parts = small
    assert "other settings" in refusal(*flags, *other, "--merge", *parts)


def test_parts_that_do_not_belong_together_are_refused(small, tmp_path):
    flags, corpus, parts = small
    changed = benchmark(tmp_path, [{"id": "q", "question": Q + " Why?"}])
    assert "another benchmark" in refusal("--benchmark", changed, "--merge", *parts)
    assert "shard 1/3 again" in refusal(*flags, "--merge", *parts, parts[0])
    assert "of 1 shards" in refusal(
        *flags, "--merge", *parts, *save_parts(tmp_path, 1, *flags, "--corpus", corpus)
    )
    fewer = save_parts(tmp_path, 3, *flags, "--corpus", corpus / "a.jsonl")
    assert "another corpus" in refusal(*flags, "--merge", *parts[:2], fewer[2])
    newer = "import eval_audit; eval_audit.version.__version__ = '99'"
    run_after(newer, *flags, "--corpus", corpus, "--shard", "3/3", "--output", fewer[2])
    assert "another version" in refusal(*flags, "--merge", *parts[:2], fewer[2])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"formatVersion": 2', '"formatVersion": 3', "formatVersion: found 3"),
        ('"documents": 1', '"documents": 2', "changed or damaged"),
        ("}\n", "", "not valid JSON"),
        ("partial scan", "report", "expected a part"),
    ],
)
def test_a_changed_part_is_refused(small, tmp_path, old, new, cause):
    flags, _, parts = small
    part = put(tmp_path / "part.json", parts[0].read_text().replace(old, new))
    assert cause in refusal(*flags, "--merge", part, *parts[1:])


@pytest.mark.parametrize("shard", ["0/3", "4/3", "3", "1/0"])
def test_a_bad_shard_is_refused(small, tmp_path, shard):
    flags, corpus, _ = small
    assert "I/N" in refusal(*flags, "--corpus", corpus, "--shard", shard, "--output", tmp_path / "part")


def test_a_pipe_cannot_be_sharded(small, tmp_path):
    assert "is a pipe" in refusal(*small[0], "--corpus", "-", "--shard", "1/2", "--output", tmp_path / "part")


@pytest.mark.parametrize("total", [2, 30])
def test_shards_clean_into_one_folder_as_one_run_does(tmp_path, total):
    items, corpus = mixed_corpus(tmp_path)
    out = tmp_path / "out"
    common = ["--benchmark", items, "--canary", GUID, "--exact-only", "--clean-output", out]
    parts = save_parts(tmp_path, total, *common, "--corpus", corpus if total == 2 else corpus / "small")
    assert audit(*common, "--merge", *parts[1:])["cleanOutput"] is None
    assert not (out / ".eval-audit/removed.json").exists()
    assert "not empty" in refusal(
        *common, "--corpus", corpus / "small/a.txt", "--shard", "1/2", "--output", tmp_path / "p"
    )
    assert "as the shards had" in refusal(*common, "--merge", *parts, "--remove", "suspects")
    merged = run(*common, "--merge", *parts)
    out.rename(tmp_path / "by_shards")
    assert merged == run(*common, "--corpus", corpus if total == 2 else corpus / "small")
    assert files_in(tmp_path / "by_shards") == files_in(out)
    assert json.loads(merged.stdout)["cleanOutput"]["removed"] > 5
