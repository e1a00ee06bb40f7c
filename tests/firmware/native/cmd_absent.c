/* Commands that the build lacks. One is the start of `take`, as `gf` is of `gf2m`. */

#include "shell/shell.h"

SHELL_ABSENT(tak, MPINT);
SHELL_ABSENT(helix, MPINT);
