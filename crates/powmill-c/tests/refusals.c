// Bad input gets its code and its cause, and changes no output.

#include "check.h"

static const uint64_t TWO = 2, THREE = 3, TEN = 10, UNTOUCHED = 0x1234;
static uint64_t out;

static powmill_status with(powmill_number base, powmill_number exp, powmill_number mod) {
    return powmill_pow(OUT(out), base, exp, mod, NULL);
}

static powmill_status under(const void *options) {
    return powmill_pow(OUT(out), IN(THREE), IN(TEN), IN(TEN), options);
}

static void numbers(void) {
    const powmill_number two = IN(TWO), minus_two = {&TWO, 1, POWMILL_LIMBS | POWMILL_NEGATIVE};
    REFUSED(with(two, two, powmill_bytes(NULL, 0)), MODULUS, "zero");
    REFUSED(with(two, two, minus_two), MODULUS, "negative");
    REFUSED(with(two, minus_two, IN(TEN)), NO_INVERSE, "inverse");
    REFUSED(with(powmill_limbs(NULL, 1), two, two), ARGUMENT, "the base is a null pointer");
    REFUSED(with(two, (powmill_number){&TWO, 1, 0}, two), ARGUMENT, "the exponent has neither");
    REFUSED(with(two, (powmill_number){&TWO, 1, POWMILL_LIMBS | 8}, two), ARGUMENT, "the exponent has neither");
    // The lengths are refused before the memory is read.
    REFUSED(with(two, two, powmill_bytes(&TWO, (1 << 17) + 1)), TOO_LARGE, "modulus is longer than the limit");
    REFUSED(with(powmill_limbs(&TWO, (1 << 20) + 1), two, two), TOO_LARGE, "base is longer than the limit");
    REFUSED(with(two, powmill_limbs(&TWO, SIZE_MAX / 8 + 2), two), TOO_LARGE, "exponent is longer");
    REFUSED(powmill_pow(powmill_bytes_out(NULL, 8), two, two, two, NULL), ARGUMENT, "the output is a null");
    REFUSED(powmill_pow(powmill_limbs_out(&out, SIZE_MAX / 8 + 2), two, two, two, NULL), ARGUMENT, "overflows");
    REFUSED(powmill_pow((powmill_output){&out, 1, minus_two.format}, two, two, two, NULL), ARGUMENT, "neither");
}

static void options(void) {
    int calls = 0;
    powmill_options options = {0};
    REFUSED(under(&options), OPTION, "powmill_default_options()");
    options = powmill_default_options(), options.flags = 8;
    REFUSED(under(&options), OPTION, "does not know");
    options = powmill_default_options(), options.threads = 1025;
    REFUSED(under(&options), OPTION, "thread count");
    options = powmill_default_options(), options.exp_bits = 3;
    REFUSED(under(&options), EXPONENT_TOO_LONG, "3 bits");
    options = powmill_default_options(), options.cancelled = count_and_cancel, options.context = &calls;
    const uint64_t wide[8] = {1, [7] = 1};
    uint64_t power[8];
    const powmill_number number = powmill_limbs(wide, 8);
    REFUSED(powmill_pow(powmill_limbs_out(power, 8), IN(TEN), number, number, &options), CANCELLED, "cancelled");
    CHECK(calls > 0);

    // A program built with a later header runs here until it sets a new field.
    struct {
        powmill_options known;
        size_t newer;
    } later = {powmill_default_options(), 1};
    later.known.size = sizeof later;
    REFUSED(under(&later), OPTION, "does not know");
    later.newer = 0;
    OK(powmill_pow(OUT(power[0]), IN(THREE), IN(TEN), IN(TEN), &later.known));
    CHECK(power[0] == 9);
}

static void handles(const powmill_modulus *ten) {
    const powmill_number two = IN(TWO);
    powmill_modulus *modulus = (powmill_modulus *)&out;
    powmill_table *table = (powmill_table *)&out;
    REFUSED(powmill_modulus_new(&modulus, powmill_limbs(NULL, 0)), MODULUS, "zero");
    REFUSED(powmill_table_new(&table, two, ten, SIZE_MAX, NULL), TOO_LARGE, "limit");
    CHECK(modulus == NULL && table == NULL);
    REFUSED(powmill_modulus_new(NULL, two), ARGUMENT, "the new handle is a null pointer");
    REFUSED(powmill_modulus_new_square(&modulus, powmill_limbs(NULL, 0)), MODULUS, "zero");
    REFUSED(powmill_modulus_pow(OUT(out), two, two, NULL, NULL), ARGUMENT, "the modulus is a null pointer");
    REFUSED(powmill_table_new(&table, two, NULL, 64, NULL), ARGUMENT, "the modulus is a null pointer");
    REFUSED(powmill_table_pow(OUT(out), two, NULL, NULL), ARGUMENT, "the table is a null pointer");
    REFUSED(powmill_table_pow_batch(NULL, NULL, 0, NULL, NULL, NULL), ARGUMENT, "the table is a null pointer");
    REFUSED(powmill_table_save(NULL, "table", NULL), ARGUMENT, "the table is a null pointer");
    CHECK(powmill_modulus_limbs(NULL) == 0 && powmill_table_modulus(NULL) == NULL);
    powmill_modulus_free(NULL);
    powmill_table_free(NULL);
}

static void rows_and_terms(const powmill_modulus *ten) {
    const powmill_number two = IN(TWO), three = IN(THREE), minus_two = {&TWO, 1, POWMILL_LIMBS | POWMILL_NEGATIVE};
    const powmill_number bases[] = {three, two}, exps[] = {minus_two, minus_two}, holed[] = {two, {NULL, 1, 1}};
    REFUSED(powmill_multi_pow(OUT(out), bases, exps, 2, ten, NULL), NO_INVERSE, "term 1: ");
    REFUSED(powmill_multi_pow(OUT(out), bases, holed, 2, ten, NULL), ARGUMENT, "term 1: the exponent is a null");
    REFUSED(powmill_multi_pow(OUT(out), NULL, exps, 2, ten, NULL), ARGUMENT, "the array of bases is a null");

    uint64_t first, last;
    powmill_status statuses[5];
    const powmill_row rows[] = {
        {OUT(first), two, three, ten}, {OUT(out), two, minus_two, ten},       {OUT(out), two, two, NULL},
        {{&out, 0, POWMILL_BYTES}, two, two, ten}, {OUT(last), three, three, ten},
    };
    REFUSED(powmill_pow_batch(rows, 5, statuses, NULL), NO_INVERSE, "row 1: ");
    CHECK(first == 8 && last == 7 && statuses[0] == POWMILL_OK && statuses[4] == POWMILL_OK);
    CHECK(statuses[1] == POWMILL_ERROR_NO_INVERSE && statuses[2] == POWMILL_ERROR_ARGUMENT);
    CHECK(statuses[3] == POWMILL_ERROR_SHORT_OUTPUT);
    REFUSED(powmill_pow_batch(NULL, 5, statuses, NULL), ARGUMENT, "the array of rows is a null pointer");
    for (int at = 0; at < 5; at++) CHECK(statuses[at] == POWMILL_ERROR_ARGUMENT);
    REFUSED(powmill_pow_batch(rows, SIZE_MAX, statuses, NULL), ARGUMENT, "overflows");
}

void test_refusals(void) {
    powmill_modulus *ten;
    OK(powmill_modulus_new(&ten, IN(TEN)));
    out = UNTOUCHED;
    numbers();
    options();
    handles(ten);
    rows_and_terms(ten);
    CHECK(out == UNTOUCHED);
    powmill_modulus_free(ten);
}
