smemlint_layer(rules . USES model PRECOMPILE <algorithm> <map> <string> <vector> <fmt/format.h>)
