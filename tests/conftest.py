def pytest_make_parametrize_id(val):
    # Packed bytes hold a time stamp, and parallel workers must agree on the tests' names.
    return "bytes" if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    # The slowest first, so that parallel workers end together.
    items.sort(key=lambda item: item.path.parent.name != "workflow")
