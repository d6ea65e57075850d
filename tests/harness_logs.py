"""Made-up results, as each harness writes them. A result is a question and the scores of its attempts."""

import json
import zipfile

import pytest

from support import write_json, write_jsonl


def lm_eval(folder, results, name="samples_task.jsonl"):
    rows = [
        {
            "doc_id": at,
            "doc": {"question": text},
            "filter": "none",
            "metrics": ["acc"],
            "acc": sum(tries) / len(tries),
        }
        for at, (text, tries) in enumerate(results)
    ]
    return write_jsonl(folder / name, rows[::2] + rows[1::2])  # as from two GPUs


def _inspect(results, model):
    samples = [
        {
            "id": at,
            "epoch": epoch,
            "input": [{"role": "system", "content": "Think."}, {"role": "user", "content": text}]
            if at % 2
            else text,
            "target": "7",
            "scores": {"match": {"value": {1: "C", 0: "I", 0.5: "P"}[score]}},
        }
        for at, (text, tries) in enumerate(results, 1)
        for epoch, score in enumerate(tries, 1)
    ]
    return {"version": 2, "status": "success", "eval": {"task": "t", "model": model}}, samples


def inspect_json(folder, results, model="m"):
    header, samples = _inspect(results, model)
    (path := folder / f"{model}.json").write_text(json.dumps(header | {"samples": samples}, indent=2))
    return path


def inspect_eval(folder, results):
    header, samples = _inspect(results, "m")
    with zipfile.ZipFile(folder / "log.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        for sample in samples[::-1]:
            archive.writestr("samples/{id}_epoch_{epoch}.json".format(**sample), json.dumps(sample))
        archive.writestr("header.json", json.dumps(header))
    return folder / "log.eval"


def helm(folder, results):
    (run := folder / "run").mkdir()
    states, stats = [], []
    extra = [("What is in the other split of this set?", [1])]
    for at, (text, tries) in enumerate([*extra, *results]):
        split = "test" if at else "valid"
        instance = {"id": f"id{at}", "split": split, "input": {"text": text}}
        instance["references"] = [{"output": {"text": "7"}, "tags": ["correct"]}]
        typos = {"perturbation": {"name": "typos"}}
        states += [{"instance": instance}, {"instance": instance | typos | {"input": {"text": "Wht?"}}}]
        for trial, (score, more) in enumerate([*((score, {}) for score in tries), (0, typos)]):
            means = {"num_references": 1, "exact_match": score}
            own = [{"name": {"name": name, "split": split} | more, "mean": means[name]} for name in means]
            stats.append({"instance_id": f"id{at}", "train_trial_index": trial, "stats": own} | more)
    write_json(run / "scenario_state.json", {"adapter_spec": {"model": "m"}, "request_states": states})
    write_json(run / "per_instance_stats.json", stats)
    write_json(run / "run_spec.json", {"name": "task"})
    return run


def lighteval(folder, results):

    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    rows = [
        {
            "doc": {
                "id": f"{at}",
                "query": f"Solve this.\nQuestion: {text}\nAnswer:",
                "choices": ["7"],
                "gold_index": 0,
            },
            "metric": {"em": sum(tries) / len(tries)},
            "model_response": {"text": ["7"]},
        }
        for at, (text, tries) in enumerate(results)
    ]
    parquet.write_table(arrow.Table.from_pylist(rows), folder / "details_task.parquet")
    return folder / "details_task.parquet"
