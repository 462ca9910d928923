#include <assert.h>
#include <stdio.h>

int main(void) {
    /* Write your program here, in place of the next line. */
    assert(!"This program is not written yet");
    return 0;
}
