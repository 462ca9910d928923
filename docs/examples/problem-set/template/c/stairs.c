#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv) {
    /* Write your program here, in place of the next line. */
    assert(!"This program is not written yet");
    return 0;
}
