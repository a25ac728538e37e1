"""The published answers, through the Python interface."""

import pytest
from conftest import SHARED

from powmill import (
    BadSignatureError,
    Group,
    InvalidKeyError,
    WrongPasswordError,
    dh,
    dsa,
    elgamal,
    paillier,
    primes,
    rsa,
)


def rsa_key(case):
    return rsa.PrivateKey(case.n, case.e, case.d, [case.p, case.q])


def group(case):
    return Group(case.p, case.g, q=getattr(case, "q", None))


def test_rsa_signatures(cases):
    for c in cases("rsa_pkcs1v15_sign.jsonl")[::3]:
        assert rsa_key(c).sign(c.msg, scheme="pkcs1v15", hash=c.hash, insecure=True) == c.sig, c.id
    for c in cases("rsa_pkcs1v15_verify.jsonl"):
        key = rsa.PublicKey(c.n, c.e)
        assert key.verify_batch([c.msg, c.msg + b"!"], [c.sig] * 2, hash=c.hash) == [True, False], c.id
    for c in cases("rsa_pss_verify.jsonl"):
        key, options = rsa.PublicKey(c.n, c.e), {"scheme": "pss", "hash": c.hash, "mgf_hash": c.mgf_hash}
        key.verify(c.msg, c.sig, salt_len=c.salt_len, **options)
        with pytest.raises(BadSignatureError):
            key.verify(c.msg, c.sig, salt_len=c.salt_len + 1, **options)


def test_rsa_decryption(cases):
    for c in cases("rsa_oaep_decrypt.jsonl")[::2]:
        assert rsa_key(c).decrypt(c.ct, hash=c.hash, mgf_hash=c.mgf_hash, label=c.label) == c.msg, c.id
    for c in cases("rsa_pkcs1v15_decrypt.jsonl")[::3]:
        assert rsa_key(c).decrypt(c.ct, scheme="pkcs1v15") == c.msg, c.id
    for c in cases("rsa_keypair.jsonl"):
        assert rsa.PrivateKey.from_primes([c.p, c.q], c.e).d == c.d, c.id


def test_dsa(cases):
    for c in cases("dsa_rfc6979.jsonl"):
        key = dsa.PrivateKey(group(c), c.x)
        assert key.public_key.y == c.y, c.id
        assert dsa.decode_signature(key.sign(c.msg, hash=c.hash, insecure=True)) == (c.r, c.s), c.id
    for c in cases("dsa_verify.jsonl"):
        key = dsa.PublicKey(group(c), c.y)
        assert key.verify_batch([c.msg], [dsa.encode_signature(c.r, c.s)], hash=c.hash) == [c.valid], c.id


def test_diffie_hellman(cases):
    def is_valid(c):
        try:
            key = dh.PrivateKey(group(c), c.x)
            return key.derive(dh.PublicKey(key.group, c.peer_y)) == c.z and getattr(c, "y", 0) in (
                0,
                key.public_key.y,
            )
        except InvalidKeyError:
            return False

    for c in cases("dh.jsonl"):
        assert is_valid(c) == c.valid, c.id


def test_groups(cases):
    published = cases("groups.jsonl")
    assert len(published) == len(Group.names())
    for c in published:
        named = Group.named(c.id)
        assert (named.p, named.q, named.g, named.bits) == (c.p, c.q, c.g, c.p_bits)


def test_elgamal(cases):
    for c in cases("elgamal.jsonl"):
        key, ciphertext = elgamal.PrivateKey(group(c), c.x), elgamal.Ciphertext(c.c1, c.c2)
        assert key.decrypt_hazmat(ciphertext) == c.m, c.id
        if hasattr(c, "k"):
            assert key.public_key.encrypt_hazmat(c.m, c.k) == ciphertext, c.id


def test_paillier(cases):
    for c in cases("paillier_encrypt.jsonl"):
        assert paillier.PublicKey(c.n).encrypt_hazmat(c.m, c.r).value == c.c, c.id
    for c in cases("paillier_decrypt.jsonl"):
        key = paillier.PrivateKey(c.p, c.q)
        assert key.decrypt(paillier.Ciphertext(key.public_key, c.c)) == c.m, c.id
    for c in cases("paillier_add.jsonl"):
        key = paillier.PublicKey(c.n)
        assert (paillier.Ciphertext(key, c.c1) + paillier.Ciphertext(key, c.c2)).value == c.result, c.id
    for c in cases("paillier_mul.jsonl"):
        assert (paillier.Ciphertext(paillier.PublicKey(c.n), c.c) * c.k).value == c.result, c.id


def test_primes(cases):
    numbers = [c for c in cases("primality.jsonl") if c.n.bit_length() <= 2048]
    assert primes.is_prime_batch(c.n for c in numbers) == [c.prime for c in numbers]
    for c in cases("miller_rabin.jsonl"):
        assert primes.is_witness(c.n, c.base) == c.witness, c.id


def test_key_files(cases):
    for c in cases("keys.jsonl"):
        module, path = {"rsa": rsa, "dsa": dsa, "dh": dh}[c.alg], SHARED / "vectors" / "keys" / c.id
        password = getattr(c, "password", None)
        if c.format.endswith("params"):
            assert (Group.load(path).p, Group.load(path).g) == (c.p, c.g)
            continue
        public = module.PublicKey.load(path, password)
        assert (public.n == c.n) if module is rsa else (public.y == c.y), c.id
        if hasattr(c, "d") or hasattr(c, "x"):
            key = module.PrivateKey.load(path, password)
            assert (key.d == c.d) if module is rsa else (key.x == c.x), c.id
        if password:
            with pytest.raises(WrongPasswordError):
                module.PrivateKey.load(path, password + "!")
