#include "storage/runs/module_codec.hpp"

#include <algorithm>
#include <bit>
#include <concepts>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "storage/runs/number_codes.hpp"

namespace benchwarmer {
namespace {

// Raise it with any change here or in number_codes.hpp. Each index is then rebuilt at its next
// start.
constexpr int kModuleFormat = 3;

template <typename Type, typename Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Type>, Plain>;

// These name every field once, for both directions, and stop compiling when the model gains one.
// The fields that change from build to build come first, so that their flags fit in one byte.
auto storedFieldsOf(MaybeConst<Import> auto& import) {
  auto& [name, isPublic, isMeta, importsAll, line] = import;
  return std::tie(name, isPublic, isMeta, importsAll, line);
}

auto storedFieldsOf(MaybeConst<Declaration> auto& declaration) {
  auto& [name, line, heartbeats, seconds, estimated, kernel, largestTask, limit, kind, text,
         statement, tokens, isPrivate, hasSorry, helperOf, helperOfModule, endLine] = declaration;
  return std::tie(heartbeats, seconds, kernel, largestTask, estimated, name, line, limit, kind,
                  text, statement, tokens, isPrivate, hasSorry, helperOf, helperOfModule, endLine);
}

// A type with a base class has no structured binding, so its members are counted instead.
template <typename Type>
constexpr bool kHasOverThirteenParts = requires {
  Type{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}};
};
static_assert(!kHasOverThirteenParts<Module>, "add the new field below, and raise kModuleFormat");

template <MaybeConst<Module> Type>
auto storedFieldsOf(Type& module) {
  std::conditional_t<std::is_const_v<Type>, const Figures, Figures>& figures = module;
  return std::tie(figures, module.categorySeconds, module.linterHeartbeats, module.declarations,
                  module.name, module.path, module.sourceHash, module.error,
                  module.usesModuleSystem, module.imports, module.kind, module.tokens);
}

template <typename Type>
concept StoredByField = requires(Type value) {
  storedFieldsOf(value);
};

template <typename Type>
concept StoredAsInteger = std::integral<Type> || std::is_enum_v<Type>;

// A figure is one of these, or else its step in thousandths, from kFirstStep on.
enum FigureTag : uint64_t { kAbsent, kStepInBits, kDecimal, kFirstStep };

using NamedFigures = std::map<std::string, double>;

class ModuleEncoder {
 public:
  // A flag for each field that differs, and then those fields.
  template <StoredByField Type>
  void put(const Type& value, const Type& reference) {
    const auto now = storedFieldsOf(value);
    const auto before = storedFieldsOf(reference);
    [&]<size_t... Index>(std::index_sequence<Index...>) {
      const uint64_t changed =
          ((static_cast<uint64_t>(std::get<Index>(now) != std::get<Index>(before)) << Index) | ...);
      putVarint(changed);
      (((changed >> Index & 1) != 0 ? put(std::get<Index>(now), std::get<Index>(before)) : void()),
       ...);
    }
    (std::make_index_sequence<std::tuple_size_v<decltype(now)>>());
  }

  std::string bytes;

 private:
  void putVarint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }

  template <StoredAsInteger Type>
  void put(const Type& value, const Type& reference) {
    putVarint(stepBetween(static_cast<uint64_t>(reference), static_cast<uint64_t>(value)));
  }

  void put(std::optional<double> figure, std::optional<double> reference) {
    if (!figure) return putVarint(kAbsent);
    const double before = reference.value_or(0);
    if (const auto thousandths = exactThousandths(*figure)) {
      putVarint(kFirstStep + stepBetween(exactThousandths(before).value_or(0), *thousandths));
    } else if (const auto decimal = toDecimal(*figure)) {
      putVarint(kDecimal);
      putVarint(*decimal);
    } else {
      putVarint(kStepInBits);
      putVarint(stepBetween(std::bit_cast<uint64_t>(before), std::bit_cast<uint64_t>(*figure)));
    }
  }

  void put(const Figures& figures, const Figures& reference) {
    for (const MetricRow& row : kMetrics) put(figures[row.metric], reference[row.metric]);
  }

  void put(const std::string& text, const std::string& reference) {
    const size_t shared = std::ranges::mismatch(text, reference).in1 - text.begin();
    putVarint(shared);
    putVarint(text.size() - shared);
    bytes.append(text, shared);
  }

  // A name is its place in the reference, from 1, or else 0 and its text.
  void put(const NamedFigures& figures, const NamedFigures& reference) {
    putVarint(figures.size());
    auto known = reference.begin();
    size_t place = 1;
    std::string lastSpelled;
    for (const auto& [name, figure] : figures) {
      for (; known != reference.end() && known->first < name; ++known) ++place;
      const bool isKnown = known != reference.end() && known->first == name;
      putVarint(isKnown ? place : 0);
      if (!isKnown) put(name, std::exchange(lastSpelled, name));
      put(figure, isKnown ? known->second : 0);
    }
  }

  // Past the reference's end, an item is set against its neighbour, whose namespace it shares.
  template <typename Item>
  void put(const std::vector<Item>& items, const std::vector<Item>& reference) {
    const Item none{};
    putVarint(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      put(items[i], i < reference.size() ? reference[i] : i > 0 ? items[i - 1] : none);
    }
  }

  void put(const SharedList<Declaration>& list, const SharedList<Declaration>& reference) {
    put(list.items(), reference.items());
  }
};

// Each take() is given the reference, and changes it into the value.
class ModuleDecoder {
 public:
  explicit ModuleDecoder(std::string_view bytes) : bytes_(bytes) {}

  template <StoredByField Type>
  void take(Type& value) {
    uint64_t changed = takeVarint();
    const auto takeIfChanged = [&](auto& field) {
      if ((changed & 1) != 0) this->take(field);
      changed >>= 1;
    };
    std::apply([&](auto&... fields) { (takeIfChanged(fields), ...); }, storedFieldsOf(value));
  }

 private:
  static void require(bool sound) {
    if (!sound) throw std::runtime_error("a module cannot be decoded");
  }

  uint64_t takeVarint() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(!bytes_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }

  size_t takeCount() {
    const uint64_t count = takeVarint();
    require(count <= bytes_.size());
    return count;
  }

  template <StoredAsInteger Type>
  void take(Type& value) {
    value = static_cast<Type>(afterStep(static_cast<uint64_t>(value), takeVarint()));
  }

  void take(std::optional<double>& figure) {
    const double before = figure.value_or(0);
    const uint64_t tag = takeVarint();
    if (tag == kAbsent) {
      figure.reset();
    } else if (tag == kDecimal) {
      figure = fromDecimal(takeVarint());
    } else if (tag == kStepInBits) {
      figure = std::bit_cast<double>(afterStep(std::bit_cast<uint64_t>(before), takeVarint()));
    } else {
      const uint64_t from = exactThousandths(before).value_or(0);
      figure = static_cast<double>(afterStep(from, tag - kFirstStep)) / 1000;
    }
  }

  void take(double& number) {
    std::optional<double> figure = number;
    take(figure);
    number = figure.value_or(0);
  }

  void take(Figures& figures) {
    for (const MetricRow& row : kMetrics) take(figures[row.metric]);
  }

  void take(std::string& text) {
    const uint64_t shared = takeVarint();
    const size_t fresh = takeCount();
    require(shared <= text.size());
    std::string exact(shared + fresh, '\0');  // Appending could double its capacity.
    text.copy(exact.data(), shared);
    bytes_.copy(exact.data() + shared, fresh);
    bytes_.remove_prefix(fresh);
    text.swap(exact);
  }

  void take(NamedFigures& figures) {
    NamedFigures reference = std::exchange(figures, {});
    auto known = reference.begin();
    uint64_t knownPlace = 1;
    std::string lastSpelled;
    for (size_t left = takeCount(); left > 0; --left) {
      const uint64_t place = takeVarint();
      if (place == 0) {
        take(lastSpelled);
        take(figures.emplace_hint(figures.end(), lastSpelled, 0)->second);
        continue;
      }
      for (; known != reference.end() && knownPlace < place; ++known) ++knownPlace;
      require(known != reference.end());
      ++knownPlace;
      take(figures.insert(figures.end(), reference.extract(known++))->second);
    }
  }

  template <typename Item>
  void take(std::vector<Item>& items) {
    const size_t known = items.size();
    items.resize(takeCount());
    for (size_t i = 0; i < items.size(); ++i) {
      if (i >= known && i > 0) items[i] = items[i - 1];
      take(items[i]);
    }
  }

  void take(SharedList<Declaration>& declarations) { take(declarations.edit()); }

  std::string_view bytes_;
};

}  // namespace

std::string encodeModule(const Module& module, const Module& reference) {
  ModuleEncoder encoder;
  encoder.put(module, reference);
  return std::move(encoder.bytes);
}

Module decodeModule(std::string_view bytes, Module reference) {
  ModuleDecoder(bytes).take(reference);
  return reference;
}

std::string moduleCodecVersion() {
  std::string version = std::to_string(kModuleFormat);
  for (const MetricRow& row : kMetrics) version.append(" ").append(row.totalKey);
  return version;
}

}  // namespace benchwarmer
