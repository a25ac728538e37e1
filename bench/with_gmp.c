// GMP's integers through powmill's C library, checked against mpz_powm. `cargo xtask test-c` runs it.
// It is in this folder because nothing outside it links GMP.

#include <gmp.h>
#include <powmill.h>
#include <stdio.h>

static powmill_number from_mpz(const mpz_t x) {
    _Static_assert(GMP_NUMB_BITS == 64, "the limbs must have 64 bits");
    powmill_number number = {mpz_limbs_read(x), mpz_size(x), POWMILL_LIMBS};
    if (mpz_sgn(x) < 0) number.format |= POWMILL_NEGATIVE;
    return number;
}

// As mpz_powm, and `out` may be one of the inputs.
static powmill_status powm(mpz_t out, const mpz_t base, const mpz_t exp, const mpz_t mod) {
    size_t len = mpz_size(mod);
    mpz_t power;
    mpz_init(power);
    powmill_output limbs = {mpz_limbs_write(power, len ? len : 1), len, POWMILL_LIMBS};
    powmill_status status = powmill_pow(limbs, from_mpz(base), from_mpz(exp), from_mpz(mod), NULL);
    mpz_limbs_finish(power, status == POWMILL_OK ? len : 0);
    if (status == POWMILL_OK) mpz_swap(out, power);
    mpz_clear(power);
    return status;
}

int main(void) {
    int wrong = 0;
    gmp_randstate_t random;
    mpz_t base, exp, mod, expected;
    gmp_randinit_default(random);
    mpz_inits(base, exp, mod, expected, NULL);
    for (unsigned bits = 2; bits < 2200; bits += 1 + bits / 16) {
        mpz_rrandomb(mod, random, bits);
        mpz_urandomb(base, random, bits + 70);
        mpz_urandomb(exp, random, bits % 130);
        if (bits % 3 == 0) mpz_neg(base, base);
        if (bits % 2 == 0 && mpz_invert(expected, base, mod)) mpz_neg(exp, exp);
        mpz_powm(expected, base, exp, mod);
        if (powm(base, base, exp, mod) != POWMILL_OK || mpz_cmp(base, expected)) {
            fprintf(stderr, "wrong at %u bits; last error: %s\n", bits, powmill_last_error());
            wrong = 1;
        }
    }
    mpz_clears(base, exp, mod, expected, NULL);
    gmp_randclear(random);
    return wrong;
}
