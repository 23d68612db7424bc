"""One module per DVC stage: read Parquet and params, call the library, return what to write."""

import gc
import os

# Set before NumPy loads. The library splits work between cores itself, in a fixed order.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Importing pandas makes no garbage, and looking for some costs each stage a tenth of a second.
gc.set_threshold(100_000)
