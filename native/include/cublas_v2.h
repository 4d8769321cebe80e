#pragma once

#include <cublas_api.h>

#define CUBLAS_V2_H_
