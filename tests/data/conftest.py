import pytest

from cscbench.data.loading import load_dataset
from cscbench.errors import InputError
from cscbench.options import ReadOptions


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    """An empty cache, and a failure for any download that is not from this machine."""
    from cscbench.data import fetching

    def save_from_loopback(url, path, save=fetching._save):
        assert url.startswith("http://127.0.0.1:"), f"a test tried to download {url}"
        save(url, path)

    monkeypatch.setattr(fetching, "_save", save_from_loopback)
    monkeypatch.setenv("CSCBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Write text or bytes to a file of the given name."""
    folder = tmp_path_factory.mktemp("files")

    def write(content, name):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def load(write):
    """Load content as a data file, with a test file if `test` is given."""

    def load(content, name="data.csv", test=None, **options):
        test_data = None if test is None else write(test, "test-" + name)
        return load_dataset(write(content, name), ReadOptions(**options), test_data)

    return load


@pytest.fixture(scope="session")
def refusal(load):
    """The message with which `load` refuses."""

    def refusal(*arguments, **options):
        with pytest.raises(InputError) as error:
            load(*arguments, **options)
        return str(error.value)

    return refusal
