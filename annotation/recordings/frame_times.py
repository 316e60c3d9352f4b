"""When each of a recording's frames starts, as it is stored. The segment editor reads the same bytes."""

import numpy as np
from django.core.files.storage import default_storage
from numpy.typing import NDArray

STORED_AS = "<f8"


def stored_frame_times(name: str) -> NDArray[np.float64]:
    with default_storage.open(name) as file:
        return np.frombuffer(file.read(), STORED_AS)
