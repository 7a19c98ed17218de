import pytest
from tiled_maps import Writer


@pytest.fixture
def write(tmp_path):
    return Writer(tmp_path)
