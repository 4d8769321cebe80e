// Copies and fills; large ones use every core.
#pragma once

#include "core/command.h"
#include "devices/cpu/pool.h"

namespace anywarp::cpu {

void run(const Copy& copy, const Task& owner);
void run(const Fill& fill, const Task& owner);

}  // namespace anywarp::cpu
