"""examples/score_with_transformers.py, on a tiny random model that needs no download."""

import json
import runpy

import pytest

from support import ROOT, audit, run, write_jsonl

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

WORDS = ["<s>", *"abcdefgh"]
CONTEXT = 8
TEXTS = ["a b c", "d", "e f g h a b c d e f g h a b c d e f g", "h g", "b b a", "c a d e"]


@pytest.fixture(scope="module")
def bridge(tmp_path_factory):
    """The model, and a function that runs the script on one plan and returns its exit code."""
    folder = tmp_path_factory.mktemp("model")
    torch.manual_seed(0)
    config = transformers.GPT2Config(
        vocab_size=len(WORDS), n_positions=CONTEXT, n_embd=16, n_layer=1, n_head=2, initializer_range=0.5
    )
    model = transformers.GPT2LMHeadModel(config).eval()
    model.save_pretrained(folder)
    model.name_or_path = folder
    words = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: at for at, word in enumerate(WORDS)}, "<s>")
    )
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, bos_token="<s>").save_pretrained(folder)
    benchmark = write_jsonl(folder / "benchmark.jsonl", [{"question": text} for text in TEXTS])
    plan = folder / "plan.jsonl"
    assert run("--benchmark", benchmark, "--write-plan", plan, "--plan-shards", 2).code == 0
    main = runpy.run_path(str(ROOT / "examples" / "score_with_transformers.py"))["main"]

    def score(output, *flags):
        return main([str(plan), str(output), "--model", str(folder), "--device", "cpu", *flags])

    return model, score


def forecasts(model, text):
    """Each token with the model's log-probabilities for it, one forward pass a token."""
    tokens = [0, *map(WORDS.index, text.split())]
    for at in range(1, len(tokens)):
        window_end = min(len(tokens), max(CONTEXT, (at // 4 + 1) * 4))
        with torch.no_grad():
            logits = model(torch.tensor([tokens[max(0, window_end - CONTEXT) : at]])).logits
        yield tokens[at], logits[0, -1].log_softmax(-1)


def test_batches_and_windows_agree_with_a_token_at_a_time(bridge, tmp_path):
    model, score = bridge
    output = tmp_path / "scored.jsonl"
    assert score(output, "--batch-tokens", "24") == 0
    _, *rows = map(json.loads, output.read_text().splitlines())
    for row, text in zip(rows, TEXTS):
        plain = list(forecasts(model, text))
        means = [float((forecast.exp() * forecast).sum()) for _, forecast in plain]
        squares = [float((forecast.exp() * forecast**2).sum()) for _, forecast in plain]
        assert row["tokenLogprobs"] == pytest.approx([float(f[token]) for token, f in plain], abs=1e-4)
        assert row["tokenMeans"] == pytest.approx(means, abs=1e-4)
        assert row["tokenDeviations"] == pytest.approx(
            [(s - m * m) ** 0.5 for s, m in zip(squares, means)], abs=1e-3
        )
    published = sum(float(forecast[token]) for token, forecast in forecasts(model, " ".join(TEXTS[:3])))
    assert rows[6]["canonicalLogprob"] == pytest.approx(published, abs=1e-3)
    assert rows[6]["canonicalLogprob"] in rows[6]["shuffledLogprobs"]  # three items have only six orders
    assert audit("--scored-plan", output)["modelAudit"]["ordering"]["shardCount"] == 2


def test_an_interrupted_run_goes_on(bridge, tmp_path, capsys):
    _, score = bridge
    output = tmp_path / "scored.jsonl"
    score(output)
    whole = output.read_bytes()
    output.write_bytes(whole[:-30])
    capsys.readouterr()
    assert score(output) == 0 and output.read_bytes() == whole
    assert capsys.readouterr().err.count("shards") == 1
    assert score(output, "--context", "4") == 2 and output.read_bytes() == whole


def test_a_length_in_max_seq_len_is_the_context(bridge, tmp_path):
    folder = tmp_path / "mpt"
    config = transformers.MptConfig(
        vocab_size=len(WORDS), max_seq_len=CONTEXT, d_model=16, n_layers=1, n_heads=2
    )
    transformers.MptForCausalLM(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(bridge[0].name_or_path).save_pretrained(folder)
    assert bridge[1](output := tmp_path / "scored.jsonl", "--model", str(folder)) == 0
    assert json.loads(output.read_text().splitlines()[0])["context"] == CONTEXT
