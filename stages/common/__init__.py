"""What every stage needs: checked parameters in, whole files out."""

from stages.common.files import Outputs, read, read_json
from stages.common.params import Params
from stages.common.runner import run

__all__ = ["Outputs", "Params", "read", "read_json", "run"]
