import pytest


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=30, help="how often the fault test kills one of the site's processes")
    parser.addoption("--kill-seed", type=int, default=0, help="another order of those kills, at other moments")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slowest first, so that of two processes neither is left to finish alone."""
    items.sort(key=lambda item: (item.path.name != "test_faults.py", item.path.parent.name != "operations"))
