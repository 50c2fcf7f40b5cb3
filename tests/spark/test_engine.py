"""The Spark engine against the local one, with real executor processes."""

import os
import pickle
import random
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import Mock, patch

import polars as pl
import psutil
import pytest

pyspark = pytest.importorskip("pyspark")

from benchmarks.spark import stored  # noqa: E402
from entres_neo4j import InputError, ServerError  # noqa: E402
from entres_neo4j.graph import changes, journal  # noqa: E402
from entres_neo4j.graph.state import Layout  # noqa: E402
from entres_neo4j.matching import Model, selection  # noqa: E402
from entres_neo4j.matching.frequencies import Frequencies  # noqa: E402
from entres_neo4j.spark import exporting, inputs, matching, pieces, writing  # noqa: E402
from tests.people import noisy, people, person  # noqa: E402


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 30_000)
    monkeypatch.setattr(exporting, "PAGE_CELLS", 5_000)


def awkward_people():
    """With identical rows, one person whose keys are crowded, quoted line breaks and empty rows."""
    rng, (frame, _) = random.Random(1), people(1_200)
    twin, famous = person(rng), person(rng)
    more = [twin] * 40 + [noisy(rng, famous) for _ in range(300)] + [{"phone": "n/a"}] * 3
    more += [person(rng) | {"street": f'Flat "{at}",\n{at} long road'} for at in range(150)]
    more = pl.DataFrame(more).with_columns(id="p0-more" + pl.int_range(pl.len()).cast(pl.String))
    return pl.concat([frame, more], how="diagonal").sample(fraction=1, shuffle=True, seed=1)


def processes(spark):
    driver = psutil.Process(spark.sparkContext._gateway.proc.pid)
    return [each for each in (driver, *driver.children(recursive=True)) if each.status() != psutil.STATUS_ZOMBIE]


def executors(spark):
    return [each for each in processes(spark) if "CoarseGrainedExecutorBackend" in " ".join(each.cmdline())]


def test_a_run_is_the_local_one_though_executors_die_and_the_driver_sees_no_record(
    spark, new_resolver, tmp_path, monkeypatch
):
    frame, file, died = awkward_people(), tmp_path / "people.csv", tmp_path / "died"
    frame.write_csv(file)
    collected, killed = [], []
    collect, within_quota = pyspark.RDD.collect, matching._within_quota

    def watched(rdd):
        collected.append(collect(rdd))
        return collected[-1]

    def losing_an_executor(*arguments):
        killed.append(executors(spark)[0])
        killed[0].kill()
        return within_quota(*arguments)

    # These two run on executors, whose own modules are not patched.
    def in_small_steps(*arguments):
        with patch("entres_neo4j.graph.journal.STEP_ROWS", 100):
            return writing._creation(*arguments)

    def dying_after_a_step(turn, lane):
        apply_step = journal.apply_step

        def fatal(*arguments):
            apply_step(*arguments)
            if lane == 0 and not died.exists():
                died.touch()
                os.kill(next(each.pid for each in psutil.Process().parents() if each.name() == "java"), signal.SIGKILL)
                os._exit(1)

        with patch.object(journal, "apply_step", fatal):
            writing.work_off(turn, lane)

    monkeypatch.setattr(pyspark.RDD, "collect", watched)
    monkeypatch.setattr(matching, "_within_quota", losing_an_executor)
    monkeypatch.setattr(writing, "_creation", in_small_steps)
    monkeypatch.setattr(writing, "work_off", dying_after_a_step)

    with new_resolver() as local, new_resolver() as distributed:
        expected = local.run(file, out=tmp_path / "local.csv")
        summary = distributed.run(file, out=tmp_path / "spark.csv", engine="spark", spark=spark)
        assert died.exists() and not killed[0].is_running()
        assert summary | {"project": local.project} == expected
        assert (tmp_path / "spark.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()
        assert stored(distributed) == stored(local)
        assert distributed.check() == [] and distributed.status()["largest_entity"] > 100

        assert not any(b"p0-" in pickle.dumps(answers) for answers in collected)
        small = [each for answers in collected for each in answers if not isinstance(each, Model | Frequencies)]
        assert len(small) < 200 and max(len(pickle.dumps(each)) for each in small) < 5_000

        with pytest.raises(InputError, match="loaded already"):
            distributed.load(file, engine="spark", spark=spark)
        # It is an ordinary project: a rerun on the edited file adds one row and removes another.
        pl.concat([frame[1:], frame[5].with_columns(id=pl.lit("new"))]).write_csv(file)
        for resolver in (local, distributed):
            changed = resolver.run(file, out=tmp_path / "again.csv")
            assert (changed["added"], changed["deleted"], changed["learned"]) == (1, 1, False)
        assert stored(distributed) == stored(local)


def test_linking_a_folder_of_parquet_to_a_data_frame_with_labels(spark, new_resolver, tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "RECORDS_FOR_A_NEAR_MISS", 100)  # executors keep more, and the driver must cut
    frame = awkward_people().with_columns(pl.col("born").str.to_date())
    left, right = frame[::2], frame[1::2].drop("id")
    folder = tmp_path / "left.parquet"
    folder.mkdir()
    (folder / "_SUCCESS").touch()
    for at, part in enumerate(left.iter_slices(500)):
        part.write_parquet(folder / f"part-{at}.parquet", row_group_size=200)
    (tmp_path / "whole").mkdir()
    left.write_parquet(tmp_path / "whole" / folder.name)
    labels = pl.DataFrame({"a": left["id"][:3], "b": left["id"][3:6], "match": ["no", "no", "yes"]})
    options = {"link": True, "labels": labels, "identifiers": ["phone"]}
    given = spark.createDataFrame(right.to_arrow())

    with new_resolver() as local, new_resolver() as distributed:
        local.run(tmp_path / "whole" / folder.name, right, out=tmp_path / "local.parquet", **options)
        distributed.run(folder, given, out=tmp_path / "spark.parquet", engine="spark", **options)
        assert pl.read_parquet(tmp_path / "spark.parquet").equals(pl.read_parquet(tmp_path / "local.parquet"))
        graph = stored(distributed)
        assert graph == stored(local)
        assert any(context for *_, context in graph["edges"]) and distributed.check() == []
        assert distributed.status()["near_misses"] == selection.most_near_misses(len(frame))


def test_spark_keeps_to_loopback_and_never_shows_the_password(spark, address):
    listening = [
        connection.laddr.ip
        for each in processes(spark)
        for connection in each.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening and all(ip.endswith("127.0.0.1") for ip in listening)
    logs = [Path(each.cwd(), name) for each in executors(spark) for name in ("stdout", "stderr")]
    shown = [spark.sparkContext.getConf().getAll(), *(each.cmdline() for each in processes(spark))]
    leaked = address.password in str([*shown, *(log.read_text() for log in logs)])
    assert logs and not leaked


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        ("p0-7,a,b,c,d,e", r"people.csv, line 1202: the record 'people.csv:p0-7' is already in people.csv, line 9\."),
        ("x,a,b", "people.csv, line 1202 has 3 cells, but the header has 6"),
    ],
)
def test_a_fault_in_a_later_piece_is_placed_and_nothing_is_stored(spark, resolver, tmp_path, last_line, message):
    file = tmp_path / "people.csv"
    file.write_text(people(1_200)[0].write_csv() + last_line + "\n")
    with pytest.raises(InputError, match=message):
        resolver.load(file, engine="spark", spark=spark)
    with pytest.raises(InputError, match="no project"):
        resolver.status()


def staged(project, lanes):
    """Stages lanes of unmatched records, ten to a step."""
    project.write(lambda transaction: None)
    for lane in range(lanes):
        ids = pl.Series([f"{lane}-{at}" for at in range(50)])
        rows = pl.DataFrame({"_key": "s:" + ids, "_source": "s", "_id": ids, "_information": 1.0})
        edges = changes.complete_edges(pl.DataFrame())
        steps = [
            step
            for some in changes.numbered(project, rows).iter_slices(10)
            for step in changes.creation(some, edges, decided=False)
        ]
        for _ in range(2):
            writing._stage_lane(project, lane, steps)
    project.state.records = 50 * lanes


def test_a_lane_that_runs_twice_at_once_is_written_once(resolver):
    with resolver.turn(creating="rows") as project:
        staged(project, 1)
        staging = writing.Turn.of(project)
        writing.bind(project)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(partial(writing.work_off, writing.Turn.of(project)), [0, 0, 0]))
        with pytest.raises(ServerError, match="Another writer"), staging.joined() as late:
            staged(late, 1)
    assert (resolver.status()["records"], resolver.status()["entities"], resolver.check()) == (50, 50, [])


@pytest.mark.parametrize("on_spark", [True, False])
def test_the_next_command_finishes_for_a_driver_that_died(spark, resolver, tmp_path, on_spark):
    with resolver.turn(creating="rows") as project:
        staged(project, 2)
        project.state.layouts = [Layout("s", [str(tmp_path)], ["id"], "id", None, {}, ["s"], [])]
        writing.bind(project)
        writing.work_off(writing.Turn.of(project), 0)
    if on_spark:
        assert resolver.run(tmp_path, out=tmp_path / "out.csv", engine="spark")["entities"] == 100
    assert (resolver.status()["records"], resolver.status()["entities"], resolver.check()) == (100, 100, [])


def test_an_input_that_changes_while_it_is_read_is_refused(monkeypatch):
    rows = pl.DataFrame({"_key": ["s:1"], "_source": ["s"], "_id": ["1"]})
    layout = Layout("s", [], ["id"], "id", None, {}, ["s"], [])
    piece = inputs.Piece(0, 0, 0, layout, (), rows=1, digest=1)
    monkeypatch.setattr(inputs.Parts, "dealt", lambda rdd, deal, count: deal)
    deal = inputs._by_key(Mock(getNumPartitions=lambda: 1), [piece], [layout], 1)
    assert [len(parcel.rows) for parcel in deal(0, [(piece, inputs.packed(rows))])] == [0, 1]
    for again in ([], [(piece._replace(digest=2), inputs.packed(rows))]):
        with pytest.raises(InputError, match="other rows"):
            list(deal(0, again))
