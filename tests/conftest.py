import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "unsanitized: depends on speed or on a memory cap")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test works in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
