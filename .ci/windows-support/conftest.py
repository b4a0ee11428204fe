import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def drive_d(tmp_path, monkeypatch):
    """Each test runs in an empty folder, which is also `D:\\`."""
    drive = Path(os.environ["WINEPREFIX"], "dosdevices", "d:")
    drive.unlink(missing_ok=True)
    drive.symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path)
