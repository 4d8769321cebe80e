// OpenBLAS and its LAPACK, from the package scipy-openblas32.
#pragma once

#include <string>

namespace anywarp::library {

// A function by its usual name, such as "cblas_sgemm" or "dgetrf_". Integers are 32-bit. Fails
// with a message that names `caller` and the extra to install.
void* openblasFunction(const std::string& name, const std::string& caller);

}  // namespace anywarp::library
