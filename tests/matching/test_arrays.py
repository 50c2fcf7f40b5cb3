import numpy as np

from entres_neo4j.matching.arrays import lowest, mix


def test_a_sample_takes_the_first_of_equal_rows_so_a_part_of_the_table_gives_the_same():
    hashes = mix(np.random.default_rng(0).integers(0, 500, 5_000))
    expected = [hashes.tolist().index(value) for value in sorted(set(hashes.tolist()))[:50]]
    assert lowest(hashes, 50).tolist() == expected
