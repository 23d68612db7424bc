"""A stage's files. The same content gives the same bytes, so that DVC can skip later stages."""

import json
import math
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

Outputs = dict[str, Any]  # path to content

METRIC_DIGITS = 4


def read(name: str) -> pd.DataFrame:
    return pq.ParquetFile(f"data/{name}.parquet").read().to_pandas()


def read_json(name: str) -> Any:
    return json.loads(Path(f"data/{name}.json").read_bytes())


def write(outputs: Outputs) -> None:
    # Encoded first and written afterwards, so that a failure leaves no part of a result.
    encoded = {Path(name): _encode(Path(name), content) for name, content in outputs.items()}
    for path, content in encoded.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _encode(path: Path, content: Any) -> bytes:
    if path.suffix == ".parquet":
        sink = pa.BufferOutputStream()
        table = pa.Table.from_pandas(content, preserve_index=False)
        # Measured numbers rarely repeat, so a dictionary of them only costs time.
        repeating = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
        pq.write_table(table, sink, use_dictionary=repeating)
        return sink.getvalue()
    if path.suffix == ".csv":
        content = content.to_csv(index=False, float_format="%.5f", lineterminator="\n")
    elif path.suffix == ".json":
        plain = _plain(content, rounded=path.parts[0] == "metrics")
        content = json.dumps(plain, indent=2, allow_nan=False) + "\n"
    return content.encode()


def _plain(value: Any, rounded: bool) -> Any:
    """NaN becomes null, because it breaks `dvc metrics show --json`."""
    if isinstance(value, dict):
        return {key: _plain(item, rounded) for key, item in value.items()}
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float) and rounded:
        return round(value, METRIC_DIGITS) + 0.0  # adding 0 turns -0.0 into 0.0
    return value
