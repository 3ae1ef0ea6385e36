def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=30, help="how often the fault test kills one of the site's processes")
    parser.addoption("--kill-seed", type=int, default=0, help="another order of those kills, at other moments")
