/// 4 by 4 matrices that act on row vectors. Collision itself needs only `axes_of`; ports built on matrices check these.
#pragma once

#include <array>

#include "core/math/quat.hpp"

namespace samestep {

struct Matrix {
  std::array<std::array<float, 4>, 4> rows{};
};

[[nodiscard]] constexpr Matrix matrix_from_quat(Quat q) {
  const auto [x, y, z] = axes_of(q);
  return {{{{x.x, x.y, x.z, 0}, {y.x, y.y, y.z, 0}, {z.x, z.y, z.z, 0}, {0, 0, 0, 1}}}};
}

[[nodiscard]] constexpr Matrix matrix_mul(const Matrix& a, const Matrix& b) {
  Matrix product;
  for (std::size_t r = 0; r < 4; ++r) {
    for (std::size_t c = 0; c < 4; ++c) {
      const auto term = [&](std::size_t k) { return a.rows[r][k] * b.rows[k][c]; };
      product.rows[r][c] = ((term(0) + term(1)) + term(2)) + term(3);
    }
  }
  return product;
}

[[nodiscard]] constexpr Vec transform(Vec v, const Matrix& m) {
  const auto column = [&](std::size_t c) {
    return (((v.x * m.rows[0][c]) + (v.y * m.rows[1][c])) + (v.z * m.rows[2][c])) + m.rows[3][c];
  };
  return {column(0), column(1), column(2)};
}

}  // namespace samestep
