import os
import signal
import threading

import numpy as np
import pytest
from distributed import Client, LocalCluster

import powmill
import powmill.dask
from powmill.dask import powmod_batch

P = 2**1279 - 1


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_rows_come_back_in_order(client, rng):
    bases, exps, mods = ([rng.getrandbits(rng.choice((40, 300))) + 1 for _ in range(301)] for _ in range(3))
    seen = []
    results = powmod_batch(
        client, iter(bases), exps, mods, chunk_size=7, progress=lambda *report: seen.append(report)
    )
    assert results == list(map(pow, bases, exps, mods))
    assert seen == [(min(done, 301), 301) for done in range(7, 308, 7)]
    assert powmod_batch(client, np.arange(200), 3, P, public=iter(["exp"])) == [
        base**3 for base in range(200)
    ]
    assert powmod_batch(client, 2, [5, -1, P, 0], P, vartime=True) == [32, 2**1278, 2, 1]
    assert powmod_batch(client, 2, 5, 7) == [4]
    assert powmod_batch(client, [], 5, 7) == []


def test_errors_name_the_row_of_the_whole_batch(client):
    with pytest.raises(ValueError, match=r"^at index 150: .* no inverse") as caught:
        powmod_batch(client, range(-150, 150), -1, P, chunk_size=64)
    assert caught.value.index == 150
    with pytest.raises(ValueError, match=r"^at index 128: .* 7 bits declared"):
        powmod_batch(client, 3, range(200), P, exp_bits=7, chunk_size=50)
    with pytest.raises(TypeError, match=r"^at index 1: the base must be an integer"):
        powmod_batch(client, [1, 2.5], 1, P)
    with pytest.raises(ValueError, match="modulus is zero"):
        powmod_batch(client, [1], 1, 0)
    with pytest.raises(ValueError, match="chunk_size must be at least 1"):
        powmod_batch(client, [1], 1, P, chunk_size=0)


def test_each_worker_builds_one_table_and_then_drops_it(client, rng):
    def count_tables():
        build, powmill.built = powmill.FixedBase, []
        powmill.FixedBase = lambda *args, **keywords: powmill.built.append(1) or build(*args, **keywords)

    client.run(count_tables)
    exps = [rng.getrandbits(256) for _ in range(3000)]
    assert powmod_batch(client, 3, exps, P, chunk_size=50) == powmill.powmod_batch(3, exps, P)
    assert (
        list(client.run(lambda: (len(powmill.built), len(powmill.dask._prepared))).values()) == [(1, 0)] * 2
    )


def test_a_worker_ends_mid_job(client, rng):
    bases, before = [rng.randrange(P) for _ in range(800)], set(client.run(os.getpid).values())
    victim, ended = min(before), threading.Event()

    def end_a_worker(done, total):
        if not ended.is_set():
            assert done < total / 10
            os.kill(victim, signal.SIGKILL)
            ended.set()

    assert powmod_batch(client, bases, P, P, chunk_size=16, progress=end_a_worker) == bases
    assert ended.is_set()
    assert victim not in client.run(os.getpid, on_error="ignore").values()
