import os
from unittest.mock import patch

import pytest

PARTS = 3


@pytest.fixture(scope="package")
def spark(tmp_path_factory):
    """Two executors in processes of their own, on loopback."""
    from entres_neo4j.spark.session import start

    settings = {
        "spark.default.parallelism": str(PARTS),
        "spark.local.dir": str(tmp_path_factory.mktemp("spark")),
        "spark.locality.wait": "0",
        "spark.shuffle.io.maxRetries": "0",  # a killed executor's files will not come back
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    with patch.dict(os.environ):
        session = start("local-cluster[2,1,1024]", settings)
    yield session
    session.stop()
