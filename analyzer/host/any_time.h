// What the host's memory may hold when a function is called at some unknown point of the program's life.
#pragma once

#include "analyzer/host/interpreter.h"

namespace smemlint::host {

/// `state` is that after the program's initialisers. With `hasUnseenCode`, other files may have changed it too.
State stateAtAnyTime(Interpreter& host, State state, Origin origin, bool hasUnseenCode);

} // namespace smemlint::host
