"""Verify that each of a few thousand encrypted ballots holds 0 or 1, and count those that do.

A ballot is an ElGamal ciphertext (alpha, beta) = (g**r, g**vote * K**r) in ElectionGuard's group, with a
disjunctive Chaum-Pedersen proof. The arithmetic is ElectionGuard's, but the hash's input is not, so this
reads no real election record. Run it as `python verify_ballots.py`.
"""

import argparse
import hashlib
import random
import secrets
import time
from dataclasses import dataclass

import powmill
from powmill import elgamal

GROUP = powmill.Group.named("electionguard_2")
P, Q = GROUP.p, GROUP.q or 0


@dataclass(frozen=True)
class Ballot:
    """A ciphertext, and a challenge and a response for each of the votes 0 and 1."""

    alpha: int
    beta: int
    challenges: tuple[int, int]
    responses: tuple[int, int]


def challenge(*elements: int) -> int:
    digest = hashlib.sha256(b"".join(element.to_bytes(512) for element in elements)).digest()
    return int.from_bytes(digest) % Q


def tables(key: elgamal.PublicKey, uses: int, *, vartime: bool) -> list[powmill.FixedBase]:
    return [
        powmill.FixedBase(base, P, Q.bit_length(), uses=uses, vartime=vartime, public=("base", "mod"))
        for base in (GROUP.g, key.y)
    ]


def cast(key: elgamal.PublicKey, votes: list[int]) -> list[Ballot]:
    """Encrypt and prove. A real voting device must also keep the branches here from timing its vote."""
    g, k = tables(key, 3 * len(votes), vartime=False)

    def draw() -> list[int]:
        return [secrets.randbelow(Q) for _ in votes]

    def encrypt(nonces: list[int], counts: list[int]) -> list[list[int]]:
        return [g.pow_batch(nonces), powmill.multi_powmod_batch([(k, nonces), (g, counts)], P, public="mod")]

    # The proof of the vote that was not cast is simulated, from a challenge that is chosen first.
    nonces, masks, chosen = draw(), (draw(), draw()), draw()
    columns = encrypt(nonces, votes)
    for claim in (0, 1):
        columns += encrypt(masks[claim], [(v - claim) * c % Q for v, c in zip(votes, chosen, strict=True)])

    ballots = []
    for vote, r, u0, u1, c, *elements in zip(votes, nonces, *masks, chosen, *columns, strict=True):
        rest = (challenge(key.y, *elements) - c) % Q
        c0, c1 = (c, rest) if vote else (rest, c)
        ballots.append(Ballot(elements[0], elements[1], (c0, c1), ((u0 - c0 * r) % Q, (u1 - c1 * r) % Q)))
    return ballots


def verify(key: elgamal.PublicKey, ballots: list[Ballot]) -> list[bool]:
    """Whether each ballot is valid. Everything here is public, so every power may take variable time."""
    g, k = tables(key, 4 * len(ballots), vartime=True)
    alphas, betas = [ballot.alpha for ballot in ballots], [ballot.beta for ballot in ballots]

    # What the prover must have committed to, if the response fits the challenge.
    commitments = []
    for claim in (0, 1):
        cs = [ballot.challenges[claim] % Q for ballot in ballots]
        vs = [ballot.responses[claim] % Q for ballot in ballots]
        unvote = [(g, [-c % Q for c in cs])] if claim else []
        commitments.append(powmill.multi_powmod_batch([(g, vs), (alphas, cs)], P, vartime=True))
        commitments.append(powmill.multi_powmod_batch([(k, vs), (betas, cs), *unvote], P, vartime=True))

    members = zip(GROUP.contains_batch(alphas), GROUP.contains_batch(betas), strict=True)
    return [
        all(in_group)
        and all(0 <= number < Q for number in ballot.challenges + ballot.responses)
        and sum(ballot.challenges) % Q == challenge(key.y, ballot.alpha, ballot.beta, *committed)
        for ballot, in_group, *committed in zip(ballots, members, *commitments, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ballots", type=int, default=2000)
    count = parser.parse_args().ballots
    if count < 1:
        parser.error("there must be at least one ballot")

    key = elgamal.PrivateKey.generate(GROUP)
    votes = random.Random(1).choices((0, 1), k=count)
    # The last voter tries to count twice, and forges the best proof that the prover can make.
    ballots = cast(key.public_key, [*votes, 2])

    start = time.perf_counter()
    verdicts = verify(key.public_key, ballots)
    print(f"checked {len(ballots)} ballots in {time.perf_counter() - start:.2f} s")
    print("rejected:", [index for index, valid in enumerate(verdicts) if not valid])

    accepted = [
        elgamal.Ciphertext(b.alpha, b.beta) for b, valid in zip(ballots, verdicts, strict=True) if valid
    ]
    tally = key.decrypt_total(key.public_key.sum(accepted), max=len(accepted))
    print(f"tally: {tally} of {len(accepted)}; the honest votes add up to {sum(votes)}")


if __name__ == "__main__":
    main()
