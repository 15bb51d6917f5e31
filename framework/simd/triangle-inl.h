#if defined(FOREFLOW_SIMD_TRIANGLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_TRIANGLE_INL_H
#undef FOREFLOW_SIMD_TRIANGLE_INL_H
#else
#define FOREFLOW_SIMD_TRIANGLE_INL_H
#endif

#include "framework/simd/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// A `Symmetric` in each lane, with the same bits. It keeps the 4 by 4 tiles on and below the
/// diagonal, a column after another. Each row of the layout is padded to whole tiles.
template <std::size_t Pitch, std::size_t Rows>
class Triangle {
  using Row = Layout<Pack, Pitch, Rows>;

 public:
  explicit Triangle(Row layout)
      : layout_(layout),
        size_{layout.rows * round_up(layout.pitch, side)},
        elements_(size_ * (size_ + side) / 2),
        spread_(size_),
        sums_(side * size_) {
    for (std::size_t i = 0; i < layout.size(); ++i) {
      places_.push_back((i / layout.pitch * round_up(layout.pitch, side)) + (i % layout.pitch));
    }
    const std::size_t grouped = size_ == 0 ? 0 : layout.octet_place(layout.octets() / 4 * 4);
    grouped_ = grouped < places_.size() ? places_[grouped] : size_;
  }

  HWY_INLINE Pack& at(std::size_t i, std::size_t j) {
    const auto [column, row] = std::minmax(places_[i], places_[j]);
    // Within a tile on the diagonal, both triangles are kept.
    if (column / side == row / side) return element(places_[i], places_[j]);
    return element(row, column);
  }
  HWY_INLINE Pack diagonal(std::size_t i) { return element(places_[i], places_[i]); }
  HWY_INLINE std::span<Pack> elements() { return elements_; }

  HWY_INLINE void copy_row(Pack* to, std::size_t i) {
    for (std::size_t j = 0; j < layout_.size(); ++j) to[j] = at(i, j);
  }

  /// In the order of `Product`.
  FOREFLOW_APART void multiply(Pack* out, const Pack* vector) {
    const Pack* v = spread(vector);
    for (std::size_t i = 0; i < grouped_; i += side) multiply_rows<2>(i, v);
    for (std::size_t i = grouped_; i < size_; i += side) multiply_rows<4>(i, v);
    const Pack* all = sums_.data();
    const std::size_t grouped = grouped_;
    for (const std::size_t place : places_) {
      const Pack* sums = all + (side * place);
      *out++ = place < grouped ? sums[0] + sums[1] : sums[0] + sums[1] + sums[2] + sums[3];
    }
  }

  HWY_INLINE void add_to_diagonal(Pack factor, const Pack* vector) {
    for (const std::size_t place : places_) add_to(element(place, place), factor * *vector++);
  }

  /// Goes backwards, to meet first what the product has left in the cache.
  FOREFLOW_APART void subtract_outer(Pack gain, const Pack* vector) {
    const Pack* v = spread(vector);
    Pack* next = elements_.data() + elements_.size();
    for (std::size_t end = size_; end > 0; end -= side) {
      const Sums<side> rows{v[end - 4], v[end - 3], v[end - 2], v[end - 1]};
      for (std::size_t j = end; j-- > 0;) {
        next -= side;
        const Pack column = v[j];
        FOREFLOW_UNROLL for (std::size_t r = 0; r < side; ++r) {
          next[r] = mul_add(rows[r] * column, -gain, next[r]);
        }
      }
    }
  }

 private:
  static constexpr std::size_t side = 4;

  HWY_INLINE Pack& element(std::size_t row, std::size_t column) {
    const std::size_t top = row / side * side;
    return elements_[(top * (top + side) / 2) + (column * side) + (row % side)];
  }

  HWY_INLINE const Pack* spread(const Pack* vector) {
    if (layout_.pitch % side == 0) return vector;
    for (std::size_t row = 0; row < layout_.rows; ++row) {
      copy(&spread_[row * round_up(layout_.pitch, side)], vector + (row * layout_.pitch),
           layout_.pitch);
    }
    return spread_.data();
  }

  /// Starts the sums of the rows from i on, and adds their mirror images to those of earlier rows.
  template <std::size_t Ways>
  HWY_INLINE void multiply_rows(std::size_t i, const Pack* v) {
    const Pack* next = &element(i, 0);
    Pack* sums = sums_.data();
    const Sums<side> factors{v[i], v[i + 1], v[i + 2], v[i + 3]};
    std::array<Sums<Ways>, side> rows;
    const auto take_tile = [&](std::size_t first, auto earlier_ways) FOREFLOW_INLINED {
      FOREFLOW_UNROLL for (std::size_t c = 0; c < side; ++c, next += side, sums += side) {
        const Pack factor = v[first + c];
        const Sums<side> column{next[0], next[1], next[2], next[3]};
        FOREFLOW_UNROLL for (std::size_t r = 0; r < side; ++r) {
          rows[r][c % Ways] = mul_add(factor, column[r], rows[r][c % Ways]);
        }
        constexpr std::size_t ways = decltype(earlier_ways)::value;
        FOREFLOW_UNROLL for (std::size_t w = 0; w != ways; ++w) {
          Pack sum = sums[w];
          FOREFLOW_UNROLL for (std::size_t r = w; r < side; r += ways) {
            sum = mul_add(factors[r], column[r], sum);
          }
          sums[w] = sum;
        }
      }
    };
    std::size_t j = 0;
    for (const std::size_t end = std::min(i, grouped_); j < end; j += side)
      take_tile(j, Constant<2>());
    for (; Ways == 4 && j < i; j += side) take_tile(j, Constant<4>());
    take_tile(i, Constant<0>());
    FOREFLOW_UNROLL for (std::size_t r = 0; r < side; ++r) {
      FOREFLOW_UNROLL for (std::size_t w = 0; w < Ways; ++w) sums_[((i + r) * side) + w] =
          rows[r][w];
    }
  }

  Row layout_;
  Size<Rows * round_up(Pitch, side)> size_;
  std::size_t grouped_ =
      0;  ///< The rows before this deal their terms to two sums, the rest to four.
  std::vector<std::size_t> places_;  ///< of the layout's elements, with the padding
  Array<Pack> elements_;
  Array<Pack> spread_;  ///< a vector with that padding
  Array<Pack> sums_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
