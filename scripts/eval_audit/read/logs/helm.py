"""A run of HELM: scenario_state.json has the items, and per_instance_stats.json their scores."""

from typing import Any

from ...errors import InputError, listed, shown
from ...shapes import as_id
from ..records import Record
from .log import Attempt, HarnessLog, place_of

# A scenario's own metric comes first, since its run has the general ones too.
_USUAL_METRICS = (
    *(
        "final_number_exact_match",
        "math_equiv_chain_of_thought",
        "math_equiv",
        "chain_of_thought_correctness",
    ),
    *("ifeval_strict_accuracy", "omni_math_accuracy", "exact_match_indicator", "pass", "test_avg"),
    *("f1_score", "exact_match", "quasi_exact_match"),
)


def is_helm_file(value: dict[str, Any]) -> bool:
    return "request_states" in value or value.keys() >= {"instance_id", "train_trial_index", "stats"}


def helm_log(records: list[Record], wanted_split: str | None) -> HarnessLog:
    """Perturbed copies of items are left out, and so are all splits but one."""
    rows, model = dict[tuple[str, str], tuple[Record, Any]](), None
    tries: list[tuple[Record, str, str, dict[str, Any]]] = []
    for record in records:
        for state in record.value.get("request_states", ()):
            model, instance = as_id(record.value.get("adapter_spec", {}).get("model")), state["instance"]
            if not instance.get("perturbation"):
                rows[instance["id"], instance["split"]] = record, _row(instance)
        if record.value.get("stats") and not record.value.get("perturbation"):
            stats = [stat for stat in record.value["stats"] if not stat["name"].get("perturbation")]
            metrics = {stat["name"]["name"]: stat.get("mean") for stat in stats}
            tries += [
                (record, record.value["instance_id"], stat["name"]["split"], metrics) for stat in stats[:1]
            ]
    scored = {(name, split) for _, name, split, _ in tries}
    tries += [(record, *key, {}) for key, (record, _) in rows.items() if key not in scored]
    splits = sorted({split for _, _, split, _ in tries}, key=lambda split: (split != "test", split))
    used = wanted_split or next(iter(splits), None)
    if splits and used not in splits:
        raise InputError(
            f"{records[0].file}: --filter: found {shown(used)}, but the splits are {listed(splits)}"
        )
    attempts = [
        Attempt(record, f"{name}", rows[name, split][1] if rows else None, metrics, place_of(f"{name}"))
        for record, name, split, metrics in tries
        if split == used
    ]
    return HarnessLog(records[0].file, attempts, "instance_id", _USUAL_METRICS, True, used, model)


def _row(instance: dict[str, Any]) -> dict[str, Any]:
    references = instance.get("references") or []
    texts = [reference["output"]["text"] for reference in references]
    right = [text for text, reference in zip(texts, references) if "correct" in reference["tags"]]
    row = {"question": instance["input"].get("text") or instance["input"].get("messages")}
    return row | (
        {"choices": texts, "answer": right[0]} if 0 < len(right) < len(texts) else {"answer": right}
    )
