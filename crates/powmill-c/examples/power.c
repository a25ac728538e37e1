#include <powmill.h>
#include <stdio.h>

int main(void) {
    const unsigned char base[] = {4}, exp[] = {13}, mod[] = {0x01, 0xf1};
    unsigned char out[sizeof mod];
    if (powmill_pow(powmill_bytes_out(out, sizeof out), powmill_bytes(base, sizeof base),
                    powmill_bytes(exp, sizeof exp), powmill_bytes(mod, sizeof mod), NULL) != POWMILL_OK) {
        fprintf(stderr, "%s\n", powmill_last_error());
        return 1;
    }
    printf("%d\n", out[0] << 8 | out[1]); // 4^13 mod 497 is 445
    return 0;
}
