#include "xla_lite/linalg/signature.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <vector>

#include "absl/strings/str_split.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::linalg {
namespace {

using enum Routine;

constexpr Signature kSignatures[] = {
    {kGees, "gees", "mode=NV sort=N", "Tnn", "Tnn Tnn Rn Rn I I",
     "Tnn Tnn Tn I I"},
    {kGeev, "geev", "compute_left=NV compute_right=NV", "Tnn",
     "Rn Rn Cnn Cnn I", "Tn Cnn Cnn I"},
    {kGehrd, "gehrd", "low high", "Tnn", "Tnn Tj I"},
    {kGeqp3, "geqp3", "", "Tmn In", "Tmn In Tk"},
    {kGeqrf, "geqrf", "", "Tmn", "Tmn Tk"},
    {kGesdd, "gesdd", "mode=ASN", "Tmn", "Tmn Rk Tmu Tvn I"},
    {kGesvd, "gesvd", "mode=ASN", "Tmn", "Tmn Rk Tmu Tvn I"},
    {kGetrf, "getrf", "", "Tmn", "Tmn Ik I"},
    {kGtsv, "gtsv", "", "Tm Tm Tm Tmn", "Tm Tm Tm Tmn I"},
    {kGtsvPerturbed, "gtsv_perturbed", "", "Tm Tm Tm Tmn", "Tmn"},
    {kOrgqr, "orgqr", "", "Tmn Tp", "Tmn"},
    {kOrmqr, "ormqr", "left transpose", "Tuv Tp Tmn", "Tmn"},
    {kPotrf, "potrf", "uplo=LU", "Tnn", "Tnn I"},
    {kSyevd, "syevd", "mode=NV uplo=LU", "Tnn", "Tnn Rn I"},
    {kSytrd, "sytrd", "uplo=LU", "Tnn", "Tnn Rn Rj Tj I"},
    {kTrsm, "trsm", "side=LR uplo=LU trans_x=NTC diag=NU", "Tpp Tmn", "Tmn"},
};

std::vector<std::string_view> Words(std::string_view text) {
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

using Sizes = std::map<char, int64_t>;

absl::Status Match(std::string_view what, std::string_view arrays,
                   absl::Span<const Shape> shapes, PrimitiveType type,
                   IntSpan batch, Sizes& sizes) {
  const std::vector<std::string_view> words = Words(arrays);
  XL_REQUIRE(words.size() == shapes.size(), "expected ", words.size(), " ",
             what, "s, got ", shapes.size());
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const int64_t rank = std::ssize(batch) + std::ssize(word) - 1;
    XL_REQUIRE(
        shapes[i].IsArray() && shapes[i].IsStatic() && shapes[i].rank() == rank,
        "expected ", what, " ", i, " to be a static array of rank ", rank);
    IntList expected(batch.begin(), batch.end());
    int64_t elements = 1;
    for (size_t d = word.size() - 1; d > 0; --d) {
      const int64_t given = shapes[i].dimension(std::ssize(expected));
      expected.push_back(word[d] == 'k' ? std::min(sizes['m'], sizes['n'])
                         : word[d] == 'j'
                             ? std::max<int64_t>(sizes['n'] - 1, 0)
                             : sizes.emplace(word[d], given).first->second);
      XL_REQUIRE(given <= INT32_MAX / elements,
                 "LAPACK counts the elements of a matrix in 32 bits");
      elements *= std::max<int64_t>(given, 1);
    }
    const PrimitiveType real = ComponentType(type);
    const PrimitiveType wanted = word[0] == 'T'   ? type
                                 : word[0] == 'R' ? real
                                 : word[0] == 'C' ? ComplexType(real)
                                                  : PrimitiveType::kS32;
    XL_REQUIRE(shapes[i].element_type() == wanted &&
                   shapes[i].dimensions() == expected,
               "the type or the sizes of ", what, " ", i,
               " do not suit the first operand");
  }
  return absl::OkStatus();
}

bool SizesSuitSettings(Routine routine, const Settings& settings, Sizes& size) {
  const int64_t m = size['m'], n = size['n'], p = size['p'], u = size['u'],
                v = size['v'];
  switch (routine) {
    case kGehrd:
      return n == 0 || (1 <= settings[0] && settings[0] <= settings[1] &&
                        settings[1] <= n);
    case kGesdd:
    case kGesvd:
      return settings[0] == 'N' ||
             (settings[0] == 'A' ? u == m && v == n
                                 : u == std::min(m, n) && v == u);
    case kOrgqr:
      return m >= n && n >= p;
    case kOrmqr:
      return u == (settings[0] != 0 ? m : n) && p <= std::min(u, v);
    case kTrsm:
      return p == (settings[0] == 'L' ? m : n);
    default:
      return true;
  }
}

}  // namespace

const Signature* FindSignature(std::string_view name) {
  const Signature* found =
      std::ranges::find(kSignatures, name, &Signature::name);
  return found == std::end(kSignatures) ? nullptr : found;
}

Settings ParseSettings(std::string_view config) {
  Settings settings = {};
  for (int& setting : settings) {
    const char* end =
        std::from_chars(config.begin(), config.end(), setting).ptr;
    config.remove_prefix(
        std::min<size_t>(end - config.begin() + 1, config.size()));
  }
  return settings;
}

bool IsMatrix(std::string_view arrays, size_t place) {
  const std::vector<std::string_view> words = Words(arrays);
  return place < words.size() && words[place].size() == 3;
}

absl::Status CheckCall(const Signature& signature, const Settings& settings,
                       absl::Span<const Shape> operands,
                       absl::Span<const Shape> results) {
  const int64_t own = IsMatrix(signature.operands, 0) ? 2 : 1;
  XL_REQUIRE(!operands.empty() && operands[0].rank() >= own,
             "expected a first operand of rank ", own, " or more");
  const PrimitiveType type = operands[0].element_type(),
                      real = ComponentType(type);
  XL_REQUIRE(real == PrimitiveType::kF32 || real == PrimitiveType::kF64,
             "LAPACK has no routines for ", type);
  const std::vector<std::string_view> named = Words(signature.settings);
  for (size_t i = 0; i < named.size(); ++i) {
    const size_t equals = named[i].find('=');
    XL_REQUIRE(
        equals == std::string_view::npos ||
            std::ranges::count(named[i].substr(equals + 1), settings[i]) > 0,
        "expected the code of a letter in ", named[i], ", got ", settings[i]);
  }
  const IntSpan batch =
      IntSpan(operands[0].dimensions()).first(operands[0].rank() - own);
  Sizes sizes;
  XL_RETURN_IF_ERROR(
      Match("operand", signature.operands, operands, type, batch, sizes));
  XL_RETURN_IF_ERROR(
      Match("result", ResultsOf(signature, type), results, type, batch, sizes));
  XL_REQUIRE(SizesSuitSettings(signature.routine, settings, sizes),
             "its sizes do not suit each other and its settings");
  return absl::OkStatus();
}

}  // namespace xla_lite::linalg
