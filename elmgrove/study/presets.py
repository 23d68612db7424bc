"""Presets: short lists of overrides of a study's settings."""

from collections.abc import Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, CommentedMap, CommentedSeq

PRESETS: dict[str, dict[str, Any]] = {
    "article": {"zigzag.change": 0.25, "zigzag.unit": "price", "split.holdout": 2408},
    # The networks start from the swing rule, and everything else keeps their correction small.
    "swing": {
        "features.views": ["swing"],
        "ensemble.prior": "swing_rule",
        "ensemble.ridge": 0.3,
        "split.pretrain": 8000,
        "split.train": 3000,
        "split.test": 3000,
        "denoise.groups": ["origin"],
        "ensemble.networks": 100,
        "prune.keep": 25,
        "optimize.pruning": ["half"],
        "optimize.averaging": ["half"],
    },
}


def override(settings_file: Path, overrides: Mapping[str, Any]) -> None:
    """Set dotted keys in a YAML file, and keep its comments."""
    yaml = YAML()
    yaml.width = 200
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    settings = yaml.load(settings_file)
    for dotted, value in overrides.items():
        *sections, key = dotted.split(".")
        if isinstance(value, list | dict):
            value = (CommentedSeq if isinstance(value, list) else CommentedMap)(value)
            value.fa.set_flow_style()
        reduce(getitem, sections, settings)[key] = value
    with settings_file.open("wb") as file:
        yaml.dump(settings, file)
