// Ties the host's stubs and shadow variables to their device code, as start-up code announces it.
#pragma once

#include "core/program.h"

namespace anywarp::registry {

// One source file.
struct Unit;

// Units that name the same `module` are linked together.
Unit* addUnit(Bundle bundle, const void* module = nullptr);
Program& programOf(Unit& unit);
const void* placeOf(const Unit& unit);
void addKernel(Unit& unit, const void* stub, const char* name);
void addVariable(Unit& unit, void* shadow, const char* name);
void finishUnit(Unit& unit);
void removeUnit(Unit& unit);

struct Symbol {
  char* address;
  size_t bytes;
};

Kernel& findKernel(const void* stub, Context& context);
Symbol findSymbol(const void* shadow, Context& context);
void setConstant(const void* shadow, Context& context, const std::string& value);

}  // namespace anywarp::registry
