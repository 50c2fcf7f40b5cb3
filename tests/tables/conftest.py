import pytest

from entres_neo4j.tables import read_table


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name, and reads the file."""

    def read_saved(content, name="in.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read_saved
