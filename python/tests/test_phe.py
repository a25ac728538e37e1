"""python-paillier's own tests, run on our `powmod`."""

import io
import unittest

import phe.paillier
import pytest

import powmill


@pytest.mark.parametrize("module", ["paillier_test", "math_test", "util_test", "cli_test"])
def test_the_tests_that_ship_with_phe(monkeypatch, module):
    monkeypatch.setattr(phe.paillier, "powmod", powmill.powmod)
    suite, log = unittest.defaultTestLoader.loadTestsFromName(f"phe.tests.{module}"), io.StringIO()
    result = unittest.TextTestRunner(log).run(suite)
    assert result.wasSuccessful(), log.getvalue()
    assert result.testsRun > 0
    # util_test covers phe's own helpers, which the change leaves alone.
    assert (powmill.cache_info().hits > 0) == (module != "util_test")
