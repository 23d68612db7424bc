"""One module per DVC stage: read Parquet and params, call the library, return what to write."""

import os

# Set before NumPy loads. The library splits work between cores itself, in a fixed order.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
