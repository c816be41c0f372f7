// The test program's entry point under Catch2 2. Version 3 brings its own.
#define CATCH_CONFIG_MAIN
#include "tests/unit/catch.h"
