import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of outside reference data, which the project may not redistribute."""
    folder = os.environ.get("ELMGROVE_REFERENCE")
    if not folder:
        pytest.skip("ELMGROVE_REFERENCE does not name the reference data folder")
    return Path(folder).resolve()
