import copy
import pickle
from pathlib import Path

import pytest

from powmill import FixedBase, FixedExponent, Modulus, powmod_batch, powmod_sec

P, Q = 2**521 - 1, 2**607 - 1
FIXTURE = Path(__file__).parent / "fixtures" / "v1-engine.pickle"


def samples():
    """What the fixture holds."""
    return {
        "plain": Modulus(P << 3),
        "square": Modulus.square_of(P * Q),
        "primes": Modulus.from_primes([P, Q, P]),
        "table": FixedBase(-3, Modulus.square_of(P), 100, memory=1 << 16, uses=500, public=("base", "mod")),
        "ordered": FixedBase(2, P, order=521),
        "exponent": FixedExponent(-(5**40), Q, public="exp", exp_bits=100, uses=7),
    }


def check(objects):
    for name, mod in [("plain", P << 3), ("square", (P * Q) ** 2), ("primes", P * P * Q)]:
        assert int(objects[name]) == mod
        expected = [pow(base, Q, mod) for base in (3**500, P)]
        assert objects[name].pow(3**500, Q) == powmod_sec(3**500, Q, objects[name]) == expected[0]
        assert (
            objects[name].pow_batch([3**500, P], Q) == powmod_batch([3**500, P], Q, objects[name]) == expected
        )
    exps = [0, 1, -1, 2**100 - 1, 2**100, -Q]
    for name, base, mod, bits in [("table", -3, P * P, 100), ("ordered", 2, P, 10)]:
        table = objects[name]
        assert (table.base, table.modulus, table.exp_bits) == (base % mod, mod, bits)
        assert table.pow_batch(exps) == list(map(table.pow, exps)) == [pow(base, exp, mod) for exp in exps]
    assert 0 < objects["table"].nbytes <= 1 << 16
    expected = [pow(base, -(5**40), Q) for base in (2, -P)]
    assert objects["exponent"].pow_batch([2, -P]) == list(map(objects["exponent"].pow, [2, -P])) == expected


def test_prepared_objects_agree_with_pow():
    check(samples())


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_they_pickle(protocol):
    check(pickle.loads(pickle.dumps(samples(), protocol)))


def test_they_copy():
    check(copy.deepcopy(samples()))


def test_pickles_of_version_1_open_with_all_their_settings():
    objects = pickle.loads(FIXTURE.read_bytes())
    check(objects)
    assert objects["primes"].__reduce__()[1][2] == ("primes", [P, Q, P])
    assert objects["table"].__reduce__()[1][2][2:] == (100, None, 1 << 16, 500, ["base", "mod"])
    assert objects["table"].__reduce__()[1][2][1].__reduce__()[1][2] == ("root", P)
    assert objects["exponent"].__reduce__()[1][2][2:] == (7, ["exp"], 100)


def test_a_later_pickle_is_refused():
    for sample in samples().values():
        restore, (cls, version, state) = sample.__reduce__()
        with pytest.raises(pickle.UnpicklingError, match=f"{cls.__name__} was pickled in format 2.*upgrade"):
            restore(cls, version + 1, state)


def test_a_table_is_saved_and_loaded(tmp_path):
    path = tmp_path / "g.table"
    FixedBase(3, P, 64, uses=100).save(path)
    table = FixedBase.load(str(path))
    assert table.pow(2**63 + 5) == pickle.loads(pickle.dumps(table)).pow(2**63 + 5) == pow(3, 2**63 + 5, P)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="truncated"):
        FixedBase.load(path)
    with pytest.raises(OSError, match="cannot open the table file"):
        FixedBase.load(tmp_path / "missing")


@pytest.mark.parametrize(
    ("make", "kind", "message"),
    [
        (lambda: Modulus(0), ValueError, "modulus is zero"),
        (lambda: Modulus.square_of(-3), ValueError, "modulus is negative"),
        (lambda: Modulus.from_primes([7, 15]), ValueError, "prime"),
        (lambda: Modulus.from_primes([7, -3]), ValueError, "at index 1: the prime must not be negative"),
        (lambda: FixedBase(2, P), TypeError, "needs exp_bits or order"),
        (lambda: FixedBase(2, P, 4, order=521), ValueError, "order has 10 bits"),
        (lambda: FixedBase(2, P, order=520), ValueError, "order is not 1"),
        (lambda: FixedBase(2, P, 2**70), ValueError, "longer than the limit"),
        (lambda: FixedBase(2, P, 64, memory=1), MemoryError, "budget"),
        (lambda: FixedExponent(2**64, P, exp_bits=64), ValueError, "64 bits declared"),
    ],
)
def test_refusals_name_the_cause(make, kind, message):
    with pytest.raises(kind, match=message):
        make()
