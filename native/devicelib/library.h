// Every device library is freestanding C++, compiled to bitcode when the wheel is built.
#pragma once

// A definition that stage 2 links only if it is used, and that a program's own replaces.
#define ANYWARP_LIBRARY extern "C" __attribute__((used)) inline
