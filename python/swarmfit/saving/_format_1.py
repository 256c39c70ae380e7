"""Format 1, which kept each estimator's attributes under their own names."""

from typing import Any

# Attributes or parameters by name. Their values are nodes of the document, not yet decoded.
Nodes = dict[str, Any]

_OF_ANY_KIND = {
    "n_features_in_": "width",
    "feature_names_in_": "column_names",
    "_column_numbers": "column_numbers",
    "classes_": "classes",
    "_sklearn_output_config": "output",
    "state_": "arrays",
    "_fitted_settings": "settings",
    "_flat_target": "flat_target",
    "_single_output": "single_output",
    "_classes": "target_classes",
}
_OF_A_CHOICE = ("best_estimator", "best_params", "best_score")
_OF_A_SEARCH = ("n_splits", "native", "n_evals", "cv_results", "best_index", "refit_time")


def converted(node: Any) -> Any:
    """A value of a format 1 document, as format 2 has it. The arrays' bytes stay where they are."""
    match node:
        case {"object": [str(kind), dict(parameters), dict(attributes)]}:
            parameters, extra = (
                {name: converted(value) for name, value in part.items()}
                for part in (parameters, attributes)
            )
            learned = {new: extra.pop(old) for old, new in _OF_ANY_KIND.items() if old in extra}
            _convert_own(kind, learned, extra)
            parts = {"parameters": parameters, "learned": learned, "extra": extra}
            return {"object": {"kind": kind, "version": 1, **parts}}
        case dict():
            return {key: converted(value) for key, value in node.items()}
        case list():
            return [converted(value) for value in node]
    return node


def _convert_own(kind: str, learned: Nodes, old: Nodes) -> None:
    """Move what only some kinds had from ``old`` to ``learned``."""
    match kind.partition(":")[0]:
        case "SwarmSearchCV" | "recipe" if any(name.endswith("_") for name in old):
            learned |= _taken(old, *_OF_A_CHOICE, *_OF_A_SEARCH, "search", "leaderboard")
            learned["arrays"] = _dict(_taken(old, "history", "history_n_evals", "rmsecv"))
        case "BlendClassifier" | "BlendRegressor":
            arrays = _taken(old, "weights")
            if "members_" in old:
                learned |= _taken(old, "members") | {"arrays": _dict(arrays)}
        case "ScaleSensors" if "gain_" in old:
            rows = _taken(old, "median", "spread", "mean", "gain")
            for row in rows.values():
                row["array"][1] = [1, *row["array"][1]]
            learned["settings"] = _dict({"kind": "robust" if "median" in rows else "standard"})
            learned["arrays"] = _dict(rows)
        case "Flatten" if "steps_" in old:
            learned |= {"settings": _dict(_taken(old, "steps")), "arrays": _dict({})}
        case "RNNClassifier":
            learned |= _taken(old, "swarm_evals")
            curves = "swarm_history", "loss_curve", "validation_loss_curve"
            arrays = _taken(old, "weights", "mean", "scale", *curves)
            if "weights" in arrays:
                hidden, cell = old.pop("_architecture")["tuple"]
                learned["settings"] = _dict({"hidden_size": hidden, "cell": cell})
                learned["arrays"] = _dict(arrays)
        case "ODHSClassifier" if "arrays" in learned:
            scaling, arrays = old.pop("_scaling")["tuple"]
            learned["arrays"]["dict"] += arrays["dict"]
            learned["settings"] = old.pop("_member_settings")
            learned["settings"]["dict"].append(["scaling", scaling])
            for name in ("takes_series", "first_count", "seed", "updates", "members"):
                learned[name] = old.pop(f"_{name}")


def _taken(old: Nodes, *names: str) -> Nodes:
    """Those of these fitted attributes that there are, without their last underscore."""
    return {name: old.pop(f"{name}_") for name in names if f"{name}_" in old}


def _dict(nodes: Nodes) -> Any:
    return {"dict": [[name, node] for name, node in nodes.items()]}
